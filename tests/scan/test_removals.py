"""What Python and its common libraries have removed: what is reported, beside what is left alone."""

import pytest

from compat_io.revived import table
from compat_io.scan.survey import Survey
from tests.scan.support import survey, write

pytestmark = pytest.mark.no_tensorflow
NP = "import numpy as np\n"
XML = "import xml.etree.ElementTree as ET\n"


def found(source):
    """The names that are not covered, and those that need `run`."""
    result = survey(source)
    assert result.problems == [] and {use.status for use in result.uses} <= {"not-covered"}
    return [use.name for use in result.uses], [use.name for use in result.needs_run]


@pytest.mark.parametrize(
    ("source", "name"),
    [
        ("image.tostring()", "ndarray.tostring"),
        (NP + "np.array(image).astype('uint8').tostring(order='F')", "ndarray.tostring"),
        ("try:\n  a.tostring()\nexcept Exception:\n  pass", "ndarray.tostring"),
        ("a.itemset((1, 2), 3)", "ndarray.itemset"),
        ("a.ptp(0)", "ndarray.ptp"),
        ("a.byteswap().newbyteorder()", "ndarray.newbyteorder"),
        ("a.astype('f4').newbyteorder()", "ndarray.newbyteorder"),
        (XML + "root.getchildren()", "Element.getchildren"),
        ("from xml.etree import ElementTree\nroot.getiterator('box')", "Element.getiterator"),
        (NP + "np.find_common_type([], [])", "numpy.find_common_type"),
        ("from numpy import irr", "numpy.irr"),
        ("from numpy.compat import asbytes", "numpy.compat"),
        ("import scipy.misc\nscipy.misc.imshow(a)", "scipy.misc.imshow"),
        ("from distutils.dir_util import copy_tree", "distutils.dir_util.copy_tree"),
        (NP + "np.reshape(a, newshape=[2])", "numpy.reshape(newshape=)"),
        (NP + "np.percentile(a, 5, interpolation='lower')", "numpy.percentile(interpolation=)"),
        (NP + "np.array(a, 'f4', copy=False)", "numpy.array(copy=False)"),
        (NP + "np.vstack(a for a in b)", "numpy.vstack(generator)"),
        ("from scipy import fft\nfft(a), fft.fft(a)", "scipy.fft()"),
        ("import scipy as sp\nsp.flipud(a)", "scipy.flipud"),
        ("from scipy import corrcoef, stats", "scipy.corrcoef"),
        ("from scipy import interpolate\ninterpolate.interp2d(x, y, z)", "scipy.interpolate.interp2d"),
        ("from PIL import Image\nImage.fromstring('L', size, data)", "PIL.Image.fromstring"),
        ("from h5py.highlevel import File", "h5py.highlevel"),
    ],
)
def test_not_covered(source, name):
    assert found(source) == ([name], [])


@pytest.mark.parametrize(
    ("source", "name"),
    [
        (NP + "best = np.Inf", "numpy.Inf"),
        (NP + "a.astype(np.float)", "numpy.float"),
        (NP + "np.lib.pad(a, 1)", "numpy.lib.pad"),
        (NP + "np.math.factorial(3)", "numpy.math"),
        (NP + "np.fromstring(data, np.uint8)", "numpy.fromstring(bytes)"),
        (NP + "np.fromstring(data, sep='')", "numpy.fromstring(bytes)"),
        ("from numpy import NaN as missing\nprint(missing, missing)", "numpy.NaN"),
        ("from numpy import *\nmat(zeros(float(2)))", "numpy.mat"),
        ("from numpy import *\nmax(a, 0)", "numpy.max"),
        ("from scipy import misc\nmisc.imresize(a, 50)", "scipy.misc.imresize"),
        ("from scipy.misc import *\nimread(path)", "scipy.misc.imread"),
        ("import scipy\nscipy.ndimage.imread(path)", "scipy.ndimage.imread"),
        ("import collections\nclass A(collections.Mapping): pass", "collections.Mapping"),
        ("from distutils.version import LooseVersion", "distutils.version.LooseVersion"),
        ("import imp", "imp"),
        ("import time\ntry:\n  time.clock()\nexcept KeyError:\n  pass", "time.clock"),
        ("worker.isAlive()", "Thread.isAlive"),
        ("from PIL import Image\nimage.resize(size, Image.ANTIALIAS)", "PIL.Image.ANTIALIAS"),
        ("self.font.getsize(label)", "PIL.ImageFont.getsize"),
        ("from PIL import ImageDraw\npen.textsize(label)", "PIL.ImageDraw.textsize"),
        ("from scipy.sparse.linalg.eigen.arpack import eigsh", "scipy.sparse.linalg.eigen.arpack.eigsh"),
        ("import scipy\nscipy.zeros(2)", "scipy.zeros"),
        ("from scipy import signal\nsignal.hann(8)", "scipy.signal.hann"),
        ("import yaml\nyaml.load(file)", "yaml.load(no Loader)"),
        ("import h5py\nh5py.File(path)", "h5py.File(no mode)"),
        ("import h5py\nfile['x'].value", "h5py.Dataset.value"),
        ("import h5py\nx = file.get('x')\nx.value", "h5py.Dataset.value"),
        (NP + "np.save(path, model.get_weights())", "numpy.save(weights)"),
        ("from random import randint\nrandint(0, 1e6)", "random.randint(float)"),
        ("import random\nrandom.randrange(n / 2)", "random.randrange(float)"),
        ("import random\nrandom.sample(words.keys(), 2)", "random.sample(set)"),
        ("import random\nrandom.shuffle(a, lambda: r)", "random.shuffle(random=)"),
    ],
)
def test_needs_run(source, name):
    assert found(source) == ([], [name])


