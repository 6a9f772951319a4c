"""The mode, and the two ways to run: ``graph`` and ``eager``.

Throughout compat_io, a *pass* is one loop over a dataset from its start, and a *nest* is one value, or tuples, lists
and dicts of values. A nest's *leaves* are those values, and its *components* are the dense tensors they are made of.
"""

MODES = ("graph", "eager")
#: The environment variable that chooses among them.
VARIABLE = "COMPAT_IO_MODE"
