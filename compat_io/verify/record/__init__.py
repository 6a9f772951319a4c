"""Recording what a pipeline yields. This is the part of verify that needs TensorFlow."""


class NeedsGraph(Exception):
    """The pipeline cannot run eagerly; the message says why."""
