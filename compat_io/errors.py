"""The one exception that is compat_io's own."""


class UnsupportedError(RuntimeError):
    """The installed TensorFlow release cannot do what was asked."""
