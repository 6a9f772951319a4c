"""1.15's own Python: when it is loaded, who gets it, and the advice when it has not been fetched."""

import importlib.util
import inspect
import json
import os
import subprocess
import sys

import numpy as np
import pytest

from compat_io.errors import UnsupportedError
from tests.processes import python
from tests.scripts.helpers import OLD_PYTHON, needs_tf115, write

pytestmark = pytest.mark.once
on_newest = pytest.mark.releases("newest")


def run(folder, source, *options, env=None):
    return python("-m", "compat_io", "run", *options, write(folder, source), cwd=folder, env=env).stdout.splitlines()


@pytest.mark.slow
@on_newest
def test_without_setup_the_input_side_works_and_a_model_name_gives_the_command(tmp_path):
    source = """
        import tensorflow as tf
        import tensorflow.contrib.slim as slim
        from tensorflow.keras.layers import Dense

        rows = tf.contrib.data.Dataset.range(tf.contrib.training.HParams(size=3).size).batch(3)
        print(tf.Session().run(rows.make_one_shot_iterator().get_next()), tf.estimator.ModeKeys.EVAL)
        uses = "slim.conv2d tf.estimator.Estimator tf.nn.rnn_cell.GRUCell tf.layers.dense Dense(1) __import__('keras')"
        for use in uses.split():
            try:
                eval(use)
            except (AttributeError, ImportError) as error:
                print(str(error).rpartition(": ")[2])
        """
    home = tmp_path / "store"
    assert run(tmp_path, source, env={"COMPAT_IO_HOME": str(home)}) == ["[0 1 2] eval", *["compat-io setup"] * 6]
    assert not home.exists()


@on_newest
@pytest.mark.parametrize(
    ("source", "is_needed"),
    [
        ("import tensorflow as tf; tf.contrib.crf.crf_decode", True),
        ("import tensorflow as tf; tf.contrib.tpu.TPUEstimator", True),
        ("import keras", True),
        ("import tensorflow as tf; tf.contrib.training.HParams, tf.estimator.ModeKeys.TRAIN", False),
    ],
)
def test_scans_next_step_is_setup_only_while_that_is_needed(tmp_path, source, is_needed):
    scan = "import sys, compat_io.cli; compat_io.cli.main(); assert 'tensorflow' not in sys.modules"
    before, after = (
        json.loads(python("-c", scan, "scan", "--json", write(tmp_path, source), env=env).stdout)["next_step"]
        for env in ({"COMPAT_IO_HOME": str(tmp_path)}, {})
    )
    assert ("`compat-io setup`" in before) == is_needed and "`compat-io setup`" not in after and before.endswith(after)


@pytest.mark.slow
@pytest.mark.releases("2.8", "2.15", "newest")
@pytest.mark.also_on("2.8", "2.15")
def test_it_is_loaded_only_if_used_and_leaves_tensorflows_modules_as_they_are(tmp_path):
    source = """
        import sys, types
        import tensorflow as tf
        from compat_io.legacy_names import INDEX, needs_setup

        def names():
            modules = {name: each for name, each in list(sys.modules.items()) if name.startswith("tensorflow.python")}
            return {(name, key): value for name, each in modules.items() for key, value in vars(each).items()}

        slim = tf.contrib.slim
        tf.data.Dataset.range(3).make_one_shot_iterator().get_next(), tf.estimator.ModeKeys.TRAIN, tf.keras, tf.layers
        print([name for name in sys.modules if "._tf1" in name or "original.loader" in name])
        before = names()
        families = [name[:-2] for name in INDEX if name.endswith("*") and needs_setup("tf." + name[:-2])]
        [dir(eval("tf." + name)) for name in families]
        print(len([name for name in sys.modules if "._tf1" in name]) > 700)
        after, homes = names(), {name for name, _ in before}
        changed = [key for key in {*before, *after} if key[0] in homes and before.get(key) is not after.get(key)]
        kinds = (types.FunctionType, type)
        print([key for key in changed if key not in after or isinstance(before.get(key, after[key]), kinds)])
        """
    assert run(tmp_path, source) == ["[]", "True", "[]"]


@pytest.mark.slow
@pytest.mark.releases("2.15", "newest")
@pytest.mark.also_on("2.15")
@pytest.mark.skipif(not importlib.util.find_spec("tf_slim"), reason="needs tf-slim")
def test_a_programs_own_import_of_tf_slim_and_of_the_estimators_works_under_run(tmp_path):
    source = """
        import tf_slim
        from tensorflow_estimator.python.estimator.estimator import Estimator
        import tensorflow as tf

        normal = tf_slim.batch_norm(tf.constant([[1.0], [3.0]]), epsilon=0.0, scale=True)
        with tf.Session() as session:
            session.run(tf.global_variables_initializer())
            print(session.run(normal).round(3).tolist(), Estimator is tf.estimator.Estimator)
        """
    assert run(tmp_path, source) == ["[[-1.0], [1.0]] True"]


