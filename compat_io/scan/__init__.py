"""``compat-io scan``: what a code base uses of TensorFlow 1, read without importing either.

``source`` reads files and notebooks. ``reach``, ``steps`` and ``spelled`` find the code that a script can run.
``bindings`` and ``references`` follow aliases within a file, and ``project`` and ``stars`` between files. Each file in
``rules`` sorts one kind of use, ``missing``, ``guards`` and ``tpu`` deal with names that do not work, each file in
``fixes`` rewrites one kind of import, and ``report`` prints the result.
"""
