"""The direct steps rest on undocumented behaviour: where they are chosen, and what takes over when they fail."""

import numpy as np
import pytest
import tensorflow as tf

import compat_io as cio
from compat_io.data._private import direct
from tests.images import made
from tests.support import RELEASE, assert_same, elements

PIXELS = np.random.RandomState(0).randint(0, 256, (5, 4, 6, 3)).astype("uint8")


@pytest.fixture
def paths(tmp_path):
    return [str(made.write(tmp_path, f"{n}.png", made.saved(each, "PNG"))) for n, each in enumerate(PIXELS)]


@pytest.fixture
def built(monkeypatch):
    """A function that gives the types of the ops in every graph and function made since the test began."""
    graphs, start = [], tf.Graph.__init__

    def noting(self, *args, **kwargs):
        start(self, *args, **kwargs)
        graphs.append(self)

    monkeypatch.setattr(tf.Graph, "__init__", noting)
    return lambda: {op.type for graph in graphs for op in graph.get_operations()}


@pytest.fixture
def expected(mode):
    return ((2, 8) if mode == "eager" else (2, 15)) <= RELEASE


@pytest.fixture
def where_direct(expected):
    if not expected:
        pytest.skip("the direct steps are not used here")


def pictures(paths, **options):
    return cio.image_dataset(paths, size=(4, 6), batch_size=3, **options)


def assert_right(dataset):
    assert_same(elements(dataset), [PIXELS[:3], PIXELS[3:]])


def logged(caplog):
    return [record.getMessage() for record in caplog.records if record.name == "compat_io"]


def test_they_are_chosen_eagerly_from_2_8_and_in_graphs_from_2_15(paths, built, expected, caplog):
    assert_right(pictures(paths))
    assert "DecodePng" in built()
    assert ("MapDefun" in built()) == expected
    assert logged(caplog) == []


@pytest.mark.usefixtures("where_direct")
class TestWhereTheyAreTheRule:
    def test_not_inside_a_dataset_function(self, paths, built):
        assert_right(tf.data.Dataset.range(1).flat_map(lambda _: pictures(paths)))
        assert "DecodePng" in built() and "MapDefun" not in built()

    def test_not_inside_from_legacy(self, paths, built):
        assert_right(cio.from_legacy(lambda: pictures(paths, native_only=True)))
        assert "DecodePng" in built() and "MapDefun" not in built()

    def test_the_one_op_alone_gives_a_sound_batch(self, paths, monkeypatch, caplog):
        real = direct.map_rows

        def without_the_second_try(*args):
            together, apart = real(*args)
            return together, apart.take(0)

        monkeypatch.setattr(direct, "map_rows", without_the_second_try)
        assert_right(pictures(paths))
        assert logged(caplog) == []

    def test_files_are_read_one_by_one_if_the_one_op_raises(self, paths, monkeypatch, caplog):
        real = tf.raw_ops.MapDefun

        def failing(arguments, **rest):
            positions, names = arguments
            return real(arguments=[positions, names + ".missing"], **rest)

        monkeypatch.setattr(tf.raw_ops, "MapDefun", failing)
        assert_right(pictures(paths))
        assert logged(caplog) == []

    @pytest.mark.parametrize(
        "kernel, on_error",
        [("MapDefun", "raise"), ("ParallelMapDatasetV2", "skip"), ("PrivateThreadPoolDataset", "raise")],
    )
    def test_the_plain_steps_take_over_if_one_cannot_be_built(self, paths, monkeypatch, caplog, kernel, on_error):
        real = getattr(tf.raw_ops, kernel)
        monkeypatch.setattr(tf.raw_ops, kernel, lambda **given: real(gone=True, **given))
        assert_right(pictures(paths, on_error=on_error))
        (line,) = logged(caplog)
        assert "slower steps" in line and "gone" in line

    def test_a_mistake_that_fails_both_ways_is_raised(self, paths, monkeypatch, caplog):
        def refuse(*args, **kwargs):
            raise ValueError("a mistake")

        monkeypatch.setattr(tf.image, "decode_png", refuse)
        with pytest.raises(ValueError, match="a mistake"):
            pictures(paths)
        assert logged(caplog) == []
