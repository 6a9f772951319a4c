"""``import keras`` gives the Keras of TensorFlow 1's time only under ``compat-io run``, and that lacks some names."""

import ast
import functools
import gzip
import json
import os
from typing import Dict, Optional

from compat_io import store
from compat_io.legacy_names import NOT_COVERED, Entry
from compat_io.scan import guards
from compat_io.scan.project import Context
from compat_io.scan.removals import NEEDS_RUN
from compat_io.store.wheels import DEFAULT_KERAS

PACKAGES = ("keras", "keras_applications", "keras_preprocessing")
#: The last release that is more than a way to ``tf.keras``.
_LAST = "2.3.1"
#: For the default release and the last, the names in each module. ``tools/list_keras_names.py`` writes it.
FILE = os.path.join(os.path.dirname(__file__), "keras_names.json.gz")


@functools.lru_cache(maxsize=1)
def _listed() -> Dict[str, Dict[str, str]]:
    with gzip.open(FILE, "rt") as file:
        return dict(json.load(file))


def _lacks(release: str, name: str) -> bool:
    modules, parts = _listed()[release], name.split(".")
    owners = (".".join(parts[:end]) for end in range(1, len(parts)))
    return any(owner in modules and f" {part} " not in f" {modules[owner]} " for owner, part in zip(owners, parts[1:]))


def check(node: ast.AST, context: Context) -> Optional[Entry]:
    name, parent = context.meaning(node), context.parent(node)
    if not isinstance(name, str) or name.partition(".")[0] not in PACKAGES:
        return None
    if isinstance(node, ast.alias):
        name = ".".join(filter(None, (getattr(parent, "module", ""), node.name.strip("*"))))
    elif not isinstance(getattr(node, "ctx", None), ast.Load) or isinstance(parent, ast.Attribute):
        return None
    chosen = store.keras_version() or DEFAULT_KERAS
    if chosen in _listed() and _lacks(chosen, name) and not guards.is_guarded(node, name, context):
        use = f"a name of Keras {chosen}; code for Keras 3 needs no `compat-io run`"
        if not _lacks(_LAST, name):
            use = f"`compat-io setup --keras {_LAST}`, which has it"
        return Entry(name, NOT_COVERED, f"Keras {chosen}, which `compat-io run` gives, does not have it", use)
    if isinstance(parent, ast.Import) or (isinstance(parent, ast.ImportFrom) and node is parent.names[0]):
        why = f"is standalone Keras: `compat-io run` gives Keras {chosen}, and plain `python` the one that is installed"
        return Entry(name.partition(".")[0], NEEDS_RUN, why, "")
    return None
