"""Each fix: what it rewrites, beside what it leaves alone. No other byte changes, and a second run changes nothing."""

import codecs

import pytest

from tests.processes import python
from tests.scan.support import fixed

pytestmark = pytest.mark.no_tensorflow

PLAIN = [
    ("import tensorflow as tf", "import compat_io.v1 as tf"),
    ("import tensorflow", "import compat_io.v1 as tensorflow"),
    ("import tensorflow.compat.v1 as tf", "import compat_io.v1 as tf"),
    ("import tensorflow.compat.v1", "import compat_io.v1 as tensorflow"),
    ("import tensorflow.contrib.data as data", "import compat_io.v1.contrib.data as data"),
    ("import tensorflow.contrib.data", "import compat_io.v1.contrib.data, compat_io.v1 as tensorflow"),
    ("import os,tensorflow  as  tf , sys # tensorflow", "import os,compat_io.v1  as  tf , sys # tensorflow"),
    ("import os, \\\n  tensorflow as tf", "import os, \\\n  compat_io.v1 as tf"),
    ("x = 'é'; import tensorflow as tf; y = 1", "x = 'é'; import compat_io.v1 as tf; y = 1"),
    ("if 1: import tensorflow as tf", "if 1: import compat_io.v1 as tf"),
    ("def f():\n\timport tensorflow as tf", "def f():\n\timport compat_io.v1 as tf"),
    ("\f\n'''\u2028\x85'''\nimport tensorflow as tf", "\f\n'''\u2028\x85'''\nimport compat_io.v1 as tf"),
]
FROM = [
    ("from tensorflow import gfile", "from compat_io.v1 import gfile"),
    ("from tensorflow.compat.v1 import gfile", "from compat_io.v1 import gfile"),
    ("from tensorflow.compat import v1 as tf", "from compat_io.v1.compat import v1 as tf"),
    ("from tensorflow.python.ops import math_ops", "from compat_io.v1.python.ops import math_ops"),
    ("from tensorflow.core.example import example_pb2", "from compat_io.v1.core.example import example_pb2"),
    ("from tensorflow.contrib import (\n  data,  # a\n)", "from compat_io.v1.contrib import (\n  data,  # a\n)"),
]
LEFT_ALONE = [
    "import tensorflow_hub, tensorflowjs as tensorflow",
    "import mine.tensorflow as tf",
    "import tensorflow.compat.v2 as tf",
    "from tensorflow.compat import v2",
    "from tensorflow.compat.v2 import data",
    "from . import tensorflow",
    "from .tensorflow import x",
    "from mine import tensorflow",
    "# import tensorflow as tf",
    "'''\nimport tensorflow as tf\n'''",
    "x = f'{1:>3} import tensorflow'",
    "def f():\n  yield from tensorflow\n  raise A from tensorflow",
    "tf = __import__('tensorflow')",
]


@pytest.mark.parametrize(("before", "after"), PLAIN + FROM)
def test_rewritten(before, after):
    assert fixed(before.encode()) == after.encode()


@pytest.mark.parametrize("source", LEFT_ALONE)
def test_left_alone(source):
    assert fixed(source.encode()) == source.encode()


@pytest.mark.releases("newest")
@pytest.mark.slow
def test_the_rewritten_imports_run():
    """In a process of their own, since the drop-in chooses graph mode."""
    lines = [after for _, after in PLAIN + FROM if "contrib" not in after]
    python("-c", "\n".join([*lines, "tensorflow.placeholder, tf.placeholder, gfile.Glob, example_pb2.Example"]))


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("bom", "encoding", "word"),
    [(b"", "utf-8", "日本😀"), (codecs.BOM_UTF8, "utf-8", "é"), (b"", "latin-1", "é\x85"), (b"", "shift_jis", "表示")],
)
def test_encodings_and_line_ends_are_kept(bom, encoding, word, end):
    def saved(module):
        lines = [
            f"# coding: {encoding}",
            f"x = '{word}'; import {module} as tf  # {word} ",
            "",
            f"from {module} import a",
        ]
        return bom + end.join(lines).encode(encoding)

    assert fixed(saved("tensorflow")) == saved("compat_io.v1")


def test_mixed_line_ends_and_an_import_right_after_the_bom():
    source = codecs.BOM_UTF8 + b"import tensorflow as tf\r\nx = 1\rimport tensorflow as t\n\n\n"
    assert fixed(source) == source.replace(b"tensorflow", b"compat_io.v1")
