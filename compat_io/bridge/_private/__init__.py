"""What ``compat_io.bridge`` alone needs of TensorFlow's private API."""
