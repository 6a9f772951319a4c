"""What is around TensorFlow: TPUs, standalone Keras, Hub, Python 2, and branches for TensorFlow 2."""

import json

import pytest

from tests.scan.support import TF, survey, write

pytestmark = pytest.mark.no_tensorflow
RESOLVER = "tf.contrib.cluster_resolver.TPUClusterResolver(name)"


class TestTpu:
    @pytest.mark.parametrize(
        "source",
        [
            f"if flags.use_tpu: {RESOLVER}",
            f"def main(_):\n  resolver = {RESOLVER} if name else None",
            f"try: {RESOLVER}\nexcept ValueError: pass",
            "def optimizer(x): return tf.contrib.tpu.CrossShardOptimizer(x)",
            "from tensorflow.contrib.tpu.python.tpu import tpu_function",
        ],
    )
    def test_a_remark(self, scan, source):
        write("a.py", TF + source)
        status, out, _ = scan("a.py")
        assert status == 0 and "only a run on a TPU needs it (1)" in out and "does not use" not in out
        report = json.loads(scan(".", "--json")[1])
        assert (len(report["tpu_only"]), report["summary"]["not-covered"]) == (1, 0)

    @pytest.mark.parametrize(
        "source",
        [
            RESOLVER,
            f"if __name__ == '__main__': {RESOLVER}",
            f"def main(_):\n  with scope: {RESOLVER}",
            "if use_tpu: tf.contrib.tpu.Misspelt()",
            "if use_tpu: tf.contrib.ffmpeg.decode_audio(1)",
        ],
    )
    def test_a_blocker(self, scan, source):
        write("a.py", TF + source)
        assert scan("a.py")[0] == 1


class TestStandaloneKeras:
    @pytest.mark.parametrize(
        "source",
        [
            "import keras",
            "from keras.layers import Dense, Input, merge",
            "from keras.layers.core import *",
            "import keras.backend as K\nK.get_session().run(K.tf.zeros(1))",
            "from keras_applications import vgg16",
            "import keras\nif keras.__version__ < '2': keras.layers.Merge",
            "import keras.backend as K\nK.symbolic = same\nK.symbolic(f)",
        ],
    )
    def test_needs_run_and_setup(self, scan, source):
        found = survey(source)
        assert len(found.needs_run) == 1 and found.needs_setup
        status, out, _ = scan("a.py")
        assert status == 0 and "Standalone Keras needs `compat-io run`" in out
        assert "does not use" not in out and "removed names" not in out

    @pytest.mark.parametrize(
        ("source", "name", "later"),
        [
            ("from keras.layers import Dense, Merge", "keras.layers.Merge", False),
            ("import keras\nkeras.ops.add(1, 2)", "keras.ops.add", False),
            ("from keras import metrics\nmetrics.AUC()", "keras.metrics.AUC", True),
        ],
    )
    def test_a_name_that_it_lacks(self, source, name, later):
        (use,) = survey(source).uses
        assert (use.name, use.status, "setup --keras 2.3.1" in use.use) == (name, "not-covered", later)

    @pytest.mark.parametrize("source", ["from tensorflow import keras\nkeras.Model", "import keras\nkeras.mine"])
    def test_tensorflows_and_the_projects_own_are_left_alone(self, source):
        write("keras/__init__.py", "")
        found = survey(source)
        assert not found.needs_run and not found.counts()["not-covered"]


class TestHub:
    @pytest.mark.parametrize(("module", "expected"), [("keras_layer", 1), ("native_module", 0)])
    def test_its_old_api_needs_an_old_release(self, scan, monkeypatch, module, expected):
        write("site/tensorflow_hub/__init__.py", "raise SystemExit")
        write(f"site/tensorflow_hub/{module}.py", "")
        monkeypatch.syspath_prepend("site")
        write("a.py", "import tensorflow_hub as hub\nhub.Module(path)")
        status, out, _ = scan("a.py")
        assert status == expected and "run --package tensorflow_hub" in out and "does not use" not in out
        assert ("tensorflow-hub==0.15.0" in out) == bool(expected)

    def test_its_new_api_is_left_alone(self):
        found = survey("import tensorflow_hub as hub\nhub.load(path), hub.KerasLayer(path)")
        assert found.uses == found.needs_run == []


class TestPython2:
    @pytest.mark.parametrize(
        "source",
        [
            "print 'a'",
            "if x: print x",
            "exec code",
            "try: pass\nexcept IOError, error: pass",
            "raise ValueError, 'a'",
            "f = lambda (a, b): a",
            "os.mkdir(path, 0755)",
            "x = 10L",
            "x = ur'a'",
        ],
    )
    def test_its_owner_is_told_the_tool(self, scan, source):
        write("a.py", source + "\n")
        assert "`python -m fissix -w FILE`" in scan("a.py")[1].splitlines()[-1]

    @pytest.mark.parametrize("source", ["print('a'", "def f(:", "x = 1 +", "if x:\npass"])
    def test_another_mistake_gets_no_such_advice(self, scan, source):
        write("a.py", source + "\n")
        status, out, _ = scan("a.py")
        assert status == 1 and "Python 2" not in out


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("if tf.__version__ < '2': tf.set_random_seed(1)\nelse: tf.random.set_seed(1)", 0),
        ("major = int(tf.__version__[0])\nnew = major > 1\nif new: tf.random.set_seed(1)", 0),
        ("from config import IS_TF2\nif IS_TF2: tf.random.set_seed(1)", 0),
        ("def seed():\n  if tf.VERSION < '2': return\n  tf.random.set_seed(1)", 0),
        ("def seed():\n  tf.random.set_seed(1)\n  if tf.VERSION < '2': return", 1),
        ("net = build(version=2)\nif net: tf.random.set_seed(1)", 1),
    ],
)
def test_a_branch_for_tensorflow_2(scan, source, expected):
    write("a.py", TF + source)
    assert scan("a.py")[0] == expected