@pytest.mark.slow
@on_newest
@pytest.mark.parametrize(("mode", "version"), [("graph", "2.2"), ("eager", "3.")])
def test_only_legacy_code_in_graph_mode_gets_the_old_keras(tmp_path, mode, version):
    write(tmp_path, "from keras import __version__", "site-packages/library.py")
    source = """
        import keras, library, tensorflow as tf
        from tensorflow.python.keras.layers import Dense
        print(keras.__version__, library.__version__, tf.keras.__version__, Dense is tf.keras.layers.Dense, sep="\\n")
        """
    paths = os.pathsep.join([str(tmp_path / "site-packages"), os.environ.get("PYTHONPATH", "")])
    own, installed, *rest = run(tmp_path, source, "--mode", mode, env={"PYTHONPATH": paths})
    assert own.startswith(version) and installed.startswith("3.") and rest == ["2.2.4-tf", "True"]


@on_newest
def test_a_project_keeps_its_own_package_named_keras(tmp_path):
    write(tmp_path, "MINE = 4", "keras/__init__.py")
    assert run(tmp_path, "import keras; print(keras.MINE)") == ["4"]


@pytest.mark.slow
@on_newest
@needs_tf115
def test_versions_pickles_and_mocks_that_name_tensorflow_reach_the_drop_in(tmp_path):
    saving = """
        import pickle, tensorflow as tf
        state = tf.nn.rnn_cell.LSTMStateTuple(1, 2)
        with open("old.pkl", "wb") as file:
            pickle.dump([tf.contrib.training.HParams(layers=3), state, tf.keras.regularizers.l2(0.5), tf.int32], file)
        """
    subprocess.run([OLD_PYTHON, "-E", str(write(tmp_path, saving))], cwd=str(tmp_path), check=True, timeout=300)
    source = """
        import pickle
        from unittest import mock
        import tensorflow as tf

        print(tf.__version__, tf.VERSION, tf.version.VERSION)
        with open("old.pkl", "rb") as file:
            settings, state, penalty, dtype = pickle.loads(pickle.dumps(pickle.load(file)))
        print(settings.parse("layers=4").values(), type(state) is tf.contrib.rnn.LSTMStateTuple, dtype is tf.int32)
        print(type(penalty) is tf.keras.regularizers.L1L2, penalty.l2)
        for name in ("Session", "contrib.slim.conv2d", "keras.layers.Dense"):
            real = eval("tf." + name)
            with mock.patch("tensorflow." + name) as patched:
                print(eval("tf." + name) is patched, end=" ")
            print(eval("tf." + name) is real)
        """
    assert run(tmp_path, source) == ["1.15.5 1.15.5 1.15.5", "{'layers': 4} True True", "True 0.5", *["True True"] * 3]


@pytest.mark.slow
@on_newest
def test_what_one_process_pickles_another_loads_before_it_has_used_keras(tmp_path):
    saving = """
        import pickle, tensorflow as tf
        words = tf.keras.preprocessing.text.Tokenizer()
        words.fit_on_texts(["b a b"])
        pickle.dump(words, open("words.pkl", "wb"))
        """
    run(tmp_path, saving)
    loading = "import pickle; print(pickle.load(open('words.pkl', 'rb')).texts_to_sequences(['a b']))"
    assert run(tmp_path, loading) == ["[[2, 1]]"]
    assert python("-c", "import compat_io.v1; " + loading, cwd=tmp_path).stdout == "[[2, 1]]\n"


@pytest.mark.slow
@on_newest
def test_standalone_keras_loads_a_model_with_layers_that_have_no_weights(tmp_path):
    source = """
        import keras, numpy
        dense = keras.layers.Dense(1, kernel_initializer="ones", input_dim=2)
        keras.Sequential([dense, keras.layers.Activation("relu"), keras.layers.Lambda(lambda x: x * 2)]).save("a.h5")
        print(keras.models.load_model("a.h5").predict(numpy.array([[1, 2], [1, -2]])).tolist())
        """
    assert run(tmp_path, source) == ["[[6.0], [0.0]]"]


@pytest.mark.releases("1.15", "2.8", "2.15", "newest")
def test_tensorflows_objects_have_what_old_code_asks_of_them(tf):
    weight = tf.Variable(2.0, use_resource=True)
    copy = tf.Variable(weight.initialized_value() * 3)
    with tf.Session() as session:
        session.run(copy.initializer)
        assert session.run(copy.op._outputs[0]) == 6
    assert tf.distribute.get_strategy().experimental_run_v2(lambda: 5) == 5


@on_newest
def test_learn_feeds_labels_that_it_has_to_convert(tf):
    feeding = tf.contrib.learn.python.learn.learn_io.data_feeder
    feeder = feeding.DataFeeder(np.ones((2, 1)), feeding.check_array([3, 4], np.float32), None, 2, shuffle=False)
    _, labels = feeder.input_builder()
    assert feeder.get_feed_dict_fn()()[labels.name].tolist() == [3, 4]


