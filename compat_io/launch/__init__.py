"""Starting the user's code. Nothing here imports TensorFlow, so that code may set its environment variables first.

``redirect`` is the import hook that hands out the drop-in. ``script`` runs a program as ``python`` would, ``target``
imports one function, ``kernel`` runs a notebook, and ``interpreters`` starts a command of ours in a new process.
"""
