"""Running old code and new code, and saying whether they give the same numbers.

A ``job`` is one recording to make, of a function or of a script. The ``driver`` runs it in a process of its own, in a
``sandbox``. There ``pin`` makes a script repeatable, and ``capture`` writes the ``recording``. ``compare`` reads two
recordings and gives the verdict. Only ``pin`` and ``capture`` need TensorFlow. Nothing here is public: the commands
and the file format are.

A *side* is the old code or the new. A *step* is one element that a pipeline yields, usually a batch, and a *field* is
one tensor in it. A *run* is one call of ``Session.run``. A *port* is a pipeline that was rewritten for TensorFlow 2.
"""

#: Where the recording of a function stops unless told otherwise.
DEFAULT_STEPS = 100
