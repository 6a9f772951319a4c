"""Datasets: sources, iterators, mapping and debugging, and the bridge from legacy pipelines."""
