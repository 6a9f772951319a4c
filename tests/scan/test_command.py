"""``compat-io scan`` as a user runs it."""

import json
import os
import shutil
import subprocess
import sys
import tempfile

import pytest

from compat_io.cli import main
from compat_io.scan.source import files
from tests.processes import python
from tests.scan.support import TF, write

pytestmark = pytest.mark.no_tensorflow
PIPELINE = TF + "x = tf.placeholder(tf.uint8)\ntf.image.resize_images(x, [2, 2])\n"


def test_the_report_ends_with_a_summary_and_the_next_step(scan):
    write("my code/input.py", PIPELINE)
    status, out, _ = scan("my code")
    assert status == 0
    assert "Needs graph mode or from_legacy (1)\n  my code/input.py:2  tf.placeholder\n" in out
    assert "Would drift silently in a plain port (1)\n  my code/input.py:3  tf.image.resize_images\n" in out
    assert "Works as it is, through compat_io.v1 (1): --all lists them\n" in out and "tf.uint8" not in out
    assert "  tf.uint8  my code/input.py:2\n" in scan("my code", "--all")[1]
    summary, step = out.splitlines()[-2:]
    assert (
        summary
        == "1 file, 3 uses of TensorFlow: 1 work, 1 need graph mode or from_legacy, 1 would drift, 0 not covered."
    )
    assert "`compat-io scan --fix 'my code'`" in step
    assert "compat-io verify" in scan("my code", "--fix")[1].splitlines()[-1]


def test_blockers_come_first(scan):
    write("a.py", PIPELINE + "tf.set_random_seed(1)\ntf.placeholdr\ngetattr(tf, 'pack', None)\n")
    write("b.py", "print 1")
    status, out, _ = scan(".")
    assert status == 1
    assert [line.partition(" (")[0] for line in out.splitlines()[:-2] if line[:1].strip()] == [
        "Not scanned",
        "Not covered",
        "Differs even through the drop-in",
        "Needs graph mode or from_legacy",
        "Would drift silently in a plain port",
        "Missing, but the code has a way round",
        "Works as it is, through compat_io.v1",
    ]
    report = json.loads(scan(".", "--json")[1])
    assert [use.get("missing") for use in report["uses"]] == [None, None, None, None, "never"]
    assert [use["name"] for use in report["guarded"]] == ["tf.pack"]


def test_what_differs_even_through_the_drop_in_points_to_verify_and_blocks_nothing(scan):
    write("a.py", TF + "tf.set_random_seed(1)")
    status, out, _ = scan(".")
    (note,) = [line for line in out.splitlines() if line.startswith("      differs even through the drop-in: ")]
    assert status == 0 and "For another split `verify` fails" in note and "Expect" not in out
    (use,) = json.loads(scan(".", "--json")[1])["uses"]
    assert use["status"] == "drifts" and use["differs"] in note


def test_json_and_a_blocker(scan):
    write("model.py", TF + "tf.contrib.gan.gan_model()")
    status, out, _ = scan("--json", ".")
    report = json.loads(out)
    assert status == 1
    assert report["summary"] == {"works": 0, "graph-only": 0, "drifts": 0, "not-covered": 1}
    assert report["uses"] == [
        {
            "file": "model.py",
            "cell": None,
            "line": 2,
            "name": "tf.contrib.gan.gan_model",
            "status": "not-covered",
            "why": "went with contrib",
            "use": "tensorflow-gan",
        }
    ]
    assert (report["files"], report["fixable"], report["fixed"], report["not_scanned"]) == (1, ["model.py"], [], [])


@pytest.mark.parametrize(
    ("contents", "reason"),
    [
        (TF.encode() + b"print 'old'\n", "does not parse as Python 3"),
        (TF.encode() + b"\n\nx = 'caf\xe9'\n", "coding:"),
        (b"# coding: klingon\n" + TF.encode(), "klingon"),
        (TF.encode("utf-16"), "save it as UTF-8"),
        (TF.encode("utf-16-le"), "UTF-16"),
    ],
)
def test_a_file_that_cannot_be_read_is_reported_and_left_and_the_rest_go_on(scan, contents, reason):
    bad, good = write("a.py", contents), write("b.py", PIPELINE)
    status, out, _ = scan(".", "--json", "--fix")
    report = json.loads(out)
    ((file, _, _, said),) = [problem.values() for problem in report["not_scanned"]]
    assert (status, file, len(report["uses"]), report["fixed"]) == (1, "a.py", 3, ["b.py"])
    assert reason in said
    assert bad.read_bytes() == contents and b"compat_io.v1" in good.read_bytes()


def test_which_files(scan):
    for name in ["a.py", "sub/b.PY", "script", "notes.txt", ".git/c.py", "._a.py", "env/d.py", "x/site-packages/e.py"]:
        write(name, TF + "tf.add")
    write("env/pyvenv.cfg", "")
    os.symlink("..", "sub/loop")
    os.symlink("gone", "broken.py")
    os.mkfifo("pipe.py")

    def found(*paths):
        return [use["file"] for use in json.loads(scan("--json", *paths)[1])["uses"]]

    assert found(".", "a.py", "sub") == ["a.py", "sub/b.PY"]
    assert found("script", "env") == ["script", "env/d.py"]


