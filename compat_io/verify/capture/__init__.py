"""Writes a recording, in the process that the driver starts. ``process`` is its main function.

``function`` records the elements of a pipeline. ``script`` records a whole program: ``sessions`` sees each run, and
``plans`` works out what it reads and computes. ``eager`` sees eager code, which ``steps`` cuts into runs. ``tape``
keeps the inputs, and ``lockstep`` the results and the variables. ``port`` gives an eager port the old batches.

A *source* is where a script gets data: an iterator, a queue, a ``py_func`` or the feeds of a run.
"""


class NeedsGraph(Exception):
    """The pipeline cannot run eagerly; the message says why."""
