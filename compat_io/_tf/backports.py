"""Kernels under one name for every release, and stand-ins where an old release has none.

The generated ops are called directly: the public wrappers cost more than a small kernel does, and
several log deprecation warnings. Only 1.4's stand-ins for string ops call Python.
"""

import functools
import re
import uuid
import zlib
from typing import Any, Callable, List, Optional, Sequence, Tuple, Union

import numpy as np

from compat_io._tf.release import has, require, tf, v1
from compat_io._types import Array, DType, Operation, Symbol, Tensor, TensorLike

# isort: split
from tensorflow.python.ops import gen_array_ops, gen_image_ops, gen_io_ops, gen_math_ops, gen_parsing_ops
from tensorflow.python.ops import gen_sparse_ops as sparse_ops
from tensorflow.python.ops import gen_string_ops as string_ops


def kernel(module: Symbol, name: str) -> Callable[..., Any]:
    """The generated op ``name`` in ``module``. 1.4 hides some behind an underscore."""
    return getattr(module, name, None) or getattr(module, "_" + name)


read_file = kernel(gen_io_ops, "read_file")
matching_files = kernel(gen_io_ops, "matching_files")
decode_raw = kernel(gen_parsing_ops, "decode_raw")
to_number = kernel(gen_parsing_ops, "string_to_number")
substr = kernel(string_ops, "substr")
join = kernel(string_ops, "string_join")
reduce_join = kernel(string_ops, "reduce_join")
split_on_any = kernel(string_ops, "string_split")
sparse_to_dense = kernel(sparse_ops, "sparse_to_dense")
reshape = kernel(gen_array_ops, "reshape")
expand_dims = kernel(gen_array_ops, "expand_dims")
squeeze = kernel(gen_array_ops, "squeeze")
select = kernel(gen_math_ops, "select")
true_positions = kernel(gen_array_ops, "where")
unpack = kernel(gen_array_ops, "unpack")
ones_like = kernel(gen_array_ops, "ones_like")
cumsum = kernel(gen_math_ops, "cumsum")
cumprod = kernel(gen_math_ops, "cumprod")
segment_sum = kernel(gen_math_ops, "unsorted_segment_sum")
rint = kernel(gen_math_ops, "rint")


# Strings

#: The characters that take 2, 3 and 4 bytes in UTF-8.
_LETTERS = [r"[\x{80}-\x{7FF}]", r"[\x{800}-\x{D7FF}\x{E000}-\x{FFFF}]", r"[\x{10000}-\x{10FFFF}]"]


def _each(fn: Callable[[bytes], object], text: Tensor, dtype: DType) -> Tensor:
    def run(array: Array) -> Array:
        array = np.asarray(array, dtype=object)
        return np.array([fn(item) for item in array.flat], dtype.as_numpy_dtype).reshape(array.shape)

    result = v1.py_func(run, [text], dtype)
    result.set_shape(text.shape)
    return result


def matches(text: Tensor, pattern: str) -> Tensor:
    """Whether all of each string matches. ``pattern`` must mean the same to RE2 and to ``re`` on UTF-8 bytes."""
    if has("string_ops"):
        return string_ops.static_regex_full_match(text, pattern)
    return _each(lambda item: re.fullmatch(pattern.encode(), item) is not None, text, tf.bool)


def remove(text: Tensor, pattern: str, every: bool = True) -> Tensor:
    """Removes the matches of ``pattern`` from each string. The pattern must mean the same to RE2 and to ``re``."""
    if has("string_ops"):
        return string_ops.static_regex_replace(text, pattern, "", every)
    return _each(lambda item: re.sub(pattern.encode(), b"", item, count=int(not every)), text, tf.string)


def is_utf8(text: Tensor) -> Tensor:
    """Whether Python can decode a scalar string."""
    if has("string_ops"):
        return matches(text, r"[\x00-\x{D7FF}\x{E000}-\x{10FFFF}]*")
    return tf.cond(
        tf.reduce_all(_byte_values(text) < 128),
        lambda: tf.constant(True),
        lambda: _each(lambda item: item.decode("utf-8", "ignore").encode() == item, text, tf.bool),
    )


