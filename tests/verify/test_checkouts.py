"""Which copy of a project a side imports from. No TensorFlow is started."""

import os

import pytest

from compat_io.launch import checkouts
from tests.processes import ROOT, python

pytestmark = pytest.mark.no_tensorflow

#: What a recording does around the pipeline.
LOAD = """
import sys
sys.path[0] = sys.argv[2]
from compat_io.launch.checkouts import Checkout
from compat_io.launch.target import Target
target = Target(sys.argv[1] + ":f")
checkout = Checkout.around(target.folder)
checkout.prefer()
found = target.load(False)()
print(checkout.problem() or found)
"""


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def load(file, cwd, path="", **more):
    return python("-c", LOAD, file, ROOT, cwd=cwd, env={"PYTHONPATH": str(path), **more}).stdout.strip()


def load_apart(file, other, cwd, path=""):
    return load(file, cwd, path, **checkouts.apart(str(file.parent), str(other.parent)))


@pytest.mark.parametrize("old", ["old", "new/legacy"])
@pytest.mark.parametrize(
    "entry, helper, name, path",
    [
        ("proj/inputs.py", "proj/prep.py", "proj.prep", "."),
        ("scripts/inputs.py", "proj/prep.py", "proj.prep", None),
        ("scripts/inputs.py", "src/proj/prep.py", "proj.prep", "src"),
        ("research/a/inputs.py", "research/slim/prep.py", "prep", "research/slim"),
    ],
)
def test_each_side_imports_its_own_helper(tmp_path, old, entry, helper, name, path):
    for side in (old, "new"):
        files = {entry: f"def f():\n import {name}\n return {name}.SIDE", helper: f"SIDE = {side!r}"}
        write(tmp_path / side, {**files, **({os.path.dirname(helper) + "/__init__.py": ""} if "." in name else {})})
    path = tmp_path / "new" / path if path else ""
    for own, other in ((old, "new"), ("new", old)):
        assert load_apart(tmp_path / own / entry, tmp_path / other / entry, tmp_path / "new", path) == own


@pytest.mark.parametrize("has_its_own", [False, True])
def test_a_module_that_comes_from_the_other_checkout_all_the_same_is_named(tmp_path, has_its_own):
    source = f"import sys\nsys.path.insert(0, {str(tmp_path / 'new')!r})\ndef f(): import prep"
    write(tmp_path, {"old/inputs.py": source, "new/inputs.py": source, "new/prep.py": ""})
    write(tmp_path, {"old/prep.py": ""} if has_its_own else {})
    said = load_apart(tmp_path / "old/inputs.py", tmp_path / "new/inputs.py", tmp_path)
    assert f"imported prep from another checkout, {tmp_path / 'new/prep.py'}" in said


def test_a_side_that_is_recorded_alone_is_checked_against_its_project(tmp_path):
    for side in ("old", "new"):
        write(tmp_path / side, {"setup.py": "", "bin/inputs.py": "def f(): import prep; return 1", "prep.py": ""})
    assert "imported prep from another checkout" in load(tmp_path / "old/bin/inputs.py", tmp_path / "new")
    assert load(tmp_path / "old/bin/inputs.py", tmp_path / "old") == "1"


def test_two_folders_of_one_project_may_share_the_rest_of_it(tmp_path):
    source = "import common\ndef f(): return common.N"
    write(tmp_path, {"setup.py": "", "common.py": "N = 7", "v1/inputs.py": source, "v2/inputs.py": source})
    assert load_apart(tmp_path / "v1/inputs.py", tmp_path / "v2/inputs.py", tmp_path) == "7"
