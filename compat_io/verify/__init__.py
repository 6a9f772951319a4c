"""Recording what a pipeline yields, and explaining how two recordings differ.

``recording`` and ``fields`` are the file format, ``record`` writes it, and ``compare`` reads it. Only ``record`` needs
TensorFlow. Nothing here is public: the commands and the file format are.
"""

#: Where a recording stops unless told otherwise.
DEFAULT_STEPS = 100
