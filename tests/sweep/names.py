"""The input-side names of TensorFlow 1.15. Each line of names.txt holds the spellings of one object."""

import inspect

from tests.models.calls import reach
from tests.sweep import table

FILE = table.HERE / "names.txt"
_MODULES = """image io io.gfile strings data data.experimental random random.experimental sparse lookup
    lookup.experimental signal spectral audio queue gfile flags app python_io"""
#: Where other spellings of their names are.
_ALIASES = ("", "train.", "nn.", "dtypes.", "debugging.")
#: Names that 1.15 has at the top alone.
_TOP = """FixedLengthRecordReader IdentityReader LMDBReader ReaderBase TFRecordReader TextLineReader WholeFileReader
    SparseTensorValue extract_image_patches initialize_all_tables sparse_matmul sparse_to_dense string_split
    string_to_hash_bucket string_to_number substr tables_initializer"""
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


def generate(tf):
    """The text of names.txt, from real 1.15."""
    names = [f"{module}.{name}" for module in _MODULES.split() for name in _public(reach(tf, module))]
    names = [name for name in names if type(reach(tf, name)).__name__ != "_Feature"]  # from __future__
    groups = {}
    for name in names + _TOP.split():
        thing = reach(tf, name)
        groups.setdefault(id(thing) if callable(thing) else name, []).append(name)
    for prefix in _ALIASES:
        for name in _public(reach(tf, prefix[:-1]) if prefix else tf):
            group = groups.get(id(reach(tf, prefix + name)))
            if group is not None and prefix + name not in group:
                group.append(prefix + name)
    lines = list(groups.values())
    classes = {reach(tf, group[0]): group for group in lines if inspect.isclass(reach(tf, group[0]))}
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
        if twins and not (owner and inspect.isclass(reach(tf, owner))):
            originals = [_original(tf, twin) for twin in twins]
            yield from (name for name in group if name not in reasons and _original(tf, name) not in originals)
