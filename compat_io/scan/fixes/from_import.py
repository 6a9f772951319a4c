"""``from tensorflow.contrib import slim`` becomes ``from compat_io.v1.contrib import slim``."""

from typing import Iterator, List

from compat_io.scan.fixes._words import Word, redirect
from compat_io.scan.source.code import Edit


def edits(statement: List[Word]) -> Iterator[Edit]:
    words = [word.text for word in statement]
    if words[0] != "from":
        return
    end = words.index("import")
    if "".join(words[1:end]) == "tensorflow.compat" and "v2" in words[end:] and "v1" not in words[end:]:
        return
    edit = redirect(statement[1:end])
    if edit is not None:
        yield edit
