"""`compat-io run`, against `python` itself."""

import os
import signal
import subprocess
import sys
import textwrap

import pytest

from tests.matrix import RELEASE
from tests.processes import python

pytestmark = pytest.mark.once
RUN = ("-m", "compat_io", "run")

REPORT = """
    import atexit, pickle, sys
    class Mine: pass
    atexit.register(lambda: print("at exit", sys.argv[1:], len(pickle.dumps(Mine()))))
    print(sys.argv, __name__, __file__, __package__, sys.path[0], sys.modules["__main__"].Mine is Mine)
    print("tensorflow" in sys.modules)
    """


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text if isinstance(text, bytes) else textwrap.dedent(text).encode())


@pytest.mark.no_tensorflow
@pytest.mark.parametrize(
    ("source", "words"),
    [
        (REPORT, ["app/tool.py", "--mode", "x", "-m", "--", "-h", "a b"]),
        (REPORT, ["app/tool.py", "--", "x"]),
        (REPORT, ["-m", "app.tool", "--mode", "x", "--", "-h"]),
        ("import sys; sys.exit(7)", ["app/tool.py"]),
        ("import sys; sys.exit('a message')", ["app/tool.py"]),
        ("def f():\n    raise KeyError(1)\nf()", ["app/tool.py"]),
        ("import no_such_module", ["app/tool.py"]),
        ("print 'two'", ["app/tool.py"]),
        (b"\xef\xbb\xbfprint(ascii('\xc3\xa9'))\r\n", ["app/tool.py"]),
        (b"# coding: latin-1\nprint(ascii('\xe9'))", ["app/tool.py"]),
    ],
)
def test_it_behaves_like_python(source, words, tmp_path):
    write(tmp_path, {"app/__init__.py": "", "app/tool.py": source})
    ours, pythons = (python(*launcher, *words, cwd=str(tmp_path), check=False) for launcher in (RUN, ()))
    if sys.version_info[:2] == (3, 6):  # where -m puts "" on the path, and a traceback cannot be edited
        pythons.stdout = pythons.stdout.replace("app  True", f"app {tmp_path} True")
        ours.stderr, pythons.stderr = (done.stderr.splitlines()[-1:] for done in (ours, pythons))
    assert (ours.returncode, ours.stdout, ours.stderr) == (pythons.returncode, pythons.stdout, pythons.stderr)


@pytest.mark.no_tensorflow
def test_a_folder_runs_its_main_and_a_missing_script_is_status_2(tmp_path):
    write(tmp_path, {"app/__main__.py": "import sys; print(sys.argv)"})
    assert python(*RUN, "app", "x", cwd=str(tmp_path)).stdout == "['app', 'x']\n"
    for words in (["none.py"], []):
        done = python(*RUN, *words, cwd=str(tmp_path), check=False)
        assert done.returncode == 2 and done.stderr.startswith("compat-io run: ")


@pytest.mark.no_tensorflow
def test_ctrl_c_ends_it_as_it_ends_python(tmp_path):
    write(tmp_path, {"wait.py": "import sys\nprint(flush=True)\nsys.stdin.read()"})
    ends = []
    for launcher in (RUN, ()):
        with subprocess.Popen(
            [sys.executable, *launcher, str(tmp_path / "wait.py")],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        ) as process:
            process.stdout.readline()
            process.send_signal(signal.SIGINT)
            ends.append((process.wait(60), process.stderr.read().splitlines()[-1]))
    assert ends[0] == ends[1] and ends[0][1] == b"KeyboardInterrupt"


@pytest.mark.releases("1.4", "1.15", "newest")
@pytest.mark.slow
@pytest.mark.also_on("1.4")
def test_only_the_users_code_gets_the_drop_in(tmp_path):
    library = "import tensorflow as tf"
    main = """
        import importlib, sys
        sys.path.append(sys.path[0] + "/../shared")
        import tensorflow.contrib.data
        import tensorflow.compat.v1 as again
        from tensorflow.python.ops import control_flow_ops
        import numpy as np
        import beside, elsewhere, installed, by_target, chosen.inner
        modules = [beside, elsewhere, chosen.inner, installed, by_target]
        print(*[module.tf.__name__ for module in modules], sys.modules["tensorflow"].__name__)
        print(tensorflow is again is importlib.import_module("tensorflow") is __import__("tensorflow") is beside.tf)
        print(control_flow_ops.case is again.case, again.executing_eagerly(), np.float is float)
        """
    files = ["app/beside.py", "shared/elsewhere.py", "app/env/site-packages/installed.py", "target/by_target.py"]
    write(tmp_path, dict.fromkeys([*files, "target/chosen/inner.py"], library))
    write(tmp_path, {"app/main.py": main, "target/chosen/__init__.py": "", "target/chosen-1.dist-info/METADATA": ""})
    folders = [tmp_path / "app/env/site-packages", tmp_path / "target", os.environ.get("PYTHONPATH", "")]
    env = {"PYTHONPATH": os.pathsep.join(filter(None, map(str, folders)))}
    mode = "graph" if RELEASE < (1, 12) else "eager"
    done = python(*RUN, "--mode", mode, "--package", "chosen", tmp_path / "app/main.py", env=env)
    names, same, rest = done.stdout.splitlines()
    assert names.split() == ["compat_io.v1"] * 3 + ["tensorflow"] * 3
    assert (same, rest) == ("True", f"True {mode == 'eager'} True")


@pytest.mark.releases("2.8")
@pytest.mark.slow
def test_a_spawned_process_gets_the_drop_in_too(tmp_path):
    source = """
        import multiprocessing
        def name():
            import tensorflow
            return tensorflow.__name__
        if __name__ == "__main__":
            with multiprocessing.get_context("spawn").Pool(1) as pool:
                print(pool.apply(name))
        """
    write(tmp_path, {"main.py": source})
    assert python(*RUN, tmp_path / "main.py").stdout == "compat_io.v1\n"
