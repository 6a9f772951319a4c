"""The cases, one file for each family of names. See the docstring of tests.sweep."""
