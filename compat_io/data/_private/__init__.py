"""What ``compat_io.data`` alone needs of TensorFlow's private API."""
