"""Splitting strings into tokens and columns."""
