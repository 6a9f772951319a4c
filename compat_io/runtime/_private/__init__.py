"""What ``compat_io.runtime`` alone needs of TensorFlow's private API."""
