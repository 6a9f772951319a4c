"""What a row of the table holds.

A *row* gives the status of some TF1 names, and where the drop-in finds them. A *source* is one place to look. A *mend*
is a source that replaces a name that TensorFlow still has, and a *fallback* is one for a name that it lacks.
"""

from typing import NamedTuple, Optional, Sequence, Union

#: The same result through the drop-in, in either mode.
WORKS = "works"
#: Needs graph mode or ``from_legacy``.
GRAPH_ONLY = "graph-only"
#: Would change without an error in a plain port to TF2. The drop-in keeps its result, unless the row has ``differs``.
DRIFTS = "drifts"
#: Not there on TF2, with or without the drop-in.
NOT_COVERED = "not-covered"

STATUSES = (WORKS, GRAPH_ONLY, DRIFTS, NOT_COVERED)


class Alias(NamedTuple):
    """Another legacy name, in full: ``Alias("gfile.Glob")`` in the row of ``io.gfile.glob``."""

    name: str


class Under(NamedTuple):
    """The same name under another legacy module, as ``Under("image")``. ``prefix`` goes in front of it."""

    module: str
    prefix: str = ""


class Ours(NamedTuple):
    """The same name, or ``attribute``, in a module of ``compat_io.v1``."""

    module: str
    attribute: str = ""


class Computed(NamedTuple):
    """What a function in a module of ``compat_io.v1`` returns when it is given the name."""

    module: str
    function: str


class Imported(NamedTuple):
    """The same name in a module of TensorFlow."""

    module: str


class Original(NamedTuple):
    """The same name in a module of 1.15's own Python; with no module, the whole name as 1.15 spelt it."""

    module: str = ""


#: Where a name comes from. "The same name" is its last part or, in a row that ends in ``*``, what the ``*`` stands for.
Source = Union[Alias, Under, Ours, Computed, Imported, Original]
#: The same name directly under ``tf``.
TOP = Under("")


class Row(NamedTuple):
    #: Names under ``tf.``, separated by spaces. ``a.{b,c}`` is ``a.b a.c``, and ``a.*`` is ``a`` and all under it that
    #: has no row of its own.
    names: str = ""
    status: str = WORKS
    #: Why it has this status. For GRAPH_ONLY it continues a sentence that starts with "it".
    why: str = ""
    #: What to write instead, or where the thing went. Any status but WORKS needs both this and ``why``.
    use: str = ""
    #: Where to look, in order, if the installed release lacks the name.
    fallback: Sequence[Source] = ()
    #: What replaces the installed release's own...
    mend: Optional[Source] = None
    #: ...on the releases that have this capability.
    when: str = "tf2"
    #: Methods and attributes of datasets and iterators that the row is about too, written as ``names`` is.
    #: ``a.b`` is a call of ``b`` directly on the result of ``a``, which a rule of ``scan`` has to look for.
    methods: str = ""
    #: How its result differs from 1.15's even through the drop-in. It goes with DRIFTS or GRAPH_ONLY, never WORKS.
    differs: str = ""


class Entry(NamedTuple):
    """What the table says of one name."""

    #: The shortest spelling, as in ``tf.image.resize_images`` or ``Dataset.shuffle``.
    name: str
    status: str
    why: str
    use: str
    differs: str = ""
    #: Set by ``scan``, where the list of real names lacks it: "removed" if TensorFlow 1 had it, else "never".
    missing: str = ""
