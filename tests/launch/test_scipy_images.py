"""Our `scipy.misc`, against real SciPy 1.2 and the goldens that it made."""

import io
import json

import numpy as np
import pytest

from compat_io.revived import images
from tests.launch import scipy_cases

pytestmark = pytest.mark.no_tensorflow
GOLDENS = json.loads(scipy_cases.GOLDENS.read_text())


def test_every_numpy_and_pillow_gives_the_goldens():
    assert scipy_cases.digests(scipy_cases.outcomes(images)) == GOLDENS


@pytest.mark.releases("1.15")
@pytest.mark.also_on("1.15")
@pytest.mark.slow
def test_real_scipy_gives_the_goldens_and_each_of_our_results():
    import scipy.misc

    assert scipy.__version__.startswith("1.2.") and scipy.misc.imresize is not images.imresize
    real, ours = scipy_cases.outcomes(scipy.misc), scipy_cases.outcomes(images)
    assert [(group, at) for group in real for at, each in enumerate(real[group]) if each != ours[group][at]] == []
    assert scipy_cases.digests(real) == GOLDENS
    assert sum(len(each) > 1 for group in real.values() for each in group) > 2000  # results, and not errors


def test_a_float_image_is_stretched_and_bytes_are_not():
    assert images.imresize(np.array([[0.2, 0.3, 0.6]]), 100).tolist() == [[0, 64, 255]]
    assert images.imresize(np.uint8([[2, 3, 6]]), 100).tolist() == [[2, 3, 6]]


def test_by_path_and_the_array_can_be_written_to(tmp_path):
    pixels = scipy_cases.array("uint8", (5, 6, 3))
    images.imsave(tmp_path / "a.png", pixels)
    read = images.ndimage_imread(fname=str(tmp_path / "a.png"))
    assert read.flags.writeable and np.array_equal(read, pixels)


def test_a_file_that_is_cut_short_is_an_error():
    with pytest.raises(OSError, match="truncated"):
        images.imread(io.BytesIO(scipy_cases.file("RGB")[:120]))
