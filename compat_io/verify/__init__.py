"""Recording what a pipeline yields, and explaining how two recordings differ.

``recording`` and ``fields`` are the file format, ``record`` writes it, and ``compare`` reads it. Only ``record`` needs
TensorFlow. Nothing here is public: the commands and the file format are.

A *side* is one of the two runs that are compared, the old or the new. A *step* is one element that a pipeline yields,
usually a batch, and a *field* is one tensor in it. A *port* is a pipeline that was rewritten for TensorFlow 2.
"""

#: Where a recording stops unless told otherwise.
DEFAULT_STEPS = 100
