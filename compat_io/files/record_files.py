"""Reading TFRecord files so that an error names the file and the cause.

TensorFlow's error gives neither, and a graph can only drop it. So the attempts to read a batch of records are numbered:
a dropped error leaves a gap. A sound file is read once, and no function is called for each of its records.
"""

import functools
from typing import List, NamedTuple, Tuple

import numpy as np

from compat_io._tf import backports, has, names, tf, v1
from compat_io._types import Array, Dataset, Tensor
from compat_io.files import compressed, sources
from compat_io.files._private import data_loss
from compat_io.ops import elements, flow, python_op

#: The bytes of a record's length and its two checksums.
_FRAME = 16
#: The most bytes in a batch, as estimated from the file's first record, and the most records.
_BATCH_BYTES, _BATCH_SIZE = 1 << 22, 512

_one = tf.data.Dataset.from_tensors


class _File(NamedTuple):
    path: Tensor
    #: Its first two bytes, as they are stored.
    head: Tensor
    compression: str
    #: Whether Python checks its compressed data.
    inspects: bool

    def stored(self) -> Dataset:
        return tf.data.TFRecordDataset(self.path, self.compression)

    def problem(self) -> Tensor:
        return flow.when(
            self.inspects and backports.runs_where_built(),
            lambda: compressed.inspect(self.path, self.compression, 0)[0],
            lambda: tf.constant(""),
        )


def _only_if(condition: Tensor) -> Dataset:
    return tf.data.Dataset.range(tf.cast(condition, tf.int64))


def _cause(file: _File, count: Tensor) -> Tensor:
    """Returns the text that says why reading failed after ``count`` good records."""
    start = tf.cast(backports.decode_raw(flow.text(file.head, "\0\0"), tf.uint8), tf.int32)
    both = start[0] * 256 + start[1]
    looks = {"GZIP": tf.equal(both, 0x1F8B), "ZLIB": tf.equal(start[0], 0x78) & tf.equal(both % 31, 0)}
    declared = looks.pop(file.compression, None)
    wrong = [(found, f"it is compressed; set compression to {kind}") for kind, found in looks.items()]
    if declared is not None:
        wrong.append((~declared, f"it is not compressed as {file.compression}; leave compression out"))
    none, problem = count <= 0, file.problem()
    return flow.choose(
        [
            *((none & found, cause) for found, cause in wrong),
            (tf.not_equal(problem, ""), problem),
            (none, "its first record is damaged or cut short, or it is no TFRecord file"),
        ],
        flow.text("record ", count + 1, " is damaged or cut short"),
    )


def _refusal(file: _File, counts: Dataset, shape: List[int]) -> Dataset:
    """Returns a dataset that raises DataLossError if ``counts`` has an element: the number of good records."""

    def fail(count: Tensor) -> Tensor:
        message = flow.text("records: cannot read ", file.path, ": ", _cause(file, count), ".")
        return tf.reshape(data_loss.failing(message), shape)

    return elements.map_whole(counts, fail)


def _has_more(file: _File, length: Tensor) -> Dataset:
    """Returns a dataset of one bool: whether the file is cut short, or has more than ``length`` bytes of records."""
    if file.compression:
        return elements.map_whole(_one(0), lambda _: tf.not_equal(file.problem(), ""))
    spare = tf.data.FixedLengthRecordDataset(file.path, 1, footer_bytes=length, buffer_size=1)
    return sources.first_or(tf.data.Dataset.zip((spare, _one(True))).map(lambda _, found: found), False)


def _ending(file: _File, failed: Tensor, count: Tensor, length: Tensor, size: Tensor) -> Dataset:
    """Returns what follows the ``count`` records read: nothing, or the remaining good records and then an error."""

    def fail(_: Tensor) -> Dataset:
        # The error took its batch with it, so the good records of that batch are read again.
        lost = names.ignore_errors(file.stored()).skip(count).batch(size).take(tf.cast(failed, tf.int64))
        return elements.flat_map_whole(
            sources.first_or(lost, tf.zeros([0], tf.string)),
            lambda rest: _one(rest).concatenate(_refusal(file, _one(count + tf.size(rest, out_type=tf.int64)), [-1])),
        )

    return elements.flat_map_whole(elements.filter_whole(_has_more(file, length), lambda more: more | failed), fail)


