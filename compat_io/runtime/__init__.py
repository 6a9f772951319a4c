"""The mode, and the two ways to run: ``graph`` and ``eager``."""
