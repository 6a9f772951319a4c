import os
import re

import numpy as np
import pytest
import tensorflow as tf

import compat_io as cio
from compat_io.testing import assert_parity
from tests.support import RELEASE, ROOT, python, v1


@pytest.mark.also_on("1.4")
@pytest.mark.slow
def test_assert_parity(mode):
    if RELEASE < (1, 12):
        with pytest.raises(cio.UnsupportedError, match="eager mode needs"):
            assert_parity(tf.identity, np.zeros(2))
        return
    seen = []

    def fn(x, size, options):
        seen.append((tf.executing_eagerly(), isinstance(x, tf.Tensor), x.shape.as_list(), size, options))
        return {"sum": x + size[0], "tokens": v1.string_split(["a b"])}

    assert_parity(fn, np.arange(3), (2, 2), {"name": "a"})
    assert seen == [(eager, True, [3], (2, 2), {"name": "a"}) for eager in (False, True)]
    assert_parity(lambda x: cio.from_arrays(x, epochs=None).batch(2), np.arange(5), steps=7)
    assert_parity(lambda x: cio.evaluate(x) * 2, tf.constant([1, 2]))

    def drifts(x):
        return tf.data.Dataset.from_tensor_slices(x + [0, 0, 5 * tf.executing_eagerly()])  # noqa: RUF005

    with pytest.raises(AssertionError, match=r"(?s)drifts differs by mode.*first at step 2.*largest difference 5"):
        assert_parity(drifts, np.arange(3))
    assert_parity(drifts, np.arange(3) + 0.5, atol=5)
    with pytest.raises(AssertionError, match="name a field of integers"):
        assert_parity(drifts, np.arange(3), atol=5)
    assert_parity(drifts, np.arange(3), atol={"element": 5})
    assert_parity(drifts, np.arange(3), steps=2)

    with pytest.raises(AssertionError, match=r"in graph mode it raises AttributeError.*in eager mode it runs"):
        assert_parity(lambda x: x.numpy(), np.arange(3))
    with pytest.raises(ZeroDivisionError):
        assert_parity(lambda: 1 / 0)
    with pytest.raises(TypeError, match="holds no tensor"):
        assert_parity(lambda: None)
    with pytest.raises(AssertionError, match="neither pipeline gave a step"):
        assert_parity(lambda: tf.data.Dataset.range(0))
    with pytest.raises(AssertionError, match="every tensor is empty"):
        assert_parity(tf.data.Dataset.from_tensors, np.zeros(0))
    assert_parity(tf.identity, np.zeros(0))


@pytest.mark.since("1.12")
def test_assert_parity_is_not_deceived_by_a_cache_or_a_late_error(tmp_path):
    def cached():
        return tf.data.Dataset.from_tensors(tf.executing_eagerly()).cache(str(tmp_path / "cache"))

    def fails():
        return tf.data.Dataset.from_tensor_slices(["1", "x" if tf.executing_eagerly() else "2"]).map(
            v1.string_to_number
        )

    with pytest.raises(AssertionError, match="first at step 0"):
        assert_parity(cached)
    assert not list(tmp_path.iterdir())
    with pytest.raises(AssertionError, match="new raises 'InvalidArgumentError"):
        assert_parity(fails, steps=1)


@pytest.mark.since("2.15")
def test_assert_parity_sees_what_the_graph_optimiser_does():
    with pytest.raises(AssertionError, match=r"\[rounding\]"):
        assert_parity(lambda x: x / 255.0, np.arange(256, dtype=np.float32))


def _pytest(folder, source, mode=""):
    (folder / "test_users.py").write_text(source)
    # Installed, as under tox, the plugin must be found by its entry point alone.
    plugin = [] if "TOX_ENV_NAME" in os.environ else ["-p", "compat_io.testing"]
    return python("-m", "pytest", "-v", *plugin, cwd=folder, env={"COMPAT_IO_MODE": mode}).stdout


@pytest.mark.releases("1.4", "1.15", "newest")
@pytest.mark.slow
def test_tf_mode_runs_a_test_in_each_mode_and_leaves_the_process_as_it_was(tmp_path, mode):
    source = """
import tensorflow as tf
import compat_io as cio
eager = getattr(tf, "executing_eagerly", lambda: False)

def test_both(tf_mode):
    assert eager() == (tf_mode == "eager") == hasattr(tf.constant(1), "numpy")
    assert list(cio.iterate(tf.data.Dataset.range(3).map(lambda x: x * 2))) == [0, 2, 4]
    assert tf_mode == "eager" or tf.constant(3).eval() == 3

def test_afterwards():
    assert eager() == %r
""" % (mode == "eager")
    documented = re.search(
        r"```python\n(.*?)```", (ROOT / "docs/commands.md").read_text("utf-8").partition("## pytest helpers")[2], re.S
    )[1]
    outcomes = re.findall(r"::(\S+) (\w+)", _pytest(tmp_path, source + documented * (RELEASE >= (1, 12)), mode))
    assert [outcome for _, outcome in outcomes[3:]] == ["PASSED"] * 3 * (RELEASE >= (1, 12))
    assert outcomes[:3] == [
        ("test_both[graph]", "PASSED"),
        ("test_both[eager]", "PASSED" if RELEASE >= (1, 12) else "SKIPPED"),
        ("test_afterwards", "PASSED"),
    ]


@pytest.mark.once
@pytest.mark.releases("1.4", "newest")
def test_the_plugin_costs_a_run_that_does_not_use_it_nothing(tmp_path):
    source = """
import sys
pytest_plugins = ["compat_io.testing"]
def test_it():
    assert "compat_io.testing" in sys.modules and {"tensorflow", "numpy", "PIL"}.isdisjoint(sys.modules)
"""
    assert "1 passed" in _pytest(tmp_path, source, "graph")
    assert "pytest11 =\n    compat_io.testing = compat_io.testing\n" in (ROOT / "setup.cfg").read_text("utf-8")
