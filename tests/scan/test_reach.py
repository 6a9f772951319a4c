"""A script is scanned with what it imports, and only what it can reach blocks it."""

import json
import os

import pytest

from compat_io.scan.survey import Survey
from tests.scan.support import TF, write

pytestmark = pytest.mark.no_tensorflow
BLOCKER = "tf.contrib.ffmpeg.decode_audio(1)"
MAIN = "if __name__ == '__main__':"
FUNCTION = f"def f(): {BLOCKER}\n"
PROJECT = "app/near app/unused app/pkg/__init__ app/pkg/a app/pkg/b app/plain/c lib/far in_cwd"


def imported(source, script="app/train.py"):
    for name in PROJECT.split():
        write(name + ".py", "")
    write(script, source)
    return " ".join(sorted(path[: -len(".py")] for path in Survey([script]).files[1:]))


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("import near, os, gone", "app/near"),
        ("import in_cwd", "in_cwd"),
        ("import pkg.a", "app/pkg/__init__ app/pkg/a"),
        ("from pkg import a, name", "app/pkg/__init__ app/pkg/a"),
        ("from plain.c import *", "app/plain/c"),
        ("from . import near", "app/near"),
        ("from ..lib.far import x", "lib/far"),
        ("def f():\n  import near", "app/near"),
        ("import far", ""),
        ("importlib.import_module('pkg.a')", "app/pkg/__init__ app/pkg/a"),
        ("importlib.import_module('.a', package='pkg')", "app/pkg/__init__ app/pkg/a"),
        ("name = 'near'\n__import__(name)", "app/near"),
        ("import_module('pkg.' + flags.model)", "app/pkg/__init__ app/pkg/a app/pkg/b"),
        ("import_module('plain.%s' % name)", "app/plain/c"),
        ("import_module('plain.{}'.format(name))", "app/plain/c"),
        ("import_module(f'plain.{name}')", "app/plain/c"),
        ("import_module(name)", ""),
    ],
)
def test_which_imports_are_followed(source, expected):
    assert imported(source) == expected


@pytest.mark.parametrize(
    "source",
    [
        "sys.path.append('../lib')",
        "sys.path.insert(0, 'lib')",
        "sys.path += ['x', 'lib']",
        "sys.path = ['lib'] + sys.path",
        "sys.path.extend([os.getcwd() + '/lib'])",
        "sys.path.append(os.path.join(os.path.dirname(__file__), os.pardir, 'lib'))",
        "HERE = os.path.dirname(os.path.abspath(__file__))\nsys.path.append(os.path.dirname(HERE) + '/lib')",
        "sys.path.append(str(Path(__file__).resolve().parent.parent / 'lib'))",
        "sys.path.append(str(pathlib.Path(__file__).parents[1] / 'lib'))",
        "import init_paths",
    ],
)
def test_additions_to_the_path(source):
    write("app/init_paths.py", "import sys\ndef add(path): sys.path.insert(0, path)\nadd('../lib')")
    assert "lib/far" in imported(f"import os, pathlib, sys\n{source}\nimport far").split()


def test_the_first_folder_on_the_path_wins_and_installed_packages_are_left(monkeypatch):
    write("near.py", "")
    write("env/site-packages/six.py", "")
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(["lib", "env/site-packages"]))
    assert imported("import near, far, six") == "app/near lib/far"


def test_a_notebook_is_followed():
    cells = [{"cell_type": "code", "source": [line]} for line in ("%matplotlib inline", "import near")]
    assert imported(json.dumps({"nbformat": 4, "cells": cells}), "app/train.ipynb") == "app/near"


def test_a_name_is_traced_into_a_folder_on_the_path():
    write("lib/common.py", TF + "audio = tf.contrib.ffmpeg")
    write("app/train.py", "import sys\nsys.path.append('lib')\nfrom common import audio\naudio.decode_audio(1)")
    assert "tf.contrib.ffmpeg.decode_audio" in [use.name for use in Survey(["app/train.py"]).uses]


