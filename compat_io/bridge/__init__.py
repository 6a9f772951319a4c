"""``from_legacy``: a TensorFlow 1 pipeline as a dataset.

``reading`` finds the iterators, queues and tables that tensors depend on. ``pipeline`` builds the user's graph and
plans its start. ``convert`` then makes a dataset of it: ``native`` does where it can stay tf.data, and otherwise
``fetched`` reads it from a private ``session``. A *pass* is one loop over that dataset, and runs the pipeline anew.
"""
