"""The direct steps rest on undocumented behaviour: they work, and plain ones take over where they do not."""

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
def where_direct(mode):
    if ((2, 8) if mode == "eager" else (2, 15)) > RELEASE:
        pytest.skip("the direct steps are not used here")


def pictures(paths, **options):
    return cio.image_dataset(paths, size=(4, 6), batch_size=3, **options)


def assert_right(dataset):
    assert_same(elements(dataset), [PIXELS[:3], PIXELS[3:]])


def logged(caplog):
    return [record.getMessage() for record in caplog.records if record.name == "compat_io"]


@pytest.mark.also_on("2.8", "2.15")
@pytest.mark.slow
def test_wherever_the_dataset_is_built_no_steps_fail(paths, caplog):
    assert_right(pictures(paths))
    assert_right(tf.data.Dataset.range(1).flat_map(lambda _: pictures(paths)))
    assert_right(cio.from_legacy(lambda: pictures(paths, native_only=True)))
    assert logged(caplog) == []


@pytest.mark.usefixtures("where_direct")
class TestWhereTheyAreTheRule:
    @pytest.mark.slow
    def test_the_plain_steps_take_over_if_they_cannot_be_built(self, paths, monkeypatch, caplog):
        def gone(*args):
            raise TypeError("a kernel is gone")

        monkeypatch.setattr(direct, "map_rows", gone)
        assert_right(pictures(paths))
        (line,) = logged(caplog)
        assert "slower steps" in line and "a kernel is gone" in line

    def test_a_mistake_that_fails_both_ways_is_raised(self, paths, monkeypatch, caplog):
        def refuse(*args, **kwargs):
            raise ValueError("a mistake")

        monkeypatch.setattr(tf.image, "decode_png", refuse)
        with pytest.raises(ValueError, match="a mistake"):
            pictures(paths)
        assert logged(caplog) == []