def test_only_imported_files_decide_the_status(scan):
    write("train.py", "import model")
    write("model.py", TF + "import train")
    write("export.py", TF + BLOCKER)
    write("old.py", "print 1")
    assert (scan("train.py")[0], scan(".")[0]) == (0, 1)
    for name in ("export", "old"):
        write("model.py", "import " + name)
        status, out, _ = scan("train.py")
        assert status == 1 and f"  {name}.py:" in out


@pytest.mark.parametrize(
    ("script", "library"),
    [
        ("import lib", FUNCTION),
        ("from lib import f", FUNCTION + "def g(): f()"),
        ("import lib", f"class A:\n  def call(self): {BLOCKER}"),
        ("import lib", f"{MAIN} {BLOCKER}"),
        ("import lib", FUNCTION + f"{MAIN} f()"),
        ("import lib", f"def main(_): {BLOCKER}\n{MAIN} tf.app.run()"),
        (f"{TF}{FUNCTION}{MAIN} pass", ""),
        (f"import lib\n{TF}getattr(tf.nn, name), lambda x: getattr(x, name).eval()", FUNCTION),
    ],
)
def test_what_is_never_reached_is_a_remark(scan, script, library):
    write("train.py", script)
    write("lib.py", TF + library)
    status, out, _ = scan("train.py", "--json")
    assert (status, len(json.loads(out)["not_reached"])) == (0, 1)
    assert "never reaches it (1)" in scan("train.py")[1]
    assert (scan(".")[0], scan("train.py", ".")[0]) == (1, 1)


@pytest.mark.parametrize(
    ("script", "library"),
    [
        ("import lib\nlib.g()", FUNCTION + "def g(): return [f]"),
        ("from lib import f as g\ng()", FUNCTION),
        ("import lib\ngetattr(lib, 'f')", FUNCTION),
        ("import lib\ngetattr(lib, name)", FUNCTION),
        ("import lib\nlib.__dict__[name]", FUNCTION),
        ("from lib import *\neval(name)", FUNCTION),
        ("import_module('li' + name)", FUNCTION),
        ("import lib", "@register\n" + FUNCTION),
        ("import lib", f"def f(x={BLOCKER}): pass"),
        ("import lib", f"class A({BLOCKER}): pass"),
        ("import lib\nlib.A()", f"class A:\n  def call(self): {BLOCKER}"),
        ("import lib", f"{MAIN} pass\nelse: {BLOCKER}"),
        (TF + FUNCTION, ""),
        (f"{TF}def main(_): {BLOCKER}\n{MAIN} tf.app.run()", ""),
        (f"{TF}class T(tf.test.TestCase):\n  def test(self): {BLOCKER}\n{MAIN} tf.test.main()", ""),
    ],
)
def test_what_may_be_reached_blocks(scan, script, library):
    write("train.py", script)
    write("lib.py", TF + library)
    assert scan("train.py")[0] == 1


def test_imports_in_code_that_never_runs_are_not_followed():
    write("app/tool.py", f"def f():\n  import unused\n{MAIN}\n  import near")
    assert imported("import tool") == "app/tool"


def test_fix_rewrites_only_what_is_named_and_says_what_is_left(scan):
    script, model = write("train.py", TF + "import model"), write("model.py", TF)
    assert "model.py" not in scan("train.py", "--diff")[1]
    report = json.loads(scan("train.py", "--fix", "--json")[1])
    assert "compat_io" in script.read_text() and model.read_text() == TF
    assert report["fixable_imports"] == ["model.py"]
    assert "`compat-io scan --fix train.py model.py`" in report["next_step"]


def test_for_many_imported_files_the_next_step_names_their_folder(scan):
    for number in range(12):
        write(f"app/m{number}.py", TF + f"import m{number + 1}")
    assert "`compat-io scan --fix app`" in scan("app/m0.py")[1]


def test_long_chains_of_imports_and_of_variables_end():
    for number in range(1200):
        write(f"m{number}.py", f"import m{number + 1}")
    write("a.py", "import m0, sys\np = 'x'\n" + "p = p + p\n" * 100 + "sys.path.append(p)")
    assert len(Survey(["a.py"]).files) == 1201
