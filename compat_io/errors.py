"""The exceptions that are compat_io's own."""


class UnsupportedError(RuntimeError):
    """Raised when the installed TensorFlow release cannot do what was asked."""


class CannotRun(Exception):
    """A problem whose message says all that the user needs. A command exits with status 2 and shows no traceback."""
