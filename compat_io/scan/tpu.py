"""Whether a name that is not covered matters only to a run on a TPU."""

import ast
import re

from compat_io.scan.project import Context
from compat_io.scan.removals import ancestors
from compat_io.scan.steps import is_main_test

_TPU = re.compile(r"tf\.(.*\.)?(tpu(\.|$)|TPU)")
_CHOICES = (ast.If, ast.IfExp, ast.BoolOp, ast.Try, ast.Lambda)


def is_only_for_tpu(node: ast.AST, name: str, context: Context) -> bool:
    """True for a TPU's name, unless every run fails on it: at the top level or in ``main``, and under no condition."""
    if not _TPU.match(name):
        return False
    if name.startswith("tf.contrib.") and context.call_of(node) is None:
        return True  # The drop-in lets it be imported.
    return any(
        parent.name != "main" if isinstance(parent, ast.FunctionDef) else isinstance(parent, _CHOICES)
        for child, parent in ancestors(node, context)
        if not is_main_test(parent) and child is not getattr(parent, "test", None)
    )
