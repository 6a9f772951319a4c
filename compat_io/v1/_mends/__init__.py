"""Names that the installed release still has, changed back to give what TensorFlow 1.15 gave."""
