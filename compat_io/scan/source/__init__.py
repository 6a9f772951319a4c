"""Finding, reading and rewriting source files and notebooks. Nothing here knows of TensorFlow."""
