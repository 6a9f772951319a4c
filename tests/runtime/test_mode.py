import pytest
import tensorflow as tf

import compat_io as cio
from tests.support import RELEASE, python


def test_graph_mode_is_a_graph_and_a_session_for_one_block(mode):
    with cio.graph_mode() as session:
        total = tf.constant(2) + 3
        assert cio.mode() == "graph" and total.graph is session.graph
        assert session.run(total) == 5
    assert cio.mode() == mode
    with pytest.raises(RuntimeError, match="closed"):
        session.run(total)


def test_a_map_function_runs_under_a_graph():
    seen = []
    tf.data.Dataset.range(1).map(lambda x: seen.append(cio.mode()) or x)
    assert set(seen) == {"graph"}


def test_switching_late_is_an_error_and_choosing_the_same_mode_is_not(mode):
    cio.evaluate(tf.constant(1) + 1)
    with pytest.raises(RuntimeError, match="too late|needs TensorFlow 1.12"):
        cio.set_mode("eager" if mode == "graph" else "graph")
    with pytest.raises(ValueError, match="'graph' or 'eager'"):
        cio.set_mode("lazy")
    assert cio.mode() == mode


@pytest.mark.once
@pytest.mark.releases("1.4", "1.12", "1.15", "2.0", "newest")
@pytest.mark.slow
@pytest.mark.also_on("1.4", "1.12", "2.0")
def test_importing_changes_nothing_and_set_mode_switches():
    other = "eager" if RELEASE < (2, 0) else "graph"
    done = python(
        "-c",
        f"""
import sys
import compat_io as cio
assert not {{"tensorflow", "numpy"}} & set(sys.modules)
import tensorflow as tf
print("imported", file=sys.stderr, flush=True)
modules = [tf, tf.image, tf.data, tf.data.Dataset]
before = [dict(vars(module)) for module in modules]
for name in cio.__all__:
    getattr(cio, name)
assert all(vars(module)[name] is value for module, old in zip(modules, before) for name, value in old.items())
print("loaded", file=sys.stderr, flush=True)
print(cio.mode())
try:
    cio.set_mode({other!r})
    print(cio.mode(), hasattr(tf.constant(1), "_numpy"))
except cio.UnsupportedError as error:
    print(error)
""",
    )
    assert "imported\nloaded\n" in done.stderr
    refused = f"graph\neager mode needs TensorFlow 1.12 or later; found {tf.__version__}\n"
    switched = "graph\neager True\n" if other == "eager" else "eager\ngraph False\n"
    assert done.stdout == (refused if RELEASE < (1, 12) else switched)


@pytest.mark.once
@pytest.mark.releases("1.15", "newest")
@pytest.mark.parametrize("imports", ["compat_io, tensorflow as tf", "tensorflow as tf, compat_io"])
@pytest.mark.slow
def test_the_variable_works_in_either_order_of_imports(imports):
    other = "eager" if RELEASE < (2, 0) else "graph"
    done = python("-c", f"import {imports}; print(tf.executing_eagerly())", env={"COMPAT_IO_MODE": other})
    assert done.stdout.strip() == str(other == "eager")


@pytest.mark.once
def test_a_missing_tensorflow_is_one_line():
    done = python("-c", "import sys; sys.modules['tensorflow'] = None; import compat_io; compat_io.mode", check=False)
    assert done.stderr.splitlines()[-1].endswith("found none: pip install tensorflow")


def test_the_public_names():
    assert all(getattr(cio, name).__doc__ for name in cio.__all__)
    assert set(cio.__all__) <= set(dir(cio))