def _byte_values(text: Tensor) -> Tensor:
    return tf.cast(decode_raw(text, tf.uint8), tf.int32)


def translate(text: Tensor, table: Sequence[bytes]) -> Tensor:
    """A scalar string with each byte replaced by its entry in ``table``."""
    return reduce_join(tf.gather(np.array(table, object), _byte_values(text)), 0)


def escaped(text: Tensor) -> Tensor:
    """A scalar string with ``\\xNN`` for each byte that is no part of a UTF-8 character."""
    if not has("string_ops"):
        return _each(lambda item: item.decode("utf-8", "backslashreplace").encode(), text, tf.string)
    strays = text  # becomes ASCII but for those bytes, which stay in their places
    for size, letters in enumerate(_LETTERS, 2):
        strays = string_ops.static_regex_replace(strays, letters, "." * size)
    table = [bytes([byte]) for byte in range(256)] + [b"\\x%02x" % byte for byte in range(256)]
    entries = _byte_values(text) + _byte_values(strays) // 128 * 256
    return reduce_join(tf.gather(np.array(table, object), entries), 0)


def lengths(texts: Tensor) -> Tensor:
    """The number of bytes in each string. 1.4 has no such kernel."""
    return string_ops.string_length(texts)


def length(text: Tensor) -> Tensor:
    """The number of bytes in a scalar string."""
    return string_ops.string_length(text) if has("string_ops") else tf.size(decode_raw(text, tf.uint8))


def substring(text: Tensor, start: TensorLike, count: TensorLike) -> Tensor:
    """At most ``count`` bytes of a scalar string. ``start`` may be its length, but no more."""
    if has("substr_at_end"):
        return substr(text, start, count)
    # 1.4 refuses to start at the end, even of an empty string.
    return substr(join([text, " "]), start, tf.minimum(count, length(text) - start))


def split_on_sequence(text: Tensor, sep: TensorLike, maxsplit: int) -> Tuple[Tensor, Tensor, Tensor]:
    """The StringSplitV2 kernel: the indices, values and shape of a sparse matrix."""
    if has("string_ops"):
        return tuple(string_ops.string_split_v2(text, sep, maxsplit))

    def tokens(line: bytes, separator: bytes) -> List[bytes]:
        found = line.split(separator or None, maxsplit if maxsplit > 0 else -1)
        # After its last split at white space, the kernel adds the rest even when nothing is left.
        return [*found, b""] if not separator and 0 < maxsplit == len(found) else found

    def run(lines: Array, separator: bytes) -> Array:
        rows = [tokens(line, separator) for line in lines]
        indices = [(i, j) for i, row in enumerate(rows) for j in range(len(row))]
        return (
            np.array(indices, np.int64).reshape(-1, 2),
            np.array([token for row in rows for token in row], object),
            np.array([len(rows), max(map(len, rows), default=0)], np.int64),
        )

    indices, values, shape = v1.py_func(run, [text, sep], [tf.int64, tf.string, tf.int64])
    return reshape(indices, [-1, 2]), reshape(values, [-1]), reshape(shape, [2])


def packed_strings(array: Array) -> Optional[Tensor]:
    """An array of bytes as a tensor that is stored as one compressed string; None where that cannot be done.

    A session copies a constant's strings one by one, many times over: ten seconds for a million paths.
    """
    joined = b"\0".join(array.flat)
    if not has("string_ops") or joined.count(b"\0") != array.size - 1:
        return None
    # Not a plain constant, which the optimiser would unpack again.
    stored = v1.placeholder_with_default([zlib.compress(joined, 1)], [1])
    unpacked = gen_parsing_ops.decode_compressed(stored, "ZLIB")
    return reshape(split_on_any(unpacked, "\0", False)[1], array.shape)


def inflate(text: Tensor) -> Tensor:
    """What a scalar string in ZLIB format holds. One that is cut short gives the part that is there."""
    if has("string_ops"):
        return gen_parsing_ops.decode_compressed(text, "ZLIB")
    return _each(lambda item: zlib.decompressobj().decompress(item), text, tf.string)


