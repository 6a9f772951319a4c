"""What becomes of the files that an image dataset cannot load: an error that names one, or a line in the log.

A *batch* here is a pair. The first part is what ``BatchDecoder.decode`` gives. The second has the rows that were asked
for: a tuple of the vectors of paths, and then the labels if there are any. An epoch is *hungry* until one of its files
has loaded, and *fed* from then on. An endless dataset must raise when a hungry epoch ends, or it would skip for ever.
"""

import logging
from typing import Callable, Dict, Optional, Sequence, Tuple

import numpy as np

from compat_io._tf import backports, has, internals, names, tf
from compat_io._types import Array, Dataset, Nest, Tensor, TensorLike
from compat_io.images import pillow
from compat_io.ops import elements, filenames, flow, python_op
from compat_io.runtime import values

_LOG = logging.getLogger("compat_io")
_DAMAGED = " is cut short (truncated) or damaged, or of a kind that the decoder refuses"
_UNREADABLE = " is missing, unreadable, cut short or damaged"
_CANNOT = "image_dataset: cannot load "


def rows(table: Nest, positions: Tensor) -> Nest:
    return values.map_leaves(lambda column: tf.gather(column, positions), table)


def _element(pixels: Sequence[Tensor], labels: Sequence[Nest]) -> Nest:
    parts = (*pixels, *labels)
    return parts if len(parts) > 1 else parts[0]


def _problems(batch: Nest, raised: str) -> Tensor:
    """Returns the problem of each row that was asked for. A row whose decoder raised gets the text ``raised``."""
    (positions, problems, _), (paths, *_) = batch
    default = ("it" if len(paths) == 1 else "one of the two") + raised
    return tf.dynamic_stitch([tf.range(tf.size(paths[0])), positions], [tf.fill(tf.shape(paths[0]), default), problems])


def _all_fine(batch: Nest) -> Tensor:
    (_, problems, _), (paths, *_) = batch
    return tf.equal(tf.size(problems), tf.size(paths[0])) & tf.reduce_all(tf.equal(problems, ""))


def _complaint(start: str, paths: Sequence[Tensor], problem: Tensor) -> Tensor:
    """Returns the message that names a bad file and its problem. It takes scalars, or vectors for several rows."""
    mask = [" with the mask ", paths[1]] if len(paths) > 1 else []
    return backports.join([start, paths[0], *mask, ": ", problem])


def _explain(paths: Sequence[Tensor], problem: Tensor) -> Tensor:
    # Read again, so that a file that is missing raises the file system's own error.
    nothing = [backports.substring(filenames.read(path), 0, 0) for path in paths]
    return flow.text(_complaint(_CANNOT, paths, problem), *nothing)


def whole_or_error(batch: Nest) -> Nest:
    (_, _, pixels), (paths, *labels) = batch

    def explain() -> Tensor:
        each = _problems(batch, _DAMAGED)
        return _explain(*rows((paths, each), backports.true_positions(tf.not_equal(each, ""))[0, 0]))

    return _element((flow.checked(_all_fine(batch), explain, pixels[0]), *pixels[1:]), labels)


def one_by_one(batch: Nest) -> Dataset:
    """Splits a batch into a dataset of batches of one row each."""
    (positions, problems, pixels), asked = batch

    def one(position: Tensor) -> Nest:
        at = backports.reshape(backports.true_positions(tf.equal(positions, position)), [-1])
        decoded = (tf.zeros_like(at, tf.int32), *rows((problems, pixels), at))
        return decoded, rows(asked, tf.expand_dims(position, 0))

    return elements.map_whole(tf.data.Dataset.from_tensor_slices(tf.range(tf.size(asked[0][0]))), one)


def _log(lines: Array) -> Tuple[bool]:
    for line in lines:
        _LOG.warning("%s", line.decode("utf-8", "backslashreplace"))
    return (True,)


