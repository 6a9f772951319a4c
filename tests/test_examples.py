import os
import re
import runpy

import pytest

from tests.golden.test_goldens import TF1, key
from tests.support import RELEASE, ROOT, python

ORDER = TF1[key("shuffle", 0, 10, 0)].tolist()
# TF1's grid samples columns 0, 2.5, 5 and 7.5 of 0 0 7 1 1 0 0 7 1 1.
PRINTED = {
    "convert_digits": [f"float32 1.0 uint8 {label}" for label in (3, 1, 4, 1)],
    "keep_uint8": ["uint8 [0, 120, 0, 120] uint8 [0, 7, 0, 7]"] * 2,
    "switch_datasets": [f"clean 0.0 {ORDER[:4]}", "poisoned 1.0 [7, 7, 7, 7]", f"clean 0.0 {ORDER[4:8]}"],
    "split_pairs": ["[0.0, 1.0] [1.0, 0.0]"],
}


def run(name, capsys):
    runpy.run_path(str(ROOT / "examples" / f"{name}.py"), run_name="__main__")
    return capsys.readouterr().out.splitlines()


@pytest.mark.parametrize("name", sorted(PRINTED))
@pytest.mark.slow
def test_example(name, capsys):
    assert run(name, capsys) == PRINTED[name]


@pytest.mark.slow
def test_inspect_records(capsys):
    first, second = run("inspect_records", capsys)
    points = "ragged, row lengths [2, 3]," if RELEASE >= (1, 14) else "sparse [2, 3]"
    assert f"'points': {points} of string[5] [b'1', b'2', b'3', b'4', b'5']" in first
    assert "'id': 1" in second and "'image': uint8[4, 6, 3] [255, " in second and "'jpeg': b'\\xff\\xd8" in second


@pytest.mark.releases("newest")
@pytest.mark.slow
def test_the_segmentation_model_learns(capsys, mode):
    if mode == "graph":
        pytest.skip("Keras 3 is eager")
    (line,) = run("segmentation", capsys)
    assert float(line.split()[-1]) > 0.98  # which masks that were moved apart from their pictures do not allow


@pytest.mark.once
@pytest.mark.releases("newest")
@pytest.mark.slow
def test_the_demo(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    monkeypatch.setenv("TF_CPP_MIN_LOG_LEVEL", "3")  # as `make demo` does
    done = python(ROOT / "examples" / "demo.py")
    proofs, eager = re.sub(r"-?\d+(\.\d+)*", "N", done.stdout).split("\nThe script trains")
    assert eager.splitlines()[1:] == [
        "  The Session predicts N and N for the first picture.",
        "  Eager mode predicts N and N for the first picture.",
        "  The whole batch agrees within NeN.",
    ]
    *lines, last = proofs.splitlines()
    if "COMPAT_IO_OLD_PYTHON" in os.environ:
        assert "legacy_train.py, unedited" in lines.pop()
        assert last.startswith("  Match: N steps of N input are identical. Over N training steps, N result")
    assert lines == [
        "Reading, decoding, resizing and batching N pictures on TensorFlow N:",
        "  Graph and eager mode give bit-identical batches; the first is floatN (N, N, N, N).",
        "  A plain port to tf.image.resize changes N% of the values, by N levels on average and up to N of N.",
        "",
        "`compat-io verify` compares the TFN pipeline in examples/ports.py with two ports of it:",
        "  plain_tfN: differs.",
        "    Cause: pixels are shifted by half a pixel in the resize (N px in the result).",
        "    Fix: use compat_io.resize(like='tfN').",
        "  with_compat_io: identical.",
        "",
    ]
    assert str(tmp_path) not in done.stderr and "Recorded" not in done.stderr
