"""A name of TensorFlow Hub's API for TensorFlow 1, which tensorflow-hub 0.16 removed."""

import ast
import importlib.util
import os
from typing import Optional

from compat_io.legacy_names import NOT_COVERED, Entry
from compat_io.scan import guards
from compat_io.scan.project import Context
from compat_io.scan.removals import NEEDS_RUN

_REMOVED = (
    "Module ModuleSpec load_module_spec create_module_spec create_module_spec_from_saved_model add_signature "
    "attach_message eval_function_for_module LatestModuleExporter register_module_for_export text_embedding_column "
    "text_embedding_column_v2 sparse_text_embedding_column image_embedding_column ImageModuleInfo "
    "attach_image_module_info get_expected_image_size get_num_image_channels"
)
PACKAGE = "tensorflow_hub"
_NAMES = {f"{PACKAGE}.{name}" for name in _REMOVED.split()}
_WHY = "tensorflow-hub has it up to 0.15, which imports names that TensorFlow 2.16 removed"
_INSTALL = '`python -m pip install --no-deps "tensorflow-hub==0.15.0" "setuptools<80"`'
_RUN = f"`compat-io run --package {PACKAGE}`"


def _is_installed() -> bool:
    """Whether the installed release has these names."""
    spec = importlib.util.find_spec(PACKAGE)
    folders = spec.submodule_search_locations if spec else None
    return any(os.path.exists(os.path.join(folder, "native_module.py")) for folder in folders or ())


def check(node: ast.AST, context: Context) -> Optional[Entry]:
    name = context.meaning(node) if isinstance(node, (ast.Attribute, ast.alias)) else None
    if not isinstance(name, str) or name not in _NAMES or guards.is_guarded(node, name, context):
        return None
    if _is_installed():
        return Entry(name, NEEDS_RUN, _WHY, _RUN)
    return Entry(name, NOT_COVERED, _WHY, f"{_INSTALL}, and then {_RUN}")
