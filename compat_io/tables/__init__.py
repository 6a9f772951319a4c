"""``csv_dataset``: tables as people save them.

``rows`` finds a file's separator and rows, ``header`` its column names, and ``cells`` reads one cell. ``values`` turns
rows into arrays, and ``dataset`` hands those to TensorFlow.
"""
