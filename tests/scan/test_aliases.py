"""However a name reached a file, it is followed to TensorFlow; and a name that only looks alike is not."""

import pytest

from compat_io.scan.survey import Survey
from tests.scan.support import TF, names, write

pytestmark = pytest.mark.no_tensorflow
NAME = "tf.image.resize_images"


@pytest.mark.parametrize(
    "source",
    [
        "import tensorflow\ntensorflow.image.resize_images",
        "import os, tensorflow as flow\nflow.image.resize_images",
        "import tensorflow.compat.v1 as tf\ntf.image.resize_images",
        "import tensorflow.compat.v1\ntensorflow.compat.v1.image.resize_images",
        "from tensorflow.compat import v1\nv1.image.resize_images",
        "import compat_io.v1 as tf\ntf.image.resize_images",
        "from compat_io import v1 as tf\ntf.image.resize_images",
        "from tensorflow import image as im\nim.resize_images",
        "from tensorflow.image import resize_images as r\nr(x)",
        "from tensorflow.image import *\nresize_images(x, len(y))",
        "from tensorflow.python.ops import image_ops\nimage_ops.resize_images",
        "from helpers import *\ntf.image.resize_images",
        TF + "tf = tf.compat.v1\ntf.image.resize_images",
        TF + "a, b = 1, tf.image\nc = d = b\nd.resize_images",
        TF + "getattr(tf.image, 'resize_images')(x)",
        "import importlib\ntf = importlib.import_module('tensorflow')\ntf.image.resize_images",
        "def f():\n  return tf.image.resize_images\n" + TF,
        "def f():\n  import tensorflow as tf\n  return lambda: [tf.image.resize_images for _ in y]",
        "def load():\n  global tf\n  import tensorflow as tf\ndef f():\n  tf.image.resize_images",
        "try:\n  import tensorflow as tf\nexcept ImportError:\n  tf = None\ntf.image.resize_images",
        "try:\n  import tensorflow as tf\nexcept ImportError:\n  import stub as tf\ntf.image.resize_images",
        TF + "class A:\n  tf = 1\n  def f(self): tf.image.resize_images",
        TF + "def f(tf=tf.image.resize_images): pass",
        TF + "[tf for tf in counts]\ntf.image.resize_images",
    ],
)
def test_followed(source):
    assert names(source).count(NAME) == 1


@pytest.mark.parametrize(
    "source",
    [
        TF + "def weight(tf, idf): return tf.image.resize_images",
        TF + "def f():\n  tf = load()\n  tf.image.resize_images",
        TF + "with open(name) as tf: tf.image.resize_images",
        TF + "[tf.image.resize_images for tf in counts]",
        "def f():\n  import tensorflow as tf\ndef g():\n  tf.image.resize_images",
        "from tensorflow import image\nimage = load()\nimage.resize_images",
        "from tensorflow.image import *\ndef resize_images(): pass\nresize_images()",
        "a = b\nb = a\ndef f(): a.image.resize_images",
    ],
)
def test_shadowed(source):
    assert NAME not in names(source)


def test_an_alias_means_what_it_meant_at_that_line():
    source = TF + "m = tf.layers\nm.dense\nm = tf.contrib.rnn\nm.GRUCell"
    assert names(source) == ["tf.layers", "tf.layers.dense", "tf.contrib.rnn", "tf.contrib.rnn.GRUCell"]


@pytest.mark.parametrize(
    "source",
    [
        "from pkg.ops import *\nim.resize_images",
        "from .ops import im\nim.resize_images",
        "from ops import flow as f\nf.image.resize_images",
        "from . import ops\nops.flow.image.resize_images",
        "import pkg.ops\npkg.ops.im.resize_images",
        "from pkg import im\nim.resize_images",
    ],
)
def test_through_the_code_bases_own_modules(source):
    write("pkg/__init__.py", "from .ops import *")
    write("pkg/ops.py", "from .user import *\nimport tensorflow as flow\nim = flow.image")
    write("pkg/user.py", source)
    assert [(use.file, use.line) for use in Survey(["."]).uses if use.name == NAME] == [("pkg/user.py", 2)]


def test_very_deep_code():
    assert names(TF + "x = " + " + ".join(["tf.ones(1)"] * 900) + "\ny = a" + ".b" * 400) == ["tf.ones"] * 900
