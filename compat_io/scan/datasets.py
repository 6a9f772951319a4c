"""Whether an expression is a tf.data dataset or iterator, as far as source code can tell."""

import ast
import re
from typing import Optional

from compat_io import legacy_names
from compat_io.scan.project import Context
from compat_io.scan.references import last_word

_MAKERS = re.compile(r"tf\.(contrib\.)?data\.|tf\.python\.data\.")
_METHODS = {
    *("apply", "batch", "cache", "concatenate", "enumerate", "filter", "flat_map", "interleave", "map"),
    *("padded_batch", "prefetch", "repeat", "shard", "shuffle", "skip", "take", "unbatch", "window", "with_options"),
}
#: Methods that no other common library has.
ITERATOR_METHODS = {"make_initializable_iterator", "make_one_shot_iterator", "make_initializer", "string_handle"}
_TELLING_NAME = re.compile(r"(?i)data_?set|iterator|(^|_)(ds|iter)(_|$)")
_RELATED = re.compile(r"compat_io\.|tensorflow_(datasets|io)\.")
_RIVALS = re.compile(r"(datasets|torch\w*|webdataset|ray|sklearn|paddle|mindspore)\.")
_MAX_HOPS = 500


def is_dataset(start: ast.AST, context: Context) -> bool:
    """Follows method chains and variables back to a TensorFlow call. Where the trail ends, names are the evidence."""
    node: Optional[ast.AST] = start
    telling = False
    for _ in range(_MAX_HOPS):
        if isinstance(node, ast.Call):
            name = context.name(node.func)
            if name is not None:
                return bool(_MAKERS.match(legacy_names.lookup(name).name))
            maker = context.meaning(node.func)
            if isinstance(maker, str):  # imported from a package that is not being scanned
                return bool(_RELATED.match(maker) or (_TELLING_NAME.search(maker) and not _RIVALS.match(maker)))
            method = node.func.attr if isinstance(node.func, ast.Attribute) else ""
            if method in ITERATOR_METHODS or method in ("padded_batch", "prefetch"):
                return True
            if method not in _METHODS:
                return telling or bool(_TELLING_NAME.search(last_word(node.func)))
            node = node.func.value  # type: ignore[attr-defined]
        elif isinstance(node, (ast.Name, ast.Attribute)):
            if context.meaning(node) is not None:
                return False  # a module, or something in one
            telling = telling or bool(_TELLING_NAME.search(last_word(node)))
            node = context.value_of(node)
        else:
            return telling and (node is None or isinstance(node, (ast.Subscript, ast.IfExp)))
    return telling
