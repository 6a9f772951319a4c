"""The names of TensorFlow 1.15 that the sweep covers. Each line of names.txt holds the spellings of one object."""

import inspect
import re

from tests.models.calls import reach
from tests.sweep import table

FILE = table.HERE / "names.txt"
_MODULES = """image io io.gfile strings data data.experimental random random.experimental sparse lookup
    lookup.experimental signal spectral audio queue gfile flags app python_io"""
#: The classes for input that 1.15 has at the top alone.
_TOP = """FixedLengthRecordReader IdentityReader LMDBReader ReaderBase TFRecordReader TextLineReader WholeFileReader
    SparseTensorValue"""
#: What models use. Their classes are listed without their methods.
_MODEL_MODULES = "math nn linalg layers losses metrics initializers sets bitwise dtypes debugging quantization manip"
_OF_TRAIN = re.compile(r"Optimizer$|_decay|^piecewise_|MovingAverage$")
#: The methods of the rest of tf.flags are absl's, whichever TensorFlow is installed.
_WITHOUT_METHODS = ("flags.",)
_PROTOCOLS = ("__iter__", "__next__", "__enter__")


def _public(module):
    return [name for name in dir(module) if name[0] != "_" and not inspect.ismodule(getattr(module, name))]


def _methods(kind, listed):
    """Those that a class does not share with a listed class that it derives from."""
    bases = [base for base in kind.__mro__[1:] if base in listed]
    for name in dir(kind):
        member = inspect.getattr_static(kind, name)
        home = next(base for base in kind.__mro__ if name in vars(base))
        is_own = home.__module__.startswith("tensorflow") and not any(hasattr(base, name) for base in bases)
        is_method = isinstance(member, (property, staticmethod, classmethod)) or inspect.isfunction(member)
        is_field = name in getattr(kind, "_fields", ())
        if (name[0] != "_" or name in _PROTOCOLS) and is_own and is_method and not is_field:
            yield name


def _names_in(tf, modules):
    return [f"{module}.{name}" for module in modules.split() for name in _public(reach(tf, module))]


def generate(tf):
    """The text of names.txt, from real 1.15."""
    inputs = _names_in(tf, _MODULES) + _TOP.split()
    models = _names_in(tf, _MODEL_MODULES) + [name for name in _public(tf) if name not in inputs]
    models += [f"Tensor.{operator}" for operator in sorted(tf.Tensor.OVERLOADABLE_OPERATORS)]
    groups = {}
    for name in inputs + models + _names_in(tf, "train"):
        thing = reach(tf, name)
        key = id(thing) if callable(thing) else name
        is_wanted = not name.startswith("train.") or key in groups or _OF_TRAIN.search(name[len("train.") :])
        if is_wanted and type(thing).__name__ != "_Feature":  # from __future__
            groups.setdefault(key, []).append(name)
    lines = list(groups.values())
    classes = {reach(tf, each[0]): each for each in lines if each[0] in inputs and inspect.isclass(reach(tf, each[0]))}
    for kind, group in classes.items():
        if not group[0].startswith(_WITHOUT_METHODS):
            lines += [[f"{name}.{method}" for name in group] for method in _methods(kind, classes)]
    return "".join(sorted(" ".join(line) + "\n" for line in lines))


def groups():
    return [line.split() for line in FILE.read_text().splitlines()]


def claimed():
    return {name for module in table.MODULES for case in table.cases(module) for name in case.names}


def excused():
    return {name: reason for module in table.MODULES for name, reason in table.excuses(module).items()}


def missing():
    """The objects that have neither a case nor a reason, under any spelling."""
    known = claimed() | set(excused())
    return [group for group in groups() if known.isdisjoint(group)]


def _original(tf, name):
    """The drop-in wraps some of TensorFlow's functions, only to rename them or to refuse them in eager mode."""
    thing = reach(tf, name)
    if str(getattr(thing, "__module__", "")) == f"compat_io.v1.{name}".rpartition(".")[0]:
        return thing.__bases__[0] if inspect.isclass(thing) else inspect.unwrap(thing)
    return inspect.unwrap(thing) if inspect.isfunction(thing) else thing


def false_twins(tf):
    """Spellings that lean on a twin's case, and in this ``tf`` are another object. A method goes with its class."""
    known, reasons = claimed(), excused()
    for group in groups():
        twins = [name for name in group if name in known]
        owner = group[0].rpartition(".")[0]
        if twins and len(group) > 1 and not (owner and inspect.isclass(reach(tf, owner))):
            originals = [_original(tf, twin) for twin in twins]
            yield from (name for name in group if name not in reasons and _original(tf, name) not in originals)