@pytest.mark.slow
@on_newest
def test_tensorflow_lite_converts_a_file_of_the_old_keras(tmp_path):
    source = """
        import numpy, tensorflow as tf
        from tensorflow.contrib.keras.api.keras.layers import Dense

        tf.keras.Sequential([Dense(1, kernel_initializer="ones", input_dim=2)]).save("a.h5")
        lite = tf.lite.Interpreter(model_content=tf.lite.TFLiteConverter.from_keras_model_file("a.h5").convert())
        lite.allocate_tensors()
        lite.set_tensor(lite.get_input_details()[0]["index"], numpy.float32([[1, 2]]))
        lite.invoke()
        print(lite.get_tensor(lite.get_output_details()[0]["index"]).tolist())
        """
    assert run(tmp_path, source)[-1] == "[[3.0]]"


@pytest.mark.slow
@on_newest
@pytest.mark.also_on("newest")
@pytest.mark.skipif(not importlib.util.find_spec("sklearn"), reason="needs scikit-learn")
def test_scikit_learn_takes_the_wrappers(tmp_path):
    source = """
        import keras.wrappers.scikit_learn, numpy, tensorflow as tf
        from sklearn.model_selection import cross_val_score

        for each in (keras, tf.keras):
            def build():
                model = each.Sequential([each.layers.Dense(1, activation="sigmoid", input_dim=1)])
                model.set_weights([numpy.ones((1, 1)), numpy.zeros(1)])
                model.compile(each.optimizers.SGD(0.0), "binary_crossentropy")
                return model

            wrapper = each.wrappers.scikit_learn.KerasRegressor(build, verbose=0)
            print(cross_val_score(wrapper, numpy.zeros((4, 1)), numpy.array([0, 0, 1, 1]), cv=2).round(3).tolist())
        """
    assert run(tmp_path, source) == ["[-0.693, -0.693]"] * 2


@on_newest
def test_a_private_module_of_keras_that_115_had_dropped_is_found_under_its_public_name(tf):
    from compat_io.v1.python.keras.applications.resnet50 import ResNet50

    assert inspect.unwrap(ResNet50) is inspect.unwrap(tf.keras.applications.ResNet50)


@on_newest
def test_what_cannot_work_says_why(tf, tmp_path):
    keras = tf.keras
    (tmp_path / "saved_model.pb").write_bytes(b"\x08\x01")
    with pytest.raises(UnsupportedError, match="load_v2"):
        keras.models.load_model(str(tmp_path))
    mixed = keras.mixed_precision.experimental.Policy("float16_with_float32_vars")
    with pytest.raises(UnsupportedError, match="Use float32"):
        keras.layers.Dense(1, dtype=mixed).build([1, 1])
    with pytest.raises(UnsupportedError, match="masked_matmul is compiled code"):
        tf.contrib.factorization.python.ops.gen_factorization_ops.masked_matmul()
    states = keras.layers.CuDNNLSTM(2)(tf.ones([1, 2, 3]))
    with tf.Session() as session, pytest.raises(tf.errors.InvalidArgumentError, match="(?s)CudnnRNN.*GPU|devices"):
        session.run([tf.global_variables_initializer(), states])


@pytest.mark.since("2.0")
def test_an_assignment_reaches_the_real_module(tf, monkeypatch):
    from compat_io.v1.python.util import deprecation

    from compat_io import _tf as installed

    real = sys.modules["tensorflow.python.util.deprecation"]
    monkeypatch.setattr(real, "_PRINT_DEPRECATION_WARNINGS", True)
    assert deprecation._PRINT_DEPRECATION_WARNINGS is True
    with real.silence():
        assert deprecation._PRINT_DEPRECATION_WARNINGS is False
    deprecation._PRINT_DEPRECATION_WARNINGS = False
    assert real._PRINT_DEPRECATION_WARNINGS is False and deprecation._PRINT_DEPRECATION_WARNINGS is False

    tf.train.mine = 4
    assert tf.train.mine == installed.v1.train.mine == 4  # 2.0 has a second copy of compat.v1
    del tf.train.mine
    assert not hasattr(tf.train, "mine") and not hasattr(sys.modules["tensorflow"].compat.v1.train, "mine")


@pytest.mark.since("2.0")
def test_a_wrapper_assigned_over_a_mended_name_does_not_call_itself(tf, monkeypatch):
    crop, fractions = tf.image.central_crop, []
    monkeypatch.setattr(tf.image, "central_crop", lambda image, part: fractions.append(part) or crop(image, part))
    assert tf.image.central_crop(tf.zeros([4, 4, 1]), 0.5).shape == (2, 2, 1) and fractions == [0.5]


@pytest.mark.since("1.15")
def test_slim_has_the_modules_that_it_let_out_on_115(tf):
    slim = tf.contrib.slim
    with slim.variable_scope.variable_scope("ball"):
        assert slim.variable_scope.get_variable_scope().name == "ball"
    assert slim.nn.relu is tf.nn.relu and slim.ops.GraphKeys is tf.GraphKeys and slim.dtypes.int32 is tf.int32
    assert slim.summary.scalar is tf.summary.scalar and slim.init_ops.zeros_initializer is tf.zeros_initializer