def print_to_stderr(text: Tensor) -> Union[Operation, Tensor]:
    """An op, or a tensor, that prints a scalar string when it runs."""
    return tf.print(text) if has("print_op") else v1.Print(0, [text])


@functools.lru_cache(maxsize=None)
def _mark_of_process() -> str:
    name = f"ram://compat_io-{uuid.uuid4().hex}"
    with v1.gfile.GFile(name, "wb") as file:
        file.write(b"1")
    return name


def runs_where_built() -> Union[bool, Tensor]:
    """False in a process that lacks this one's Python functions, such as a worker of the tf.data service."""
    if not has("ram_files"):
        return True
    # Not a plain constant, or the optimiser would answer before the graph is sent.
    return tf.size(matching_files(v1.placeholder_with_default(_mark_of_process(), []))) > 0


# Resizing

_RESIZE = {
    "bilinear": gen_image_ops.resize_bilinear,
    "nearest": gen_image_ops.resize_nearest_neighbor,
    "bicubic": gen_image_ops.resize_bicubic,
    "area": gen_image_ops.resize_area,
}


def _with_uint16(plain: Callable[..., Any]) -> Callable[..., Any]:
    def resize(images: Tensor, *args: Any) -> Tensor:
        if images.dtype != tf.uint16:
            return plain(images, *args)
        result = plain(tf.cast(images, tf.int32), *args)
        return tf.cast(result, tf.uint16) if result.dtype == tf.int32 else result

    return resize


def _centres(old: TensorLike, new: TensorLike) -> Tensor:
    """Where the centre of each new pixel lies among the old ones, in the kernel's float32 arithmetic."""
    return (tf.cast(tf.range(new), tf.float32) + 0.5) * quotient(old, new)


def quotient(a: TensorLike, b: TensorLike) -> Tensor:
    """In float32, but divided in float64: the graph optimiser turns a float32 division into an inexact product."""
    return tf.cast(tf.cast(a, tf.float64) / tf.cast(b, tf.float64), tf.float32)


def _half_pixel(method: str, images: Tensor, size: TensorLike) -> Tensor:
    shape = tf.shape(images)
    if method == "bilinear":
        images = tf.cast(images, tf.float32)
    for axis in (2, 1):  # across, then down, as the kernel rounds
        centres, last = _centres(shape[axis], size[axis - 1]), shape[axis] - 1

        def pick(positions: Tensor, source: Tensor = images, axis: int = axis, last: Tensor = last) -> Tensor:
            return tf.gather(source, tf.clip_by_value(tf.cast(positions, tf.int32), 0, last), axis=axis)

        if method == "nearest":
            images = pick(tf.floor(centres))
        else:
            at = centres - 0.5
            before, after = pick(tf.floor(at)), pick(v1.ceil(at))
            images = before + (after - before) * reshape(at - tf.floor(at), [-1] + [1] * (3 - axis))
    return images


def resize_kernel(method: str, align_corners: bool, half_pixel: bool) -> Callable[[Tensor, Tensor], Tensor]:
    """A function of a batch and a size, for bilinear, nearest, bicubic or area."""
    resize = _RESIZE[method] if has("uint16_resize") else _with_uint16(_RESIZE[method])
    if not half_pixel or method == "area":
        return lambda images, size: resize(images, size, align_corners)
    if method == "bicubic":
        require("tf2_resize")
    if has("tf2_resize"):
        return lambda images, size: resize(images, size, False, True)
    return _with_uint16(functools.partial(_half_pixel, method))


def filter_kernel(name: str, antialias: bool) -> Callable[[Tensor, Tensor], Tensor]:
    """A function of a batch and a size, for TF2's windowed filters."""
    require("tf2_resize")

    def resize(images: Tensor, size: TensorLike) -> Tensor:
        scale = quotient(size, tf.shape(images)[1:3])
        return gen_image_ops.scale_and_translate(images, size, scale, [0.0, 0.0], name, antialias)

    return resize
