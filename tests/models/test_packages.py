"""The model packages: when they are imported, what is added for them, and the advice when one is missing."""

import json
import sys

import pytest

from compat_io import _packages
from tests.matrix import RELEASE, dotted
from tests.processes import python

pytestmark = pytest.mark.once
#: Hides the three packages, as if they were not installed.
WITHOUT = "import sys; sys.modules.update(dict.fromkeys(['tf_slim', 'tf_keras', 'tensorflow_estimator']))\n"
KERAS = f'"tf-keras=={dotted(RELEASE)}.*"'
INSTALL = "python -m pip install --no-deps"


@pytest.mark.parametrize(
    ("release", "pins"),
    [
        ((1, 15), []),
        ((2, 8), ["tf-slim==1.1.0", "tensorflow-estimator==2.8.*"]),
        ((2, 16), ["tf-slim==1.1.0", "tf-keras==2.16.*", "tensorflow-estimator==2.15.0"]),
    ],
)
@pytest.mark.no_tensorflow
def test_each_release_gets_packages_made_for_it(release, pins):
    assert [pin for _, pin in _packages.requirements(["tf_slim", "tensorflow_estimator"], release)] == pins


@pytest.mark.slow
@pytest.mark.releases("newest")
def test_a_missing_package_is_an_error_at_its_first_use_that_gives_the_command():
    code = """
import compat_io.v1 as tf
import compat_io.v1.contrib.slim as slim
print(tf.estimator.ModeKeys.EVAL)
for use in ("slim.conv2d", "tf.estimator.Estimator", "tf.contrib.rnn.GRUCell"):
    try:
        eval(use)
    except AttributeError as error:
        print(str(error).partition(": ")[2])
"""
    assert python("-c", WITHOUT + code).stdout.splitlines() == [
        "eval",
        f'{INSTALL} "tf-slim==1.1.0" {KERAS}',
        f'{INSTALL} {KERAS} "tensorflow-estimator==2.15.0"',
        f"{INSTALL} {KERAS}",
    ]


@pytest.mark.releases("newest")
def test_scans_next_step_is_the_command_only_while_something_is_missing(tmp_path):
    (tmp_path / "train.py").write_text("import tensorflow as tf\ntf.contrib.slim.conv2d\ntf.estimator.Estimator\n")
    scan = "import sys, compat_io.cli; compat_io.cli.main(); assert 'tensorflow' not in sys.modules"
    missing, installed = (
        json.loads(python("-c", code, "scan", "--json", tmp_path).stdout)["next_step"]
        for code in (WITHOUT + scan, scan)
    )
    assert f'`{INSTALL} "tf-slim==1.1.0" {KERAS} "tensorflow-estimator==2.15.0"`' in missing
    assert "pip install" not in installed and missing.endswith(installed)


@pytest.mark.slow
@pytest.mark.releases("newest")
def test_under_run_a_package_is_imported_only_if_used_and_nothing_of_tensorflows_is_replaced(tmp_path):
    (tmp_path / "train.py").write_text(
        """
import sys
import tensorflow as tf

slim = tf.contrib.slim
tf.data.Dataset.range(3).make_one_shot_iterator().get_next(), tf.estimator.ModeKeys.TRAIN, tf.contrib.layers
assert not {"tf_slim", "tf_keras", "tensorflow_estimator"} & set(sys.modules)
before = [(each, dict(vars(each))) for name, each in list(sys.modules.items()) if name.startswith("tensorflow.python")]

import compat_io._model_packages._private as packages
packages.prepare_slim(), packages.prepare_estimator()
replaced = [(each, key) for each, names in before for key in names if vars(each)[key] is not names[key]]
assert len(before) > 500 and not replaced, replaced
"""
    )
    python("-m", "compat_io", "run", tmp_path / "train.py")


@pytest.mark.slow
@pytest.mark.releases("2.15", "newest")
@pytest.mark.also_on("2.15")
def test_a_programs_own_import_of_the_packages_works_under_run(tmp_path):
    (tmp_path / "train.py").write_text(
        """
import tf_slim
from tensorflow_estimator.python.estimator.estimator import Estimator
import tensorflow as tf

normal = tf_slim.batch_norm(tf.constant([[1.0], [3.0]]), epsilon=0.0, scale=True)
with tf.Session() as session:
    session.run(tf.global_variables_initializer())
    print(session.run(normal).round(3).tolist(), Estimator is tf.estimator.Estimator)
"""
    )
    assert python("-m", "compat_io", "run", tmp_path / "train.py").stdout == "[[-1.0], [1.0]] True\n"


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
