"""`compat-io run` and `verify` of a notebook."""

import codecs
import os

import pytest

from tests.launch.test_run import RUN, write
from tests.processes import python
from tests.scan.test_notebooks import notebook


def run(folder, *cells, **options):
    """The first cell is Markdown, so the first of ``cells`` is cell 2."""
    write(folder, {"app/a.ipynb": notebook(*cells, **options)})
    return python(*RUN, "app/a.ipynb", "--rate", cwd=str(folder), check=False)


@pytest.mark.no_tensorflow
def test_cells_run_in_order_in_the_notebooks_folder(tmp_path):
    write(tmp_path, {"app/helper.py": "rate = 3", "app/data.txt": "four"})
    first = "import helper, sys, numpy as np\nx = helper.rate"
    done = run(tmp_path, first, "", "display(x, open('data.txt').read(), __name__, sys.argv[1:], np.Inf)")
    assert (done.returncode, done.stdout, done.stderr) == (0, "3 four __main__ ['--rate'] inf\n", "")


@pytest.mark.no_tensorflow
@pytest.mark.parametrize(
    "cells",
    [
        ["%matplotlib inline\n%load_ext autoreload\n%autoreload 2\n%tensorflow_version 1.x\nlen?\nx = 7"],
        ["%%html\n<b>x = 1</b>", "\n%%time\nx = 7"],
        ["%%capture\nif True:\n  %time x = 7"],
        ["%time for x in range(8): pass"],
        ["x = %time 3 + 4"],
        ["%time x = 3 + \\\n  4"],
        ["%time x = sum([3,\n  4])"],
        ["x = (15\n% 8)"],
        ["%env SEVEN=7\nimport os\nx = os.environ['SEVEN']"],
        ["%%writefile made.py\nx = 3", "%%writefile -a made.py\nx += 4", "from made import x"],
        ["%%writefile 'a b.txt'\n7", "%cd ..\nx = int(open('app/a b.txt').read())"],
    ],
)
def test_magics_that_are_honoured_or_harmless(cells, tmp_path):
    done = run(tmp_path, *cells, "print(x)")
    assert (done.stdout, done.stderr) == ("7\n", "")


@pytest.mark.no_tensorflow
def test_shell_commands_are_named_and_not_run(tmp_path):
    cells = ["for a in 'b':\n  !touch \\\n  made", "%%bash\ntouch made", "pip install x\n%timeit -n 3 print(7)"]
    done = run(tmp_path, *cells)
    assert (done.returncode, done.stdout, os.listdir(str(tmp_path / "app"))) == (0, "7\n", ["a.ipynb"])
    assert [line.partition("not run: ")[2] for line in done.stderr.splitlines()] == [
        "the shell command `!touch made` at app/a.ipynb:cell 2:2",
        "the shell command `%%bash` at app/a.ipynb:cell 3:1",
        "the shell command `pip install x` at app/a.ipynb:cell 4:1",
        "the repeats of `%timeit -n 3 print(7)` at app/a.ipynb:cell 4:2",
    ]


@pytest.mark.no_tensorflow
@pytest.mark.parametrize("magic", ["files = !ls", "%run train.py", "%store -r x", "%cd $home", "%%cython", "%%python2"])
def test_what_needs_ipython_is_refused_before_any_cell_runs(magic, tmp_path):
    done = run(tmp_path, "print(1)", magic + "\npass")
    assert (done.returncode, done.stdout) == (2, "") and f"`{magic}` at app/a.ipynb:cell 3:1" in done.stderr


@pytest.mark.no_tensorflow
@pytest.mark.parametrize(("line", "error"), [("x = 1 / 0", "ZeroDivisionError"), ("env = 1 1", "SyntaxError")])
def test_an_error_names_the_cell_and_the_line_and_stops_the_run(line, error, tmp_path):
    done = run(tmp_path, "print(1)", "%matplotlib inline\n" + line, "print(2)")
    assert (done.returncode, done.stdout) == (1, "1\n") and "compat_io" not in done.stderr
    assert all(part in done.stderr for part in ('a.ipynb:cell 3", line 2', line, error))


@pytest.mark.no_tensorflow
@pytest.mark.parametrize("contents", [b"", b"print(1)", b"[1]", b"\xff", notebook(), notebook("x <- 1", language="R")])
def test_a_file_with_no_python_cells_is_refused(contents, tmp_path):
    write(tmp_path, {"a.ipynb": contents})
    done = python(*RUN, "a.ipynb", cwd=str(tmp_path), check=False)
    assert done.returncode == 2 and done.stderr.startswith("compat-io run: a.ipynb ")


@pytest.mark.no_tensorflow
def test_a_notebook_saved_on_windows(tmp_path):
    saved = notebook("%%time\r\nx = 'é'\r\n%time print(ord(x))\r\n", indent=1, ensure_ascii=False)
    write(tmp_path, {"A.IPYNB": codecs.BOM_UTF8 + saved.replace(b"\n", b"\r\n")})
    assert python(*RUN, tmp_path / "A.IPYNB").stdout == "233\n"


@pytest.mark.no_tensorflow
def test_a_spawned_worker_does_not_run_the_notebook(tmp_path):
    cell = "from multiprocessing import get_context\nprint(get_context('spawn').Pool(1).apply(abs, [-7]))"
    assert run(tmp_path, cell).stdout == "7\n"


@pytest.mark.once
@pytest.mark.slow
@pytest.mark.releases("newest")
@pytest.mark.skipif("COMPAT_IO_OLD_PYTHON" not in os.environ, reason="needs an interpreter with TensorFlow 1")
@pytest.mark.parametrize(("shift", "status"), [("0", 0), ("sys.version_info[1]", 1)])
def test_verify_names_the_cell(shift, status, tmp_path):
    cells = [
        "!pip install tensorflow\nimport random, sys, numpy as np, tensorflow as tf\nrandom.seed(np.int64(1))",
        "w = tf.Variable(1.0)\nx = tf.placeholder(tf.float32)\nstep = tf.train.AdamOptimizer().minimize(w * x)",
        "%%time\nsession = tf.Session()\nsession.run(tf.global_variables_initializer())\n"
        f"for _ in range(3): session.run(step, {{x: random.randint(1, 1e2) + {shift}}})",
    ]
    write(tmp_path, {"app/a.ipynb": notebook(*cells)})
    words = ("-m", "compat_io", "verify", "--old-python", os.environ["COMPAT_IO_OLD_PYTHON"], "--", "app/a.ipynb")
    done = python(*words, cwd=str(tmp_path), check=False)
    assert done.returncode == status, done.stdout + done.stderr
    assert ("app/a.ipynb:cell 3:2" if status else "`!pip install tensorflow` at app/a.ipynb:cell 2:1") in done.stdout
