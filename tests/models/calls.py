"""Calls of model names, and what they give.

    python -m tests.models.calls slim_layers

on real TensorFlow 1.15 saves the expected values for that file in ``cases/``. The cases are legacy code: they import
``tensorflow``, and know nothing of compat_io.
"""

import functools
import importlib
import pathlib
import re
import sys
import zlib

import numpy as np

CASES = pathlib.Path(__file__).resolve().parent / "cases"
FILES = sorted(path.stem for path in CASES.glob("[!_]*.py"))
_registered = {}


def calls(names):
    """Marks a function as the case for ``names``, which are written as in the table of names.

    It runs once for each, in a new graph, and is given the thing of that name, which it must use. What it returns is
    evaluated: tensors, arrays, strings and numbers, nested in any way. Returning a function instead has that called
    with the session, for a case that takes several runs.
    """

    def register(case):
        for word in names.split():
            head, choices, tail = re.fullmatch(r"([^{]*)(?:{(.*)}(.*))?", word).groups("")
            for choice in choices.split(","):
                _registered.setdefault(case.__module__.rpartition(".")[2], {})[head + choice + tail] = case
        return case

    return register


def numbers(*shape, seed=0):
    """Float32 from -1 to 1."""
    return np.random.RandomState(seed).uniform(-1, 1, shape).astype(np.float32)


def cases(file):
    """The case for each name, with the file's own ``tf``."""
    return importlib.import_module("tests.models.cases." + file).tf, _registered[file]


def reach(tf, name):
    if name.startswith("python."):  # legacy code imports these
        module, _, last = name.rpartition(".")
        return getattr(importlib.import_module(f"{tf.__name__}.{module}"), last)
    if name.startswith("keras_alone."):  # not under tf: in what that file's own `import keras` gave
        return reach(sys.modules["tests.models.cases.keras_alone"].keras, name.partition(".")[2])
    return functools.reduce(getattr, name.split("."), tf)


def _flat(value):
    if isinstance(value, dict):
        value = [[key, value[key]] for key in sorted(value)]
    return [leaf for item in value for leaf in _flat(item)] if isinstance(value, (list, tuple)) else [value]


def _array(value):
    value = np.asarray("None" if value is None else value)
    return value.astype(bytes) if value.dtype.kind in "OU" else value


def _start_of(variable):
    return numbers(*variable.shape.as_list(), seed=zlib.crc32(variable.op.name.encode())) / 2


def run(tf, name, case):
    """The arrays that a case gives, after the name and shape of each variable that it made.

    Trainable variables get values that follow from their names, because an initialiser with no seed draws anew.
    """
    with tf.Graph().as_default():
        result = case(reach(tf, name))
        made = [f"{each.op.name} {each.shape.as_list()}" for each in tf.global_variables() + tf.local_variables()]
        with tf.Session() as session:
            session.run([tf.global_variables_initializer(), tf.local_variables_initializer(), tf.tables_initializer()])
            floats = [each for each in tf.trainable_variables() if each.dtype.is_floating]
            starts = {each.initializer.inputs[1]: _start_of(each) for each in floats}
            session.run([each.initializer for each in floats], starts)
            leaves = _flat(result(session) if callable(result) else result)
            tensors = {n: leaf for n, leaf in enumerate(leaves) if tf.is_tensor(leaf)}
            values = session.run(tensors) if tensors else {}
    return [_array("\n".join(sorted(made))), *map(_array, _flat([values.get(n, x) for n, x in enumerate(leaves)]))]


def main(file):
    tf, found = cases(file)
    assert tf.__version__.startswith("1.15"), "the expected values come from TensorFlow 1.15"
    # A name that had left contrib by 1.15 must give what 1.15 gives under its new name: see the file's IN_115.
    moved = getattr(sys.modules["tests.models.cases." + file], "IN_115", {})
    results = {name: run(tf, moved.get(name, name), case) for name, case in found.items()}
    arrays = {f"{name}/{n}": array for name in found for n, array in enumerate(results[name])}
    np.savez_compressed(str(CASES / (file + ".npz")), **arrays)


if __name__ == "__main__":
    importlib.import_module("tests.models.calls").main(sys.argv[1])  # the copy that the cases register with