def test_nothing_to_scan_is_status_2(scan):
    assert scan("gone") == (2, "", "compat-io scan: no such file or folder: gone\n")
    assert scan(".") == (2, "", "compat-io scan: no .py or .ipynb files in .\n")


def test_a_files_name_stays_text(scan):
    write("a\x1b[2J\nb.py", PIPELINE)
    assert "  a\\x1b[2J\\nb.py:2  tf.placeholder" in scan(".")[1]


def test_fix_keeps_modes_and_links_and_touches_nothing_else(scan):
    real, other = write("real.py", PIPELINE), write("other.py", "import os\n")
    real.chmod(0o750)
    os.symlink("real.py", "link.py")
    before = other.stat()
    assert "Imports rewritten to compat_io.v1 (1)" in scan("link.py", "other.py", "--fix")[1]
    assert real.read_text() == PIPELINE.replace("tensorflow", "compat_io.v1")
    assert os.path.islink("link.py") and real.stat().st_mode & 0o777 == 0o750
    assert (other.stat().st_ino, other.stat().st_mtime_ns) == (before.st_ino, before.st_mtime_ns)
    assert sorted(os.listdir()) == ["link.py", "other.py", "real.py"]
    assert "rewritten" not in scan(".", "--fix")[1]


as_root = pytest.mark.skipif(os.name != "posix" or os.geteuid() != 0, reason="only root can give a file away")


def owner_and_mode(path):
    found = os.stat(path)
    return found.st_uid, found.st_gid, found.st_mode & 0o7777


@as_root
def test_fix_keeps_the_owner_and_the_group(scan):
    path = write("a.py", PIPELINE)
    os.chown("a.py", 1234, 5678)
    path.chmod(0o6750)
    scan("a.py", "--fix")
    assert "compat_io.v1" in path.read_text() and owner_and_mode("a.py") == (1234, 5678, 0o6750)


@as_root
def test_a_user_who_may_write_anothers_file_does_not_become_its_owner():
    with tempfile.TemporaryDirectory() as folder:  # pytest's own folders are closed to other users
        os.chmod(folder, 0o777)
        path = write(os.path.join(folder, "a.py"), "the longer text")
        os.chown(str(path), 1234, 5678)
        path.chmod(0o666)
        os.seteuid(4321)
        try:
            files.replace(str(path), b"short")
        finally:
            os.seteuid(0)
        assert (path.read_bytes(), os.listdir(folder)) == (b"short", ["a.py"])
        assert owner_and_mode(str(path)) == (1234, 5678, 0o666)


@pytest.mark.parametrize("flags", [["--diff"], ["--fix", "--diff"]])
def test_diff_changes_nothing(scan, flags):
    path = write("a.py", TF + "x = 1")
    assert scan("a.py", *flags) == (
        0,
        "--- a.py\n+++ a.py\n@@ -1,2 +1,2 @@\n-import tensorflow as tf\n+import compat_io.v1 as tf\n x = 1\n"
        "\\ No newline at end of file\n",
        "",
    )
    assert path.read_text() == TF + "x = 1"


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_the_diff_applies(capfdbinary):
    contents = b"# coding: latin-1\r\n# caf\xe9\r\nimport tensorflow as tf"
    path = write("my code/a.py", contents)
    main(["scan", "--diff", "."])
    subprocess.run(["git", "apply", "-p0"], input=capfdbinary.readouterr().out, check=True)
    assert path.read_bytes() == contents.replace(b"tensorflow", b"compat_io.v1")


def test_it_imports_neither_tensorflow_nor_the_code(tmp_path):
    write("é.py".encode().decode(sys.getfilesystemencoding(), "surrogateescape"), TF + "raise SystemExit(9)\ntf.add")
    script = (
        "import sys; from compat_io.cli import main; status = main(['scan', sys.argv[1]]);"
        "assert not {'tensorflow', 'numpy'} & set(sys.modules); sys.exit(status)"
    )
    assert "1 use of TensorFlow" in python("-c", script, tmp_path, env={"PYTHONIOENCODING": "ascii"}).stdout


def test_names_that_only_run_brings_back_are_listed_apart_and_block_nothing(scan):
    write("a.py", PIPELINE + "import numpy as np\nnp.Inf\n")
    status, out, _ = scan("--fix", ".")
    assert status == 0 and "Needs compat-io run, or an edit (1)\n  a.py:5  numpy.Inf\n" in out
    assert "`compat-io run`, even after `--fix`" in out.splitlines()[-1]
    report = json.loads(scan("--json", ".")[1])
    assert len(report["uses"]) == 3 and [use["use"] for use in report["needs_run"]] == ["`numpy.inf`"]
