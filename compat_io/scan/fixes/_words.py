"""Import statements as words with their places, and the module path that both kinds of import rewrite."""

import itertools
import tokenize
from typing import Iterator, List, NamedTuple, Optional, Sequence

from compat_io.scan.source.code import Edit, lines_of

DROP_IN = "compat_io.v1"


class Word(NamedTuple):
    text: str
    start: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def import_statements(text: str) -> Iterator[List[Word]]:
    lines = lines_of(text)
    starts = [0, *itertools.accumulate(map(len, lines))]
    statement: List[Word] = []
    for token in tokenize.generate_tokens((line.rstrip("\r\n") + "\n" for line in lines).__next__):
        if token.type == tokenize.NEWLINE or (token.type == tokenize.OP and token.string in (";", ":")):
            if statement and statement[0].text in ("import", "from"):
                yield statement
            statement = []
        elif token.type in (tokenize.NAME, tokenize.OP):
            statement.append(Word(token.string, starts[token.start[0] - 1] + token.start[1]))


def redirect(path: Sequence[Word]) -> Optional[Edit]:
    """The edit that points a dotted module path at the drop-in; None unless it is TensorFlow 1's."""
    names = [word.text for word in path[::2]]
    if names[:1] != ["tensorflow"] or names[1:3] == ["compat", "v2"]:
        return None
    long = "tensorflow.compat.v1"
    if ".".join(names[:3]) == long and path[4].end - path[0].start == len(long):
        return Edit(path[0].start, path[4].end, DROP_IN)
    return Edit(path[0].start, path[0].end, DROP_IN)
