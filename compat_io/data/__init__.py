"""Datasets: sources, iterators, mapping and debugging. A *pass* is one loop over a dataset from its start."""
