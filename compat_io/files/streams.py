"""Datasets that stream lines and records out of files."""

from typing import Optional, Tuple, Union

from compat_io._tf import backports, internals, require, tf
from compat_io._types import Dataset, Paths, Tensor
from compat_io.files import compressed, record_files, sources
from compat_io.ops import arguments, elements, filenames, flow

#: How much of the start of a text file is looked at for its encoding and line ends.
HEAD = 16384
BOM = b"\xef\xbb\xbf"
_CR_ONLY = "its lines end in CR alone (classic Mac line ends); save it with LF or CRLF line ends"


def _inspected(call: str, paths: Dataset, compression: str, size: int) -> Dataset:
    """Returns pairs of a path and its first ``size`` bytes, unpacked. Python first checks each file to its end."""

    def inspect(pair: Tuple[Tensor, Tensor]) -> Tuple[Tensor, Tensor]:
        problem, head = compressed.inspect(pair[0], compression, size)
        return sources.refusing(call, pair[0], problem), head

    return elements.map_whole(sources.with_head(paths, 1), inspect)


def _bytes(head: Tensor) -> Tensor:
    return tf.cast(backports.decode_raw(flow.text(head, "  "), tf.uint8), tf.int32)


def _text_problem(head: Tensor) -> Tensor:
    """Returns why TextLineDataset would misread a file that starts with the bytes ``head``, or an empty string."""
    data = _bytes(head)
    start = data[0] * 256 + data[1]

    def count(found: Tensor) -> Tensor:
        return tf.reduce_sum(tf.cast(found, tf.int32))

    # A CR that no LF follows. One at the very end may have its LF beyond the head; CR CR LF is one line end.
    lone_crs = count(tf.equal(data[:-3], 13) & tf.not_equal(data[1:-2], 10) & tf.not_equal(data[1:-2], 13))
    wide = tf.equal(start, 0xFFFE) | tf.equal(start, 0xFEFF) | (count(tf.equal(data, 0)) * 4 > tf.size(data))
    starts = tf.stack([backports.substring(head, 0, len(signature)) for signature in compressed.SIGNATURES])
    return flow.choose(
        [
            (tf.reduce_any(tf.equal(starts, list(compressed.SIGNATURES))), compressed.UNDECLARED),
            (wide, "it is UTF-16 or UTF-32 text, or no text at all; save it as UTF-8"),
            ((lone_crs > 0) & (lone_crs >= count(tf.equal(data, 10))), _CR_ONLY),
        ]
    )


def _sole_lines_checked(heads: Dataset, compression: str) -> Dataset:
    """Returns ``heads``, and raises for a file that is one line only because its CRs all lie beyond its head."""

    def with_lines(pair: Tuple[Tensor, Tensor]) -> Dataset:
        data = _bytes(pair[1])[: HEAD - 1]  # A CR in the last byte may or may not have an LF after it.
        unknown = tf.equal(tf.size(data), HEAD - 1) & tf.reduce_all(tf.not_equal(data, 10) & tf.not_equal(data, 13))
        lines = tf.data.TextLineDataset(pair[0], compression).take(2 * tf.cast(unknown, tf.int64)).batch(2)
        parts = (*map(tf.data.Dataset.from_tensors, pair), sources.first_or(lines, tf.zeros([0], tf.string)))
        return tf.data.Dataset.zip(parts)

    def check(parts: Tuple[Tensor, ...]) -> Tuple[Tensor, Tensor]:
        path, head, lines = parts

        def lost_crs() -> Tensor:
            whole = compressed.inspect(path, compression, -1)[1] if compression else filenames.read(path)
            return tf.not_equal(backports.substring(whole, 0, backports.length(lines[0])), lines[0])

        lost = flow.when(tf.equal(tf.size(lines), 1), lost_crs, lambda: tf.constant(False))
        return sources.refusing("text_lines", path, flow.choose([(lost, _CR_ONLY)])), head

    return elements.map_whole(elements.flat_map_whole(heads, with_lines), check)


def _without_bom(line: Tensor) -> Tensor:
    return backports.substring(line, len(BOM), backports.length(line))


@internals.no_autograph
def text_lines(
    paths: Union[Paths, Dataset],
    *,
    skip: int = 0,
    skip_blank: bool = False,
    compression: Optional[str] = None,
    native_only: bool = False,
) -> Dataset:
    """Returns a dataset of the lines of UTF-8 files, without a byte order mark or line ends.

    ``skip`` drops that many lines, blank or not, from the start of each file. ``skip_blank`` drops lines
    of nothing but spaces and tabs. A compressed file is checked from end to end in Python before its
    first line is given; ``native_only`` leaves that out.

    >>> list(cio.iterate(cio.text_lines("train.csv", skip=1)))
    [b'cat.jpg,3', b'cat.jpg,4']
    """
    skip = arguments.whole_number("text_lines", "skip", skip, 0)
    kind = sources.compression_type("text_lines", compression)
    files = sources.files("text_lines", paths)
    if kind and native_only:
        require("unchecked_compression")
    heads = (
        _inspected("text_lines", files, kind, HEAD)
        if kind and not native_only
        else sources.with_head(files, HEAD, kind)
    )
    if not (kind and native_only):
        heads = _sole_lines_checked(heads, kind)

    def read(pair: Tuple[Tensor, Tensor]) -> Dataset:
        path, head = pair
        lines = tf.data.TextLineDataset(sources.refusing("text_lines", path, _text_problem(head)), kind)
        if skip:
            return lines.skip(skip)
        # Taking no line opens no file. A BOM alone is an empty file.
        marked = tf.equal(backports.substring(head, 0, len(BOM)), BOM)
        first = lines.take(tf.cast(marked & tf.not_equal(head, BOM), tf.int64))
        return elements.map_whole(first, _without_bom).concatenate(lines.skip(tf.cast(marked, tf.int64)))

    lines = elements.flat_map_whole(heads, read)
    return elements.filter_whole(lines, lambda line: ~backports.matches(line, "[ \t]*")) if skip_blank else lines


@internals.no_autograph
def records(paths: Union[Paths, Dataset], *, compression: Optional[str] = None, native_only: bool = False) -> Dataset:
    """Returns a dataset of the records in TFRecord files, each as a string of bytes.

    A damaged file gives the records before the damage, and then a DataLossError. Python checks that a compressed file
    is whole; ``native_only`` leaves that out.

    >>> list(cio.iterate(cio.records("data.tfrecord")))
    [b'one', b'two']
    """
    kind = sources.compression_type("records", compression)
    files = sources.files("records", paths)
    if kind and native_only:
        require("unchecked_compression")
    return record_files.read(files, kind, bool(kind) and not native_only)
