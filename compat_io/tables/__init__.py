"""``csv_dataset``: tables as people save them.

A file goes through ``text``, ``header`` and ``rows``. ``doubts`` finds rows that have a second reading. ``values``
turns rows into arrays with ``cells``, and ``dataset`` hands those to TensorFlow.
"""
