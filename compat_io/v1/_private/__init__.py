"""What ``compat_io.v1`` alone needs of TensorFlow's private API."""
