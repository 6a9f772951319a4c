"""A TensorFlow 1 model in eager code, and its export."""
