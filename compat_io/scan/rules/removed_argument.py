"""A call of a function that a library has kept, with arguments that it no longer takes."""

import ast
from typing import Optional

from compat_io.legacy_names import Entry
from compat_io.scan import removals
from compat_io.scan.project import Context
from compat_io.scan.references import last_word

_RENAMED = {
    "numpy.reshape": ("newshape", "the shape as the second argument, with no keyword"),
    **{
        "numpy." + name: ("interpolation", "`method=`")
        for name in ("percentile", "quantile", "nanpercentile", "nanquantile")
    },
}
_NOW_NEEDED = {
    "yaml.load": ("Loader", "`yaml.safe_load`"),
    "yaml.load_all": ("Loader", "`yaml.safe_load_all`"),
    "h5py.File": ("mode", 'the mode "a" to write, or "r" to read'),
}
_UNEVEN = "newer releases of NumPy refuse a list of arrays of several shapes"
_NO_GENERATOR = {"numpy." + name for name in ("sum", "stack", "hstack", "vstack", "dstack", "column_stack")}


def _literal(node: Optional[ast.AST]) -> object:
    """The value of a constant. Before Python 3.8, strings and numbers keep it under other names."""
    return getattr(node, {"Str": "s", "Num": "n"}.get(type(node).__name__, "value"), None)


def _is_float(node: ast.AST) -> bool:
    return isinstance(getattr(node, "op", None), ast.Div) or isinstance(_literal(node), float)


def _is_set(node: ast.AST) -> bool:
    name = last_word(getattr(node, "func", None))
    return isinstance(node, (ast.Set, ast.SetComp)) or name in ("set", "frozenset", "keys", "items")


def _revived(name: str, call: ast.Call) -> Optional[Entry]:
    """The calls that ``run`` makes work again, as far as the source shows them."""
    if any(word.arg is None for word in call.keywords) or any(isinstance(each, ast.Starred) for each in call.args):
        return None
    keywords = {word.arg: word.value for word in call.keywords}
    separator = [*call.args[3:], keywords.get("sep")][0]
    if name == "numpy.fromstring" and (separator is None or _literal(separator) == ""):
        return removals.revived("numpy.fromstring(bytes)", "`numpy.frombuffer(data, dtype).copy()`")
    if name in ("numpy.save", "numpy.savez", "numpy.savez_compressed") and "get_weights" in removals.words(call):
        return removals.revived(f"{name}(weights)", "`numpy.savez(path, *weights)`", _UNEVEN)
    if name in _NOW_NEEDED and len(call.args) < 2 and _NOW_NEEDED[name][0] not in keywords:
        return removals.revived(f"{name}(no {_NOW_NEEDED[name][0]})", _NOW_NEEDED[name][1])
    if name in ("random.randint", "random.randrange") and any(map(_is_float, call.args)):
        return removals.revived(f"{name}(float)", "`int(...)` around it")
    if name == "random.sample" and any(map(_is_set, call.args[:1])):
        return removals.revived("random.sample(set)", "`list(...)` around it")
    if name == "random.shuffle" and len(call.args) + len(keywords) == 2:
        return removals.revived(
            "random.shuffle(random=)", "`random.Random(seed).shuffle(x)`, which gives another order"
        )
    return None


def _entry(name: str, call: ast.Call) -> Optional[Entry]:
    keywords = {word.arg: word.value for word in call.keywords}
    if name in _RENAMED and _RENAMED[name][0] in keywords:
        return removals.gone(f"{name}({_RENAMED[name][0]}=)", _RENAMED[name][1])
    if name in _NO_GENERATOR and call.args and isinstance(call.args[0], ast.GeneratorExp):
        return removals.gone(f"{name}(generator)", "the built-in `sum`" if name == "numpy.sum" else "a list: `[...]`")
    if name == "scipy.fft":  # a module today
        return removals.gone("scipy.fft()", "`numpy.fft.fft`")
    if name == "numpy.array" and _literal(keywords.get("copy")) is False:
        entry = removals.gone("numpy.array(copy=False)", "`numpy.asarray`")
        return entry._replace(why="NumPy 2 raises an error where it has to copy, and NumPy 1 copied")
    return _revived(name, call)


def check(node: ast.AST, context: Context) -> Optional[Entry]:
    name = context.meaning(node.func) if isinstance(node, ast.Call) else None
    entry = _entry(name, node) if isinstance(name, str) and isinstance(node, ast.Call) else None
    return None if entry is None or removals.has_fallback(node, context) else entry
