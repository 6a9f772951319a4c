"""The mode, and the two ways to run: ``graph`` and ``eager``."""

MODES = ("graph", "eager")
#: The environment variable that chooses among them.
VARIABLE = "COMPAT_IO_MODE"
