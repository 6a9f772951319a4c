"""The *original* is TensorFlow 1.15's own Python, and standalone Keras, run from the store on today's kernels.

``loader`` starts it, ``modules`` finds a name in it, and ``views`` answers its own imports. ``supplied`` is the table
of what it needs and TensorFlow no longer has.
"""
