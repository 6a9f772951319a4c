"""``import keras`` gives the Keras of TensorFlow 1's time only under ``compat-io run``, and that lacks some names."""

import ast
import functools
import gzip
import json
import os
from typing import Dict, Optional

from compat_io.legacy_names import NOT_COVERED, Entry
from compat_io.scan import guards
from compat_io.scan.project import Context
from compat_io.scan.removals import NEEDS_RUN

PACKAGES = ("keras", "keras_applications", "keras_preprocessing")
#: The release that ``compat-io setup`` fetches, and the last one that is more than a way to ``tf.keras``.
DEFAULT, LAST = "2.2.4", "2.3.1"
#: For each of the two, the names in each module. ``tools/list_keras_names.py`` writes it.
FILE = os.path.join(os.path.dirname(__file__), "keras_names.json.gz")
_WHY = f"is standalone Keras: `compat-io run` gives Keras {DEFAULT}, and plain `python` the one that is installed"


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
    if _lacks(DEFAULT, name) and not guards.is_guarded(node, name, context):
        use = f"a name of Keras {DEFAULT}; code for Keras 3 needs no `compat-io run`"
        if not _lacks(LAST, name):
            use = f"`compat-io setup --keras {LAST}`, which has it"
        return Entry(name, NOT_COVERED, f"Keras {DEFAULT}, which `compat-io run` gives, does not have it", use)
    if isinstance(parent, ast.Import) or (isinstance(parent, ast.ImportFrom) and node is parent.names[0]):
        return Entry(name.partition(".")[0], NEEDS_RUN, _WHY, "")
    return None
