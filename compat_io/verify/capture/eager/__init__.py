"""Sees what eager code does. ``training`` follows its variables and gradients, and ``reading`` its data and values.

A ``tf.function`` still runs as a graph, so that what it froze when it was traced stays frozen. ``hooks`` has the means.
"""
