"""Segmentation masks: files whose pixels are class ids, or colours that stand for them."""

from typing import Any, Optional, Tuple, Union

import numpy as np

from compat_io._tf import backports, devices, internals, tf
from compat_io._types import ArrayLike, PathLike, Tensor, TensorLike
from compat_io.images import catching, decode, exif, resize
from compat_io.images.fitting import Kernel
from compat_io.images.load import Resizer, contents_of
from compat_io.images.options import MAX_PIXELS, Decoded, Options, Stored, found
from compat_io.ops import arguments, flow

_COLOURED = (
    "it is a colour (RGB) image, not a mask of class ids; "
    "pass colors= to load_mask or image_dataset, or save the ids as a palette or gray PNG"
)
_ONLY_ALPHA = "it has one colour, and its shapes are in the alpha channel; save that channel as a gray PNG"
_NO_COLOURS = "its 16-bit values are not colours from 0 to 255; if they are class ids, leave out colors"
#: Red, green and blue as one number.
_PLACES = [65536, 256, 1]


def _packed(call: str, colors: ArrayLike) -> Tuple[int, ...]:
    table = np.array(colors, object)
    fits = table.ndim == 2 and table.shape[1] == 3 and all(level in range(256) for level in table.flat)
    if not fits or not len(table):
        raise ValueError(f"{call}: colors must list (red, green, blue), from 0 to 255, for each class; got {colors!r}")
    packed = tuple(map(int, table.astype(int).dot(_PLACES)))
    for at, colour in enumerate(packed):
        if packed.index(colour) < at:
            raise ValueError(
                f"{call}: colors gives {table[at].tolist()} to class {packed.index(colour)} and class {at}"
            )
    return packed


def _without_alpha(stored: Stored) -> Tuple[Tensor, Tensor]:
    """Returns the int32 red, green and blue of an RGB or RGBA mask, and its problem, such as shapes only in alpha."""
    samples = flow.when(stored.is_wide(), lambda: stored.wide, lambda: tf.cast(stored.narrow, tf.int32))
    varies = tf.reduce_any(tf.not_equal(samples, samples[:1, :1]), [0, 1])
    only_alpha = tf.reduce_any(varies[3:]) & ~tf.reduce_any(varies[:3])
    return samples[..., :3], flow.choose([(only_alpha, _ONLY_ALPHA)], stored.problem)


