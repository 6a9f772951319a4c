"""Runs every legacy program as it is written, and saves the arrays.

    python tests/v1/proof.py tests/v1/tf115.npz

on real TensorFlow 1.15 makes the expected values. This file knows nothing of compat_io.
"""

import importlib
import importlib.util
import pathlib
import re
import sys
import tempfile

import numpy as np

HERE = pathlib.Path(__file__).resolve().parent
PROGRAMS = HERE / "programs"
JPEGS = HERE.parent / "golden"
PIPELINES = [
    (path.stem, name)
    for path in sorted(PROGRAMS.glob("*.py"))
    for name in re.findall(r"^def (\w+_pipeline)\(", path.read_text("utf-8"), re.MULTILINE)
]
CALLS = re.findall(r'^    "(\w+)": ', (PROGRAMS / "legacy_calls.py").read_text("utf-8"), re.MULTILINE)


def _leaves(value):
    if hasattr(value, "dense_shape"):
        value = [value.indices, value.values, value.dense_shape]
    if isinstance(value, dict):
        value = [value[key] for key in sorted(value)]
    if isinstance(value, (list, tuple)):
        return [leaf for item in value for leaf in _leaves(item)]
    if isinstance(value, bytes) or value.dtype == object:  # with a mark, as NumPy drops a string's trailing NULs
        return [np.array([text + b"$" for text in np.asarray(value, object).flat], bytes).reshape(np.shape(value))]
    return [np.asarray(value)]


def arrays(name, steps):
    steps = [_leaves(step) for step in steps]
    if name.startswith("unordered"):
        steps.sort(key=lambda leaves: [leaf.tobytes() for leaf in leaves])
    return {f"{name}/{step}/{n}": leaf for step, leaves in enumerate(steps) for n, leaf in enumerate(leaves)}


def main(output):
    sys.path.insert(0, str(PROGRAMS))
    import legacy_calls
    import legacy_common
    import legacy_handles

    found = arrays("train", [legacy_handles.train()])
    for name in CALLS:
        found.update(arrays(name, [legacy_calls.run(legacy_calls.CALLS[name])]))
    with tempfile.TemporaryDirectory() as folder:
        legacy_common.write_data(folder, str(JPEGS))
        for module, name in PIPELINES:
            pipeline = getattr(importlib.import_module(module), name)
            found.update(arrays(name, legacy_common.read_all(pipeline, folder)))
    np.savez_compressed(output, **found)


if __name__ == "__main__":
    main(sys.argv[1])
