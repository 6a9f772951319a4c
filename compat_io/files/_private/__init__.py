"""What ``compat_io.files`` alone needs of TensorFlow's private API."""
