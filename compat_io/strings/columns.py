"""Splitting lines into a fixed number of typed columns.

Numbers are checked against a pattern before TensorFlow parses them, because its parser differs by
release (on blanks, "+1", "Infinity" and long numbers) and never says which line it failed on.
"""

import numbers
from typing import Any, List, Sequence, Tuple, Union

from compat_io._tf import backports, internals, tf
from compat_io._types import DType, Tensor, TensorLike
from compat_io.ops import arguments, flow
from compat_io.strings.split import separator, source_strings

_DTYPES = (tf.string, tf.float32, tf.float64, tf.int8, tf.int16, tf.int32, tf.int64, tf.uint8, tf.uint16)
_SPACE = "[ \t\r\n]*"
_DECIMAL = r"[+-]?(([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?|(?i:nan|inf|infinity))"
_LONGEST = 31  # the longest number that every release parses

_QUOTES = ('.*".*', " Quotes are not interpreted: csv_dataset reads a file with quoted fields.")
_HEADER = " If the line is a title or a header, text_lines(skip=...) drops it, and csv_dataset finds the header."
_UTF16 = (r".*\x00.*", " It holds NUL bytes, as UTF-16 text does: save the file as UTF-8.")


def _at_most(limit: int) -> str:
    """A pattern for the digits of 0 to ``limit``."""
    digits = str(limit)
    options = [digits, f"[0-9]{{1,{len(digits) - 1}}}"]
    for at, digit in enumerate(digits):
        if digit != "0":
            options.append(f"{digits[:at]}[0-{int(digit) - 1}][0-9]{{{len(digits) - at - 1}}}")
    return f"0*({'|'.join(options)})"


def _hint(text: Tensor, hints: Sequence[Tuple[str, str]]) -> Tensor:
    return flow.choose([(backports.matches(text, "(?s)" + pattern), hint) for pattern, hint in hints])


def _first(found: Tensor) -> Tensor:
    return backports.true_positions(found)[0, 0]


def _fields(lines: Tensor, sep: bytes, count: int) -> Tensor:
    """Splits the lines into a matrix of ``count`` columns, or raises an error that quotes the first bad line."""
    indices, fields, shape = backports.split_on_sequence(lines, sep, -1)

    def explain() -> Tensor:
        rows = indices[:, 0]
        found = backports.segment_sum(tf.ones_like(rows), rows, tf.size(lines))
        row = _first(tf.not_equal(found, count))
        line = tf.gather(lines, row)
        hints = [(_SPACE, " The line is blank: text_lines(skip_blank=True) drops such lines."), _UTF16, _QUOTES]
        hints += [
            (f".*{other}.*", f" It holds {name}: is that the separator?")
            for other, name in ((";", "a semicolon"), ("\t", "a tab"))
            if other.encode() != sep
        ]
        if sep == b",":
            hints.append((f"([^,]*,){{{min(count, 1000)}}}.*", " A decimal comma, or one in a name, adds a field."))
        hints.append((".*", _HEADER))
        start = f"split_columns: expected {count} fields but found "
        return flow.text(start, tf.gather(found, row), " in the line `", line, "`.", _hint(line, hints))

    ok = (shape[1] <= count) & tf.equal(tf.size(fields), tf.size(lines) * count)
    return tf.reshape(flow.checked(ok, explain, fields), [-1, count])


def _numbers(lines: Tensor, fields: Tensor, position: int, dtype: DType) -> Tensor:
    if dtype.is_floating:
        pattern = _DECIMAL
    else:
        negative = _at_most(-int(dtype.min)) if dtype.min else "0+"
        # "3.0" is how pandas saves a 3. "3.000" may be three thousand.
        pattern = rf"(\+?{_at_most(int(dtype.max))}|-{negative})(\.00?)?"
    bare = backports.remove(fields, "[ \t\r\n+]|" + ("(?i:inity)" if dtype.is_floating else r"\.0+"))
    valid = backports.matches(fields, f"{_SPACE}({pattern}){_SPACE}")
    if dtype.is_floating:
        valid &= backports.matches(bare, f".{{0,{_LONGEST}}}")

    def explain() -> Tensor:
        row = _first(~valid)
        field, line = tf.gather(fields, row), tf.gather(lines, row)
        numeric = f"is longer than {_LONGEST} characters" if dtype.is_floating else "is not whole, or is out of range"
        hints = [
            (_SPACE, " The field is empty: fill it in, or read the column as tf.string."),
            _UTF16,
            _QUOTES,
            (f"{_SPACE}[+-]?[0-9.]*,[0-9,.]+{_SPACE}", " It has a decimal comma or a thousands separator."),
            (f"{_SPACE}({_DECIMAL}){_SPACE}", f" The number {numeric}."),
            (".*", _HEADER),
        ]
        what = f"` (field {position + 1}) as {dtype.name} in the line `"
        return flow.text("split_columns: cannot read `", field, what, line, "`.", _hint(field, hints))

    bare = flow.checked(tf.reduce_all(valid), explain, bare)
    return tf.cast(backports.to_number(bare, dtype if dtype.is_floating else tf.int64), dtype)


def _column_dtypes(columns: Union[int, Sequence[DType]]) -> List[DType]:
    if isinstance(columns, numbers.Integral):
        return [tf.string] * arguments.whole_number("split_columns", "columns", columns, 1)
    if not isinstance(columns, (list, tuple)):
        raise TypeError(f"split_columns: columns must be a count or a list of dtypes, got {columns!r}")
    if not columns:
        raise ValueError("split_columns: columns is empty")
    return [arguments.dtype("split_columns", column, _DTYPES) for column in columns]


@internals.no_autograph
def split_columns(
    source: TensorLike, sep: Union[str, bytes], columns: Union[int, Sequence[DType]]
) -> Tuple[Tensor, ...]:
    """Splits each line of ``source`` at ``sep``, and returns one tensor for each column, shaped like ``source``.

    ``columns`` is a count, for string columns, or a list of dtypes. The whole of ``sep`` is the separator, and quotes
    mean nothing. String fields are kept as they are; a byte order mark before a line and a CR after it are dropped.

    >>> paths, labels = cio.evaluate(cio.split_columns(["cat.jpg,3", "dog.jpg,5"], ",", [tf.string, tf.int32]))
    >>> paths.tolist(), labels.tolist()
    ([b'cat.jpg', b'dog.jpg'], [3, 5])
    """
    source = source_strings("split_columns", source)
    sequence = separator("split_columns", sep)
    if not sequence:
        raise ValueError("split_columns: sep is empty")
    dtypes = _column_dtypes(columns)
    lines = backports.remove(tf.reshape(source, [-1]), "^\ufeff|\r$")
    results: List[Any] = []
    table = tf.unstack(_fields(lines, sequence, len(dtypes)), len(dtypes), axis=1)
    for position, (column, dtype) in enumerate(zip(table, dtypes)):
        if dtype != tf.string:
            with tf.control_dependencies(results):  # so that a graph, too, reports the first bad column
                column = _numbers(lines, tf.identity(column), position, dtype)
        column = tf.reshape(column, tf.shape(source))
        column.set_shape(source.shape)
        results.append(column)
    return tuple(results)
