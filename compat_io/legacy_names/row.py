"""What a row of the table holds."""

from typing import NamedTuple

#: The same result through the drop-in, in either mode.
WORKS = "works"
#: Needs graph mode or ``from_legacy``.
GRAPH_ONLY = "graph-only"
#: Keeps its result through the drop-in, but would change without an error in a plain port to TF2.
DRIFTS = "drifts"
#: Not there on TF2, with or without the drop-in.
NOT_COVERED = "not-covered"

STATUSES = (WORKS, GRAPH_ONLY, DRIFTS, NOT_COVERED)


class Row(NamedTuple):
    #: Names under ``tf.``, separated by spaces. ``a.{b,c}`` is ``a.b a.c``, ``a.*`` is ``a`` and all under it that has
    #: no row of its own, and ``.m`` is a method or attribute of datasets and iterators.
    names: str
    status: str = WORKS
    #: Why it has this status.
    why: str = ""
    #: What to write instead, or where the thing went.
    use: str = ""
    #: Where to look, in order, if the installed release lacks the name: another legacy name, or ``module:attribute``,
    #: with a leading dot for a module of compat_io.v1. ``@`` is the name's last part, or what ``*`` matched.
    #: ``module:function(@)`` asks a function.
    fallback: str = ""
    #: A ``module:attribute`` that replaces the installed release's own...
    mend: str = ""
    #: ...on the releases that have this capability.
    when: str = "tf2"


class Entry(NamedTuple):
    """What the table says of one name."""

    #: The shortest spelling, as in ``tf.image.resize_images`` or ``Dataset.shuffle``.
    name: str
    status: str
    why: str
    use: str
