"""``compat-io scan``: what a code base uses of TensorFlow 1, read without importing either.

``source`` reads files and notebooks, ``bindings`` and ``project`` follow aliases, each file in ``rules`` sorts
one kind of use, each in ``fixes`` rewrites one kind of import, and ``report`` prints the result.
"""