def _batches(file: _File, first: Tensor) -> Dataset:
    size = tf.cast(tf.clip_by_value(_BATCH_BYTES // (backports.length(first) + 1), 1, _BATCH_SIZE), tf.int64)
    batches = file.stored().batch(size).concatenate(_one(tf.zeros([0], tf.string)))  # An empty one marks the end.
    attempts = names.ignore_errors(tf.data.Dataset.zip((tf.data.Dataset.range(2**62), batches)))

    def tally(totals: Tensor, attempt: Tuple[Tensor, Tensor]) -> Tuple[Tensor, Tuple[Tensor, ...]]:
        number, batch = attempt
        lengths = tf.cast(backports.lengths(batch), tf.int64) + _FRAME
        after = totals + tf.stack([np.int64(1), tf.size(batch, out_type=tf.int64), tf.reduce_sum(lengths)])
        return after, (batch, number > totals[0], totals[1], totals[2])

    def with_ending(tallied: Tuple[Tensor, ...]) -> Dataset:
        batch, failed, count, length = tallied
        end = _only_if(tf.equal(tf.size(batch), 0))
        return _one(batch).concatenate(
            elements.flat_map_whole(end, lambda _: _ending(file, failed, count, length, size))
        )

    return elements.flat_map_whole(names.scan(attempts, np.zeros(3, np.int64), tally), with_ending)


@functools.lru_cache(maxsize=65536)  # so that only the first epoch pays
def _good_records(path: bytes, compression: str, version: Tuple[int, int]) -> Tuple[int, bool]:
    """How many records can be read, and whether they are all of the file."""
    io = v1.python_io
    options = io.TFRecordOptions(getattr(io.TFRecordCompressionType, compression or "NONE"))
    count = length = 0
    try:
        for record in io.tf_record_iterator(path, options):
            count, length = count + 1, length + len(record) + _FRAME
    except tf.errors.DataLossError:
        return count, False
    return count, bool(compression) or length == version[0]


def _counted_first(file: _File) -> Dataset:
    """Counts the good records in Python, then reads that many. Old readers repeat an error, so it cannot be dropped."""

    def run(path: bytes) -> Tuple[Array, Array]:
        count, whole = _good_records(path, file.compression, compressed.version(path))
        return np.int64(count), np.bool_(whole)

    count, whole = python_op.call(run, file.path, [tf.int64, tf.bool], [[], []], stateful=False)
    failed = ~whole | tf.not_equal(file.problem(), "")
    return (
        file.stored()
        .take(backports.select(failed, count, np.int64(-1)))
        .concatenate(_refusal(file, _one(count).take(tf.cast(failed, tf.int64)), []))
    )


def read(paths: Dataset, compression: str, inspects: bool) -> Dataset:
    def file(parts: Tuple[Tensor, ...]) -> _File:
        return _File(parts[0], parts[1], compression, inspects)

    def in_one_piece(pair: Tuple[Tensor, Tensor]) -> Tuple[Tensor, Tensor]:
        problem = file(pair).problem()
        several = tf.equal(backports.substring(problem, 0, len(compressed.SEVERAL)), compressed.SEVERAL)
        return sources.refusing("records", pair[0], flow.choose([(several, problem)])), pair[1]

    def with_first(pair: Tuple[Tensor, Tensor]) -> Dataset:
        first = sources.first_or(names.ignore_errors(file(pair).stored()).take(1), "")
        return tf.data.Dataset.zip((_one(pair[0]), _one(pair[1]), first))

    # TensorFlow opens each file first, so that the error for a missing one is not dropped.
    files = sources.with_head(paths, 2)
    if inspects and not has("gzip_members"):  # What follows the first part can hang TensorFlow.
        files = elements.map_whole(files, in_one_piece)
    if not has("passing_record_errors"):
        return elements.flat_map_whole(files, lambda pair: _counted_first(file(pair)))
    files = elements.flat_map_whole(files, with_first)
    # On 2.8 a distribution strategy shares out the files only if the last step holds their reader.
    return elements.flat_map_whole(files, lambda parts: names.unbatch(_batches(file(parts), parts[2])))
