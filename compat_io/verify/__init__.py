"""Recording what a pipeline yields, and explaining how two recordings differ.

Only ``pipeline`` needs TensorFlow. Nothing here is public: the commands and the file format are.
"""


class CannotRun(Exception):
    """A problem whose message says all that the user needs: exit status 2, with no traceback."""


class NeedsGraph(Exception):
    """The pipeline cannot run eagerly; the message says why."""


#: Where a recording stops unless told otherwise.
DEFAULT_STEPS = 100
