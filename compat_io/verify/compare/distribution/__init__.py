"""Comparing two recordings whose random draws differ, by how their values are spread. See docs/commands.md.

``pairing`` decides which fields belong together. ``survey`` reads every step for dtypes, shapes and ranges, and
``sample`` reads a bounded part again for the statistics in ``measures``. ``checks`` and ``links`` turn those into
scores, ``chance`` says which gaps between the sides are too large for chance, and ``comparison`` gives the verdict.
"""