def _by_colour(stored: Stored, colours: Tuple[int, ...]) -> Stored:
    rgb, fault = _without_alpha(stored)
    rgb, fault = flow.when(
        stored.is_wide(),
        lambda: (rgb // 257, flow.choose([(tf.reduce_any(rgb % 257 > 0), _NO_COLOURS)], fault)),
        lambda: (rgb, fault),
    )
    red, green, blue = tf.unstack(rgb, 3, axis=2)
    seen, which = tf.unique(tf.reshape(red * _PLACES[0] + green * _PLACES[1] + blue, [-1]))
    matches = tf.cast(tf.equal(tf.expand_dims(seen, 1), colours), tf.int32)
    ids = tf.reduce_sum(matches * tf.range(1, len(colours) + 1), 1) - 1

    def unlisted() -> Tensor:
        levels = flow.keep(seen, ids < 0)[0] // _PLACES % 256
        colour = backports.reduce_join(tf.as_string(levels), 0, separator=", ")
        return flow.text("it has the colour (", colour, "), which is not in colors")

    problem = flow.when(tf.reduce_any(ids < 0) & tf.equal(fault, ""), unlisted, lambda: fault)
    return found(tf.expand_dims(tf.reshape(tf.gather(ids, which), tf.shape(red)), 2), stored.turn, problem)


def _as_gray(stored: Stored) -> Stored:
    """Reduces an RGB or RGBA mask to one channel, and reports a problem unless red, green and blue are equal."""

    def first_channel() -> Stored:
        rgb, problem = _without_alpha(stored)
        coloured = tf.reduce_any(tf.not_equal(rgb, rgb[..., :1]))
        return found(rgb[..., :1], stored.turn, flow.choose([(coloured, _COLOURED)], problem))

    return flow.when(tf.shape(stored.narrow)[2] + tf.shape(stored.wide)[2] > 1, first_channel, lambda: stored)


def _by_whole_rows(nearest: Kernel) -> Kernel:
    """Speeds up ``nearest`` threefold for one image of one channel: it copies whole rows, not pixel by pixel.

    ``nearest`` still chooses which rows and columns to take, so the result is the same.
    """

    def by_rows(batch: Tensor, size: Tensor) -> Tensor:
        plane = backports.squeeze(batch, [0, 3])
        for old, new in zip(tf.unstack(tf.shape(plane), 2), tf.unstack(size, 2)):
            chosen = nearest(tf.reshape(tf.range(old), [1, -1, 1, 1]), tf.stack([new, 1]))
            plane = tf.transpose(tf.gather(plane, tf.reshape(chosen, [-1])), [1, 0])
        return plane[None, :, :, None]

    return by_rows


class MaskLoader:
    """Checks ``load_mask``'s options once, and then reads, decodes and resizes masks with them."""

    def __init__(
        self,
        call: str,
        size: TensorLike,
        colors: ArrayLike = None,
        *,
        like: str = "tf1",
        align_corners: bool = False,
        fit: str = "stretch",
        **decoding: Any,
    ) -> None:
        nearest = resize.kernel_for(call, "nearest", like, align_corners, antialias=False)
        self._resized = Resizer(call, size, fit, _by_whole_rows(nearest))
        self._colours = None if colors is None else _packed(call, colors)
        self.options = Options(lossless=True, **decoding).checked(call)
        self.shape = [*self._resized.shape, 1]
        self.key = self._resized.key("mask", self._colours, like, bool(align_corners), self.options)

    def decode(self, contents: Tensor) -> Stored:
        if self._colours:
            whole = self.options._replace(channels=4, dtype=tf.float32)  # with alpha, and all its bits
            return _by_colour(decode.read_image(contents, whole), self._colours)
        return _as_gray(decode.read_mask(contents, self.options))

    def read(self, path: Tensor) -> Stored:
        return self.decode(contents_of(path, self.options))

    def ids(self, stored: Stored, picture_size: Optional[Tensor] = None) -> Tensor:
        """Turns what ``read`` gave into int32 ids of ``self.shape``, cropped or padded for ``picture_size``."""

        def finish(ids: Tensor) -> Tensor:
            ids = exif.upright(ids, stored.turn) if self.options.upright else ids
            return tf.cast(self._resized(tf.reshape(ids, [tf.shape(ids)[0], -1, 1]), picture_size), tf.int32)

        is_wide = bool(self._colours) or stored.is_wide()
        ids = flow.when(is_wide, lambda: finish(stored.wide), lambda: finish(stored.narrow))
        ids.set_shape(self.shape)
        return ids


@internals.no_autograph
def decode_mask(contents: TensorLike, *, native_only: bool = False, max_pixels: int = MAX_PIXELS) -> Tensor:
    """Decodes the bytes of a segmentation mask to int32 class ids of shape (H, W, 1).

    The ids are the values as stored: palette indices, or gray values of any depth. A JPEG, or another lossy file, is
    refused.

    >>> np.unique(cio.evaluate(cio.decode_mask(cio.read_file("mask.png")))).tolist()
    [0, 3]
    """
    loader = MaskLoader("decode_mask", None, native_only=native_only, max_pixels=max_pixels)
    data = arguments.scalar_string("decode_mask", "contents", contents)

    def attempt(data: Tensor) -> Decoded:
        stored = loader.decode(data)
        return stored.problem, loader.ids(stored)

    return decode.insist(("bytes", loader.key), attempt, data, ["decode_mask: cannot decode the bytes"], loader.shape)


@internals.no_autograph
def load_mask(
    path: Union[PathLike, Tensor],
    size: Optional[TensorLike] = None,
    *,
    like: str = "tf1",
    align_corners: bool = False,
    native_only: bool = False,
    max_pixels: int = MAX_PIXELS,
    colors: ArrayLike = None,
    upright: bool = False,
    fit: str = "stretch",
) -> Tensor:
    """Reads the int32 class ids in a mask file, and resizes them by nearest neighbour if ``size`` is given.

    ``colors`` lists the (red, green, blue) of each class id, for a mask that was saved as colours.

    >>> cio.evaluate(cio.load_mask("mask.png", (1, 4))).tolist()
    [[[0], [0], [3], [3]]]
    """
    loader = MaskLoader(
        "load_mask",
        size,
        colors,
        like=like,
        align_corners=align_corners,
        fit=fit,
        upright=upright,
        native_only=native_only,
        max_pixels=max_pixels,
        catch=catching.is_worthwhile(native_only),
    )
    name = arguments.scalar_string("load_mask", "path", path)

    def attempt(path: Tensor) -> Decoded:
        with devices.cpu():
            stored = loader.read(path)
            return stored.problem, loader.ids(stored)

    return decode.insist(loader.key, attempt, name, ["load_mask: cannot load ", name], loader.shape)
