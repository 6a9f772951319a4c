"""Comparing two recordings and explaining how they differ, with NumPy alone."""
