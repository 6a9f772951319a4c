"""The *original* is TensorFlow 1.15's own Python, and standalone Keras, run from the store on today's kernels.

``loader`` imports it. ``supplied`` is the table of what it needs and TensorFlow no longer has.
"""
