"""What ``compat_io.verify`` alone needs of TensorFlow's private API."""
