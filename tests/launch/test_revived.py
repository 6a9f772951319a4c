"""The names that `compat-io run` brings back. No test here starts TensorFlow."""

import importlib.util
import json
import os
import pathlib
import subprocess
import sys

import pytest

from tests.launch.test_run import RUN, write
from tests.processes import python

pytestmark = pytest.mark.no_tensorflow
OLD_NAMES = pathlib.Path(__file__).with_name("old_names.py")
SPELLINGS = [
    "from scipy.misc import imread",
    "from scipy.misc import *",
    "import scipy.misc; imread = scipy.misc.imread",
    "import scipy.misc as m; imread = m.imread",
    "from scipy import misc; imread = misc.imread",
    "import scipy; imread = scipy.misc.imread",
    "from scipy.misc.pilutil import imread",
    "from scipy.ndimage import imread",
    "from scipy import ndimage; imread = ndimage.imread",
    "import importlib; imread = importlib.import_module('scipy.misc').imread",
]
#: SciPy as its releases have laid it out, in the little that matters here.
LAYOUTS = {
    "empty misc": {"scipy/__init__.py": "", "scipy/misc/__init__.py": "__all__ = []", "scipy/ndimage.py": ""},
    "no misc": {"scipy/__init__.py": "", "scipy/ndimage.py": ""},
}
FONTS = sorted(pathlib.Path("/usr/share/fonts").glob("**/DejaVuSans.ttf"))
HAS_SCIPY = importlib.util.find_spec("scipy") is not None


def run(folder, source, installed=None, check=True):
    write(
        folder, {"app/main.py": source, **{"site-packages/" + name: text for name, text in (installed or {}).items()}}
    )
    path = os.pathsep.join(filter(None, [str(folder / "site-packages"), os.environ.get("PYTHONPATH")]))
    return python(*RUN, folder / "app/main.py", env={"PYTHONPATH": path}, cwd=str(folder), check=check)


@pytest.mark.since("1.15")
@pytest.mark.also_on("1.15")
def test_a_program_of_2019_runs():
    assert python(*RUN, OLD_NAMES).stdout == "done\n"


@pytest.mark.releases("1.15")
@pytest.mark.also_on("1.15")
def test_that_program_is_right_about_the_real_old_libraries():
    assert python(OLD_NAMES).stdout == "done\n"


@pytest.mark.also_on("1.15")
@pytest.mark.parametrize("library", ["h5py", "PIL", "scipy", "yaml"])
def test_a_program_for_an_old_library_runs(library, tmp_path):
    """Beside TensorFlow 1.15 the library is the old one, which shows that the program is right about it."""
    if importlib.util.find_spec(library) is None or sys.version_info < (3, 7):
        pytest.skip(f"needs {library} and Python 3.7")
    program = OLD_NAMES.with_name("old_{}.py".format("pillow" if library == "PIL" else library))
    command = () if sys.version_info < (3, 8) else RUN
    assert python(*command, program, cwd=str(tmp_path)).stdout == "done\n"


@pytest.mark.releases("newest")
@pytest.mark.skipif("COMPAT_IO_OLD_PYTHON" not in os.environ or not FONTS, reason="needs Pillow 9.5 and a font")
def test_truetype_text_measures_as_in_the_old_pillow():
    words = [OLD_NAMES.with_name("old_pillow.py"), FONTS[0]]
    old = subprocess.check_output([os.environ["COMPAT_IO_OLD_PYTHON"], "-W", "ignore", *words], encoding="utf-8")
    assert python(*RUN, *words).stdout == old


@pytest.mark.releases("newest")
def test_a_library_keeps_todays_behaviour(tmp_path):
    library = """
        import random, h5py, numpy, PIL.ImageFont
        def fails(call, *args):
            try:
                call(*args)
            except (OSError, TypeError, ValueError):
                return True
        def report():
            print(fails(numpy.array, [[1], []]), fails(numpy.save, "a", [[1], []]), fails(random.randint, 0, 2.0))
            with h5py.File("a.h5", "w") as file:
                file.attrs["a"] = b"b"
                print(repr(file.attrs.get("a")), fails(h5py.File, "b.h5"), type(PIL.ImageFont.load_default()).__name__)
        """
    done = run(tmp_path, "import library; library.report()", {"library.py": library})
    assert done.stdout == "True True True\n'b' True FreeTypeFont\n"


@pytest.mark.releases("newest")
@pytest.mark.skipif(importlib.util.find_spec("yaml") is None, reason="needs PyYAML")
@pytest.mark.parametrize("tag", ["object/apply:os.mkdir [made]", "object/new:list []", "name:os.mkdir", "module:os"])
def test_yaml_without_a_loader_makes_no_objects(tag, tmp_path):
    done = run(tmp_path, f"import yaml; yaml.load('!!python/{tag}')", check=False)
    assert "ConstructorError" in done.stderr and not (tmp_path / "made").exists()


