"""Constants of the estimator API that input functions compare their ``mode`` with."""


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