@pytest.mark.parametrize(
    "source",
    [
        XML + "ET.tostring(root)\nET.tostring(element=root)",
        "self.etree.tostring(root)",
        "class Box:\n  def tostring(self): pass\nBox().tostring()",
        "options.tostring",
        "import os, PIL\nos.path.getsize(font_path)",
        "cache.getsize(key)\nrow[0].value",
        "import h5py\nh5py.File(a, 'r'), h5py.File(a, mode=m), h5py.File(*a), x.get_shape()[1].value, flag.value",
        "import yaml\nyaml.load(a, yaml.SafeLoader), yaml.load(a, Loader=b), yaml.safe_load(a)",
        "import random\nrandom.randint(0, n // 2), random.sample(list(a), 2), random.shuffle(a)",
        "import scipy.sparse\nfrom scipy import *\nscipy.__version__, scipy.stats.norm, scipy.ndimage.filters.convolve",
        "a.tobytes() if hasattr(a, 'tobytes') else a.tostring()",
        NP + "np.ptp(a)",
        NP + "np.dtype(np.uint32).newbyteorder('>')\na.dtype.newbyteorder()\nb = np.dtype('i4')\nb.newbyteorder()",
        "from lxml import etree\nroot.getchildren()",
        "node.getchildren()",
        NP + "np.inf, np.float32, np.lib.stride_tricks.as_strided, np.random.random_integers",
        NP + "np.fromstring(text, sep=' ')\nnp.fromstring(text, float, -1, ',')\nnp.fromstring(text, **options)",
        NP + "np.array(a, copy=True)\nnp.array(a, copy=flag)\na.astype(int, copy=False)\nnp.sum([a for a in b])",
        NP + "np.float = float\nnp.float(1)",
        NP + "def f(np):\n  return np.Inf",
        NP + "getattr(np, 'Inf', None)",
        "import jax.numpy as np\nnp.float_",
        "from numpy import *\nfrom itertools import product\nproduct(a, b), int(a), sum(a)",
        "from collections.abc import Mapping\nimport collections\ncollections.abc.Set, collections.OrderedDict",
        "try:\n  from collections.abc import Mapping\nexcept ImportError:\n  from collections import Mapping",
        "try:\n  from scipy.misc import imread\nexcept:\n  from imageio import imread",
        "import sys, time\nif sys.version_info < (3, 3):\n  now = time.clock",
        "import scipy.misc\nfrom . import imp\nfrom distutils.core import setup",
    ],
)
def test_left_alone(source):
    assert found(source) == ([], [])


def test_the_projects_own_files_are_followed_and_never_taken_for_a_library():
    write("imp.py", NP + "def load_module(): pass")
    write("main.py", "import imp\nfrom imp import *\nimp.load_module()\nload_module()\nnp.Inf")
    result = Survey(["."])
    assert result.uses == []
    assert [(use.file, use.line, use.name, use.use) for use in result.needs_run] == [
        ("main.py", 5, "numpy.Inf", "`numpy.inf`")
    ]


def test_the_line_and_the_edit():
    (use,) = survey("data = (load(path)\n  .astype('uint8')\n  .tostring())").uses
    assert use.line == 3 and "`tobytes`" in use.use and "NumPy" in use.why


def test_every_name_that_is_gone_is_reported_with_an_edit():
    uses = survey("".join("from {} import {}\n".format(*name.rsplit(".", 1)) for name in table.GONE)).uses
    assert [use.name for use in uses] == list(table.GONE) and all(use.use for use in uses)
