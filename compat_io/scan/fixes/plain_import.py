"""``import tensorflow as tf`` becomes ``import compat_io.v1 as tf``. Without ``as``, ``tensorflow`` stays bound."""

import itertools
from typing import Iterator, List

from compat_io.scan.fixes._words import DROP_IN, Word, redirect
from compat_io.scan.source.code import Edit


def edits(statement: List[Word]) -> Iterator[Edit]:
    if statement[0].text != "import":
        return
    for _, group in itertools.groupby(statement[1:], lambda word: word.text == ","):
        clause = list(group)
        renamed = len(clause) > 2 and clause[-2].text == "as"
        path = clause[:-2] if renamed else clause
        edit = redirect(path)
        if edit is None:
            continue
        if renamed:
            yield edit
        elif edit.end == path[-1].end:
            yield edit._replace(text=f"{DROP_IN} as tensorflow")
        else:  # `import tensorflow.contrib.slim` loads a module and binds the package
            yield edit
            yield Edit(path[-1].start, path[-1].end, f"{path[-1].text}, {DROP_IN} as tensorflow")