def _report(batch: Nest, native_only: bool) -> Tensor:
    paths, each = batch[1][0], _problems(batch, _UNREADABLE)
    lines = flow.keep(_complaint("image_dataset: skipped ", paths, each), tf.not_equal(each, ""))
    if native_only:
        with tf.control_dependencies([backports.print_to_stderr(backports.reduce_join(lines, 0, separator="\n"))]):
            return tf.constant(True)
    # A file that went unread through no fault of its own is never skipped.
    unread = pillow.is_no_fault_of_the_file(each)
    lines = flow.checked(~tf.reduce_any(unread), lambda: flow.keep(_complaint(_CANNOT, paths, each), unread)[0], lines)
    return python_op.call(_log, lines, [tf.bool], [[]])[0]


def _next_hungry(batch: Nest, number: Tensor, hungry: Tensor, epoch_length: Tensor) -> Tensor:
    """Returns the first epoch that has had no good row yet, this batch included. Raises if that epoch has ended.

    ``number`` full batches came before this one, and ``hungry`` is what this returned for the last of them. It is
    negative if that is not known, and then the check starts with the next epoch to begin.
    """
    (positions, problems, _), (paths, *_) = batch
    size = tf.size(paths[0], out_type=tf.int64)
    before, ended = number * size, (number + 1) * size // epoch_length
    hungry = backports.select(hungry < 0, (before + epoch_length - 1) // epoch_length, hungry)
    good = before + tf.cast(flow.keep(positions, tf.equal(problems, "")), tf.int64)
    waiting = tf.range(hungry, tf.maximum(hungry, ended + 1) + 1, dtype=tf.int64)
    is_fed = tf.reduce_any(tf.equal(tf.expand_dims(waiting, 1), good // epoch_length), 1)
    first = flow.keep(waiting, ~is_fed)[0]

    def explain() -> Tensor:
        last = rows((paths, _problems(batch, _UNREADABLE)), ((first + 1) * epoch_length - 1 - before) % size)
        return _complaint("image_dataset: every file of an epoch was bad, so nothing is left. The last was ", *last)

    return flow.checked(first >= ended, explain, first)


def _with_state_in_python(numbered: Dataset, step: Callable[[Tensor, Nest], Nest]) -> Dataset:
    """Does ``names.scan`` for a release that has none. The state is -1 after an error, or if another pass took it."""
    states: Dict[int, Array] = {}

    def load(number: Array) -> Tuple[Array]:
        return (np.int64(states.pop(int(number), -1)),)

    def save(both: Nest) -> Tuple[bool]:
        states[int(both[0]) + 1] = both[1]
        return (True,)

    def one(element: Nest) -> Nest:
        state, batch = step(python_op.call(load, element[0], [tf.int64], [[]])[0], element)
        with tf.control_dependencies(python_op.call(save, (element[0], state), [tf.bool], [[]])):
            return values.identity(batch)

    return elements.map_whole(numbered, one)


def _with_fed_epochs(batches: Dataset, epoch_length: TensorLike) -> Dataset:
    """The same batches, and an error at the end of an epoch that had no good row."""

    @internals.no_autograph
    def check(hungry: Tensor, element: Nest) -> Nest:
        number, batch = element
        hungry = _next_hungry(batch, number, hungry, tf.cast(epoch_length, tf.int64))
        return tf.reshape(hungry, []), batch

    numbered = names.numbered(batches)
    if not has("dataset_scan"):
        return _with_state_in_python(numbered, check)
    return names.scan(numbered, tf.constant(-1, tf.int64), check)


def without_bad(batches: Dataset, endless_epoch: Optional[TensorLike], native_only: bool) -> Dataset:
    """Returns the good rows one by one, and logs the bad. ``endless_epoch`` is an epoch's length, if they never end."""

    def logged(batch: Nest) -> Nest:
        done = flow.when(_all_fine(batch), lambda: tf.constant(True), lambda: _report(batch, native_only))
        with tf.control_dependencies([done]):
            return values.identity(batch)

    def good_rows(batch: Nest) -> Dataset:
        (positions, problems, pixels), (_, *labels) = batch
        marked = tf.data.Dataset.from_tensor_slices((tf.equal(problems, ""), _element(pixels, rows(labels, positions))))
        return elements.map_whole(elements.filter_whole(marked, lambda row: row[0]), lambda row: row[1])

    batches = elements.map_whole(batches, logged)
    if endless_epoch is not None:
        batches = _with_fed_epochs(batches, endless_epoch)
    return elements.flat_map_whole(batches, good_rows)
