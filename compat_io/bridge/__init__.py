"""``from_legacy``: a TensorFlow 1 pipeline as a dataset.

``reading`` finds what lies behind the tensors of any graph. ``pipeline`` builds the user's graph and plans its start.
``convert`` then makes a dataset of it: by ``native`` where it can stay tf.data, else by ``fetched`` from a ``session``.
"""
