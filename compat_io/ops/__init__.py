"""What the operations are built from: checks of arguments and data, branches, and calls into Python."""
