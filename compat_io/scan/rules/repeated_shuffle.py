"""``repeat`` directly on a seeded ``shuffle``, in one chain of calls or through a variable."""

import ast
import functools
from typing import Dict, Optional

from compat_io import legacy_names
from compat_io.scan.datasets import is_dataset
from compat_io.scan.project import Context
from compat_io.scan.references import MAX_HOPS


@functools.lru_cache(maxsize=1)
def _attribute_values(context: Context) -> Dict[ast.AST, ast.AST]:
    """For each reading of an attribute such as ``self.data``, what the file last assigned to it."""
    last: Dict[str, ast.AST] = {}
    values: Dict[ast.AST, ast.AST] = {}
    for node, place in context.module.places.items():
        if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name):
            name = f"{node.value.id}.{node.attr}"
            if isinstance(node.ctx, ast.Store) and isinstance(place.parent, ast.Assign):
                last[name] = place.parent.value
            elif name in last:
                values[node] = last[name]
    return values


def _is_seeded_shuffle(node: Optional[ast.AST]) -> bool:
    if not (isinstance(node, ast.Call) and getattr(node.func, "attr", "") == "shuffle"):
        return False
    seeds = [*node.args[1:2], *(word.value for word in node.keywords if word.arg in ("seed", None))]
    is_sized = bool(node.args) or any(word.arg in ("buffer_size", None) for word in node.keywords)
    return is_sized and any(getattr(seed, "value", True) is not None for seed in seeds)


def check(node: ast.AST, context: Context) -> Optional[legacy_names.Entry]:
    if not isinstance(node, ast.Attribute) or node.attr != "repeat" or context.call_of(node) is None:
        return None
    source: Optional[ast.AST] = node.value
    for _ in range(MAX_HOPS):
        if not isinstance(source, (ast.Name, ast.Attribute)):
            break
        source = context.value_of(source) if isinstance(source, ast.Name) else _attribute_values(context).get(source)
    is_found = _is_seeded_shuffle(source) and is_dataset(node.value, context)
    return legacy_names.lookup_method("shuffle.repeat") if is_found else None
