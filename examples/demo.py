"""A pipeline on a folder of photos in both modes, `verify` on two ports and a script, and its model in eager mode.

python examples/demo.py [FOLDER]

The proof of the script needs COMPAT_IO_OLD_PYTHON, an interpreter that has TensorFlow 1.
"""

import json
import os
import pathlib
import subprocess
import sys
import tempfile

import numpy as np
import tensorflow as tf
from PIL import Image

import compat_io as cio

SIZE = (224, 224)
HERE = pathlib.Path(__file__).resolve().parent
OLD_PYTHON = os.environ.get("COMPAT_IO_OLD_PYTHON")
SUFFIXES = (".jpg", ".jpeg", ".png", ".bmp", ".gif", ".webp", ".tif", ".tiff")


def make_pictures(folder):
    draw = np.random.RandomState(0)
    for number, suffix in enumerate([".jpg", ".png"] * 3):
        blotches = Image.fromarray(draw.randint(0, 256, (12, 16, 3), "uint8"))
        blotches.resize((320 + 20 * number, 240), Image.BICUBIC).save(folder / f"picture {number}{suffix}")
    return folder


def batches(list_file, resize):
    """The pipeline. It is the same code in both modes."""

    def load(line):
        path, label = cio.split_columns(line, "\t", [tf.string, tf.int32])
        return resize(cio.load_image(path), SIZE), label

    return cio.iterate(cio.text_lines(list_file).map(load).batch(4))


def compare_modes(list_file):
    with cio.graph_mode():
        in_graph = list(batches(list_file, cio.resize))
    in_eager = list(batches(list_file, cio.resize))
    graph_bytes, eager_bytes = ([part.tobytes() for batch in run for part in batch] for run in (in_graph, in_eager))
    if graph_bytes != eager_bytes:
        sys.exit("The two modes differ.")
    first = in_eager[0][0]
    print(f"  Graph and eager mode give bit-identical batches; the first is {first.dtype} {first.shape}.")
    plain = batches(list_file, tf.compat.v2.image.resize)
    drift = np.concatenate([np.abs(ours[0] - theirs[0]) for ours, theirs in zip(in_eager, plain)])
    print(f"  A plain port to tf.image.resize changes {np.mean(drift > 0):.0%} of the values,", end=" ")
    print(f"by {drift.mean():.1f} levels on average and up to {drift.max():.0f} of 255.")


def verify(*words, **variables):
    """The exit status and the output of `compat-io verify`, run in this folder."""
    done = subprocess.run(
        [sys.executable, "-m", "compat_io", "verify", *words],
        cwd=str(HERE),
        env=dict(os.environ, **variables),
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        errors="replace",
    )
    if done.returncode not in (0, 1) or not done.stdout:
        sys.exit(done.stdout + done.stderr)
    return done.returncode, done.stdout


def verify_port(port, list_file):
    """Prints the verdict on a port of the legacy pipeline, and returns whether they match."""
    result = json.loads(verify("ports.py:legacy", f"ports.py:{port}", "--json", LIST_FILE=str(list_file))[1])
    print(f"  {port}:", "identical." if result["match"] else "differs.")
    for finding in result["findings"]:
        print(f"    Cause: {finding['evidence']}.\n    Fix: {finding['fix']}.")
    return result["match"]


def verify_script(list_file):
    if not OLD_PYTHON:
        print("\nThere is no TensorFlow 1 here, so the proof of a whole training script is left out.")
        return
    print("\n`compat-io verify` trains examples/legacy_train.py, unedited, on TensorFlow 1 and on this release:")
    status, report = verify("--old-python", OLD_PYTHON, "--", "legacy_train.py", str(list_file), "{tmp}")
    print("  " + report.splitlines()[2])
    if status:
        sys.exit(report)


def predict_eagerly(list_file, runs):
    where = "on TensorFlow 1" if OLD_PYTHON else "under `compat-io run`"
    print(f"\nThe script trains {where}, and `legacy_model` runs its model and checkpoint in eager mode:", flush=True)
    command = [OLD_PYTHON] if OLD_PYTHON else [sys.executable, "-m", "compat_io", "run"]
    command += [str(HERE / "legacy_train.py"), str(list_file), str(runs)]
    # Importing TensorFlow 2 has set this variable, which would switch 1.15 to eager mode.
    done = subprocess.run(command, env=dict(os.environ, TF2_BEHAVIOR="0"), stderr=subprocess.PIPE, errors="replace")
    if done.returncode:
        sys.exit(done.stderr)
    old = np.load(runs / "predicted.npz")

    network = cio.legacy_import("legacy_train").network
    model = cio.legacy_model(network, tf.TensorSpec([None, 32, 32, 3]), checkpoint=runs)
    logits = model(old["images"]).numpy()

    for who, (first, second) in (("The Session", old["logits"][0]), ("Eager mode", logits[0])):
        print(f"  {who} predicts {first:.5f} and {second:.5f} for the first picture.")
    if np.abs(logits - old["logits"]).max() > 1e-5:
        sys.exit("The predictions differ.")
    print("  The whole batch agrees within 1e-5.")


def write_list(list_file, paths):
    list_file.write_bytes(b"".join(b"%s\t%d\n" % (os.fsencode(path), label) for label, path in enumerate(paths)))
    return list_file


def main(scratch):
    cio.set_mode("eager")
    folder = pathlib.Path(sys.argv[1]).expanduser().resolve() if sys.argv[1:] else make_pictures(scratch)
    try:
        files = [path for path in cio.list_files(folder) if not os.path.basename(path).startswith(".")]
    except FileNotFoundError as error:
        sys.exit(str(error))
    paths = [path for path in files if path.lower().endswith(SUFFIXES)]
    if not paths:
        sys.exit(f"There are no pictures in {folder}.")
    print(f"Reading, decoding, resizing and batching {len(paths)} pictures on TensorFlow {tf.__version__}:")
    compare_modes(write_list(scratch / "list.txt", paths))

    # Plain TF1 code reads only JPEG and PNG alike.
    plain = [path for path in paths if path.lower().endswith(SUFFIXES[:3])] or cio.list_files(
        make_pictures(scratch), "p*"
    )
    list_file = write_list(scratch / "list.txt", plain)
    print("\n`compat-io verify` compares the TF1 pipeline in examples/ports.py with two ports of it:", flush=True)
    if verify_port("plain_tf2", list_file) or not verify_port("with_compat_io", list_file):
        sys.exit("verify should have caught the plain port and passed the other.")
    verify_script(list_file)
    predict_eagerly(list_file, scratch / "runs")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        try:
            main(pathlib.Path(temporary))
        except tf.errors.OpError as failure:
            sys.exit(failure.message)