@pytest.mark.releases("newest")
@pytest.mark.skipif("COMPAT_IO_OLD_PYTHON" not in os.environ, reason="needs an interpreter with TensorFlow 1")
def test_every_name_of_the_old_numpy_is_back_or_is_reported(tmp_path):
    listing = "import json, numpy; print(json.dumps([numpy.__all__, numpy.lib.__all__]))"
    top, lib = json.loads(subprocess.check_output([os.environ["COMPAT_IO_OLD_PYTHON"], "-c", listing]))
    source = f"""
        import numpy, numpy.lib
        from compat_io.revived.table import GONE, NAMES
        print([name for name in {top} if hasattr(numpy, name) == ("numpy." + name in GONE) and name[0] != "_"])
        print([name for name in {lib} if hasattr(numpy, name) and not hasattr(numpy.lib, name)])
        for module in filter(lambda module: module.startswith("numpy"), NAMES):
            for name in NAMES[module]:
                exec("from %s import %s" % (module, name), {{}})
        """
    assert len(top) > 500 and run(tmp_path, source).stdout == "[]\n[]\n"


@pytest.mark.parametrize("layout", ["as installed", *LAYOUTS])
@pytest.mark.slow
def test_each_spelling_reads_an_image_in_a_process_of_its_own(layout, tmp_path):
    if layout == "no misc" and sys.version_info < (3, 7):
        pytest.skip("every SciPy for Python 3.6 has scipy.misc")
    source = f"""
        import os, sys, numpy, PIL.Image
        PIL.Image.new("L", (2, 1), 7).save("a.png")
        for spelling in {SPELLINGS}:
            # Before 3.7 a real module cannot import on use, and SciPy 1.2 did not either.
            if spelling.startswith("import scipy;") and sys.version_info < (3, 7) and {layout != "as installed"}:
                continue
            if not os.fork():
                exec(spelling)
                os._exit(imread("a.png").tolist() != [[7, 7]])
            assert os.wait()[1] == 0, spelling
        """
    run(tmp_path, source, LAYOUTS.get(layout))


@pytest.mark.parametrize("method", ["fork", "spawn", "forkserver"])
@pytest.mark.slow
def test_workers_get_them_too(method, tmp_path):
    source = f"""
        import multiprocessing
        from distutils.version import LooseVersion
        from numpy import Inf
        from scipy.misc import imresize
        def work():
            from collections import Mapping
            return Inf, LooseVersion("1.15"), Mapping.__name__
        if __name__ == "__main__":
            with multiprocessing.get_context({method!r}).Pool(1) as pool:
                print(*pool.apply(work), pool.apply(imresize, ([[0.0, 0.5]], 100)).tolist())
        """
    assert run(tmp_path, source).stdout == "inf 1.15 Mapping [[0, 255]]\n"


def test_nothing_is_imported_that_the_program_did_not_ask_for(tmp_path):
    source = """
        import sys
        def loaded():
            print(*sorted({"numpy", "scipy", "PIL", "distutils", "fractions", "tensorflow"} & set(sys.modules)))
        loaded()
        import numpy
        loaded()
        """
    plain = python("-c", "import sys, numpy; print(*sorted({'numpy', 'fractions', 'distutils'} & set(sys.modules)))")
    assert run(tmp_path, source).stdout == "\n" + plain.stdout


def test_what_is_there_is_kept(tmp_path):
    installed = {"scipy/__init__.py": "", "scipy/misc.py": "imread = 'its own'"}
    source = "from scipy.misc import imread, imsave; print(imread, imsave.__name__)"
    assert run(tmp_path, source, installed).stdout == "its own imsave\n"


@pytest.mark.releases("newest")
@pytest.mark.skipif(not HAS_SCIPY, reason="needs SciPy")
def test_what_moved_to_scipy_special(tmp_path):
    source = """
        import sys
        from scipy.misc import comb, factorial, logsumexp
        print({"scipy.special", "PIL"} & set(sys.modules), comb(4, 2, exact=True), factorial(3), logsumexp([2.0]))
        """
    assert run(tmp_path, source).stdout == "set() 6 6.0 2.0\n"


@pytest.mark.skipif(HAS_SCIPY, reason="needs an environment without SciPy")
def test_without_scipy_libraries_find_none_and_the_rest_of_it_is_an_error(tmp_path):
    installed = {"library.py": "try:\n    import scipy\nexcept ImportError:\n    scipy = None"}
    source = """
        import scipy.misc, library
        print(library.scipy)
        for line in ("import scipy.signal", "from scipy import misc, signal", "from scipy.ndimage import zoom"):
            try:
                exec(line)
            except ModuleNotFoundError as error:
                print(error.name)
        scipy.stats
        """
    done = run(tmp_path, source, installed, check=False)
    assert done.stdout.split() == ["None", "scipy", "scipy", "scipy"] and "AttributeError" in done.stderr
    assert ("pip install scipy" if sys.version_info >= (3, 7) else "'stats'") in done.stderr


def test_a_broken_scipy_is_not_hidden(tmp_path):
    done = run(tmp_path, "import scipy.misc", {"scipy/__init__.py": "import lost_dependency"}, check=False)
    assert "No module named 'lost_dependency'" in done.stderr
