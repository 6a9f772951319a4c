"""``split-rule``: the same text, cut into tokens at other places."""

import collections
import re
from typing import List, Optional

from compat_io.verify.compare.causes.finding import Finding
from compat_io.verify.fields import Field, rows

Rows = List[List[bytes]]
_FIX = "use compat_io.split with the old side's sep and like='tf1' or like='tf2'"
_TF1_FIX = "use compat_io.split(like='tf1')"


def _recut(table: Rows, separators: bytes) -> Rows:
    """Each row with its tokens cut again at ``separators``, and no empty token."""
    piece = re.compile(b"[^" + re.escape(separators) + b"]+" if separators else b"(?s).+")
    return [[part for token in row for part in piece.findall(token)] for row in table]


def _single_bytes(table: Rows) -> bool:
    return all(len(token) == 1 for row in table for token in row)


def explain(old: Field, new: Field) -> Optional[Finding]:
    if old.dtype != "string" or new.dtype != "string":
        return None
    olds, news = rows(old), rows(new)
    if len(olds) != len(news) or olds == news:
        return None
    counts = [collections.Counter(b"".join(map(b"".join, table))) for table in (olds, news)]
    lost, gained = counts[0] - counts[1], counts[1] - counts[0]
    separators = bytes(sorted(lost + gained))
    if re.search(b"[0-9A-Za-z]", separators):
        return None
    # Stripping punctuation or blanks from tokens is no split: somewhere the number of tokens must change.
    if [len(row) for row in olds] == [len(row) for row in news]:
        return None
    if _recut(olds, separators) == _recut(news, separators):
        if not separators:
            more = sum(map(len, news)) > sum(map(len, olds))
            keeper, dropper = ("new", "old") if more else ("old", "new")
            fix = _TF1_FIX if more else "use compat_io.split(skip_empty=False)"
            return Finding("split-rule", f"{keeper} keeps empty tokens that {dropper} drops", fix)
        cutter, keeper = ("new", "old") if lost else ("old", "new")
        # TF1 cuts at each byte of a longer separator, but of all whitespace at the space alone.
        from_tf1 = not (lost and gained) and bool(lost) == separators.isspace()
        evidence = f"{cutter} splits at {repr(separators)[1:]} where {keeper} does not"
        return Finding("split-rule", evidence, _TF1_FIX if from_tf1 else _FIX)
    joined = [[b"".join(row) for row in _recut(table, separators)] for table in (olds, news)]
    if joined[0] == joined[1] and (_single_bytes(olds) or _single_bytes(news)):
        side, fix = ("old", _TF1_FIX) if _single_bytes(olds) else ("new", _FIX)
        return Finding("split-rule", f"{side} splits into single bytes, as TF1 does with sep=''", fix)
    return None
