"""What one row of an image dataset holds: a picture, and perhaps the mask that belongs to it."""

from typing import Optional, Tuple

from compat_io._tf import backports, tf
from compat_io._types import Tensor
from compat_io.images import exif, pillow
from compat_io.images.load import Loader
from compat_io.images.masks import MaskLoader
from compat_io.ops import flow


def _are_alike(one: Tensor, other: Tensor) -> Tensor:
    """Whether two heights and widths have the same proportions, but for rounding the smaller to whole pixels."""
    one, other = tf.cast(one, tf.int64), tf.cast(other, tf.int64)
    crossed = one * other[::-1]
    return tf.abs(crossed[0] - crossed[1]) < tf.reduce_max(tf.maximum(one, other))


class Reader:
    def __init__(self, pictures: Loader, masks: Optional[MaskLoader]) -> None:
        self._pictures, self._masks = pictures, masks
        #: The dtype and shape of each result.
        self.results = [(pictures.options.dtype, pictures.shape)] + ([(tf.int32, masks.shape)] if masks else [])

    def attempt(self, path: Tensor, mask_path: Optional[Tensor] = None) -> Tuple[Tensor, Tuple[Tensor, ...]]:
        """Loads one row, and returns its problem (see ``options``) and its tensors. The kernels may also raise."""
        picture = self._pictures.read(path)
        pixels = self._pictures.pixels(picture)
        if self._masks is None:
            return picture.problem, (pixels,)
        # The mask waits for the picture. A decoder that raises cancels the branches that run beside it, and their
        # CancelledError, which ignore_errors lets through, could take the place of its own.
        with tf.control_dependencies([pixels]):
            mask_path = tf.identity(mask_path)
        mask = self._masks.read(mask_path)
        shape, mask_shape = picture.height_and_width(), mask.height_and_width()
        if self._masks.options.upright:
            mask = mask._replace(turn=backports.select(mask.turn > 1, mask.turn, picture.turn))
            shape, mask_shape = exif.upright_shape(shape, picture.turn), exif.upright_shape(mask_shape, mask.turn)

        def problem() -> Tensor:
            sizes = flow.text(
                "the picture is ", shape[1], "x", shape[0], " and the mask ", mask_shape[1], "x", mask_shape[0]
            )
            turned = flow.choose([(_are_alike(shape, mask_shape[::-1]), "; it may have been turned by EXIF")])
            faults = [
                (tf.not_equal(picture.problem, ""), picture.problem),
                (pillow.is_no_fault_of_the_file(mask.problem), mask.problem),
                (tf.not_equal(mask.problem, ""), flow.text("the mask: ", mask.problem)),
            ]
            return flow.choose(faults, flow.text(sizes, ", so the mask cannot lie on the picture", turned))

        fine = tf.equal(backports.join([picture.problem, mask.problem]), "") & _are_alike(shape, mask_shape)
        return flow.when(fine, lambda: tf.constant(""), problem), (pixels, self._masks.ids(mask, shape))
