"""What importing the drop-in does to the process. Each case needs a process of its own."""

import pytest

from tests.support import RELEASE, python

pytestmark = [pytest.mark.once, pytest.mark.slow]

START = """
import sys, compat_io as cio
def state():
    import tensorflow
    print(cio.mode(), type(tensorflow.TensorShape([1])[0]).__name__)
"""


def run(code, **env):
    done = python("-c", START + code, env=env)
    return done.stdout.splitlines(), [line for line in done.stderr.splitlines() if "compat_io" in line]


def test_it_starts_in_graph_mode_and_a_later_choice_wins_until_it_is_too_late():
    printed, logged = run("""
import compat_io.v1 as tf
state()
print([name for name in sys.modules if name in ("tensorflow._tf1", "compat_io.v1._mends.datasets")])
try:
    tf.enable_eager_execution()
except cio.UnsupportedError as error:
    sys.exit(print(error))
tf.disable_v2_behavior()
state()
print(tf.constant(3).numpy())
try:
    cio.set_mode("graph")
except RuntimeError as error:
    print("too late" in str(error))
""")
    assert printed[:2] == ["graph Dimension", "[]"]
    if RELEASE < (1, 12):
        assert "eager mode needs TensorFlow 1.12" in printed[2]
        return
    assert printed[2:] == ["eager int" if RELEASE >= (2, 0) else "eager Dimension", "3", "True"]
    assert ["starting in graph mode" in line and "set_mode" in line for line in logged[:-1]] == [True] * (
        RELEASE >= (2, 0)
    )
    assert "staying in eager mode" in logged[-1]


@pytest.mark.releases("newest")
@pytest.mark.parametrize(
    ("before", "env", "expected"),
    [
        ("cio.set_mode('eager')", {}, "eager int"),
        ("", {"COMPAT_IO_MODE": "eager"}, "eager int"),
        ("", {"COMPAT_IO_MODE": "graph"}, "graph Dimension"),
    ],
)
def test_an_earlier_choice_wins_and_nothing_is_logged(before, env, expected):
    assert run(before + "\nimport compat_io.v1\nstate()", **env) == ([expected], [])


@pytest.mark.releases("2.0", "newest")
def test_a_running_eager_program_stays_as_it_is_and_tensorflow_is_not_patched():
    printed, logged = run("""
import tensorflow
kept = tensorflow.constant([1, 2])
homes = [tensorflow.compat.v1, tensorflow.compat.v1.image, tensorflow.compat.v1.data.Dataset]
def snapshot():
    return [getattr(home, name, None) for home in homes for name in ("placeholder", "contrib", "central_crop", "map")]
before = snapshot()
import compat_io.v1 as tf, compat_io.v1.contrib.data
sizes = tf.data.Dataset.from_tensors(kept).map(lambda x: x.shape[0].value)
print(list(cio.iterate(sizes)) == [2], tf.image.central_crop.__name__)
state()
print((kept == 2).numpy().tolist(), snapshot() == before)
""")
    assert printed == ["True central_crop", "eager int", "[False, True] True"]
    assert len(logged) == 1 and "staying in eager mode" in logged[0]
