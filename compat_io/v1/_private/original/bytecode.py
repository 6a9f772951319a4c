"""Keras saves the function of a Lambda layer as bytecode. This module is the ``marshal`` that it does so with."""

import importlib.util
import marshal
import sys
import types
from typing import Any, Dict, Optional

from compat_io._types import Symbol
from compat_io.errors import UnsupportedError


def dumps(code: types.CodeType) -> bytes:
    return marshal.dumps(code) + importlib.util.MAGIC_NUMBER  # marshal ignores what follows the code


def loads(data: bytes) -> Any:
    """Another Python's bytecode can crash this one, or compute something else. TensorFlow 1 ran on 3.7 at most."""
    if data.endswith(importlib.util.MAGIC_NUMBER) or sys.version_info < (3, 8):
        return marshal.loads(data)
    raise UnsupportedError("its function was saved as the bytecode of another version of Python")


def naming_the_layer(plain: Symbol) -> Symbol:
    """Wraps ``Lambda.from_config``, so that an unreadable function is reported with the way round it."""

    def from_config(cls: type, config: Dict[str, Any], custom_objects: Optional[Dict[str, Any]] = None) -> Symbol:
        try:
            return plain.__func__(cls, config, custom_objects)
        except UnsupportedError as error:
            raise UnsupportedError(
                f"the Lambda layer {config.get('name')!r} cannot be loaded: {error}. Build the model with the code "
                "that made it, and call model.load_weights on the same file."
            ) from None

    return classmethod(from_config)
