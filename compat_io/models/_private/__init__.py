"""What ``compat_io.models`` alone needs of TensorFlow's private API."""
