"""Recording a whole script. This package patches TensorFlow and Python, in a process that it starts for the purpose.

``job`` starts that process and cleans up after it, and ``inside`` is its main function. ``sessions`` sees each
``Session.run``, and ``tape`` keeps what it read. ``seeds``, ``datasets``, ``queues`` and ``losses`` make the run
repeatable. ``guards`` keeps the user's checkpoints, exports and event files safe, in a ``shadow`` folder.

A *source* is where the script gets data: an iterator, a queue, a ``py_func`` or the feeds of a run. A *result* is a
float scalar that it computes, such as the loss.

The patches go in as soon as TensorFlow has been imported, which may be in the middle of importing any module of
compat_io. So they import nothing above ``_tf`` until a session runs.
"""

#: Where a script is stopped unless told otherwise: after this many training steps, or seconds without a step to record.
DEFAULT_STEPS = 20
DEFAULT_TIMEOUT = 120.0
