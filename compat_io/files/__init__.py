"""Reading files, always through TensorFlow's own file system layer."""
