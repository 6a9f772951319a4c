"""Constants that legacy code chooses its branches by."""

from compat_io._tf import VERSION as INSTALLED  # noqa: F401 - the table hands it out

#: The release whose names and numbers the drop-in has.
VERSION = "1.15.5"


class ModeKeys:
    """``tf.estimator.ModeKeys``."""

    TRAIN = "train"
    EVAL = "eval"
    PREDICT = "infer"


class LearnModeKeys:
    """``tf.contrib.learn.ModeKeys``."""

    TRAIN = "train"
    EVAL = "eval"
    INFER = "infer"
