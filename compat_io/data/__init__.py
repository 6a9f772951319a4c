"""Datasets: sources, iterators, mapping and debugging."""
