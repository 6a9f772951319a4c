"""Move a TensorFlow 1 input pipeline to TensorFlow 2 without changing a number.

Names load on first use, so importing this package neither imports nor changes TensorFlow.
"""

import importlib
import sys
import types
from typing import TYPE_CHECKING, Any, List

from compat_io import _startup
from compat_io.errors import UnsupportedError

__version__ = "0.1.0"

if TYPE_CHECKING:
    from compat_io.data.arrays import from_arrays
    from compat_io.data.image_dataset import image_dataset
    from compat_io.data.iterators import Iterator, iterate
    from compat_io.data.legacy import LegacyInput, from_legacy
    from compat_io.data.mapping import map_numpy, map_seeded, tap
    from compat_io.data.structure import output_shapes, output_types
    from compat_io.files.paths import list_files, read_file
    from compat_io.files.streams import records, text_lines
    from compat_io.images.decode import decode_image, decode_mask
    from compat_io.images.dtypes import convert_dtype
    from compat_io.images.load import load_image, load_mask
    from compat_io.images.resize import resize
    from compat_io.runtime.evaluate import evaluate, function
    from compat_io.runtime.mode import graph_mode, mode, set_mode
    from compat_io.strings.columns import split_columns
    from compat_io.strings.split import split

_HOMES = {
    "mode": "runtime.mode",
    "set_mode": "runtime.mode",
    "graph_mode": "runtime.mode",
    "evaluate": "runtime.evaluate",
    "function": "runtime.evaluate",
    "read_file": "files.paths",
    "list_files": "files.paths",
    "text_lines": "files.streams",
    "records": "files.streams",
    "decode_image": "images.decode",
    "decode_mask": "images.decode",
    "resize": "images.resize",
    "convert_dtype": "images.dtypes",
    "load_image": "images.load",
    "load_mask": "images.load",
    "split": "strings.split",
    "split_columns": "strings.columns",
    "from_arrays": "data.arrays",
    "image_dataset": "data.image_dataset",
    "iterate": "data.iterators",
    "Iterator": "data.iterators",
    "output_types": "data.structure",
    "output_shapes": "data.structure",
    "tap": "data.mapping",
    "map_numpy": "data.mapping",
    "map_seeded": "data.mapping",
    "from_legacy": "data.legacy",
    "LegacyInput": "data.legacy",
}

__all__ = [
    "Iterator",
    "LegacyInput",
    "UnsupportedError",
    "convert_dtype",
    "decode_image",
    "decode_mask",
    "evaluate",
    "from_arrays",
    "from_legacy",
    "function",
    "graph_mode",
    "image_dataset",
    "iterate",
    "list_files",
    "load_image",
    "load_mask",
    "map_numpy",
    "map_seeded",
    "mode",
    "output_shapes",
    "output_types",
    "read_file",
    "records",
    "resize",
    "set_mode",
    "split",
    "split_columns",
    "tap",
    "text_lines",
]


class _LazyPackage(types.ModuleType):
    """A module-level ``__getattr__`` needs Python 3.7; a module subclass works on 3.6."""

    def __getattr__(self, name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'compat_io' has no attribute {name!r}")
        importlib.import_module("compat_io.runtime.mode")  # applies COMPAT_IO_MODE
        value = getattr(importlib.import_module("compat_io." + _HOMES[name]), name)
        setattr(self, name, value)
        return value

    def __dir__(self) -> List[str]:
        return sorted({*vars(self), *__all__})


sys.modules[__name__].__class__ = _LazyPackage
_startup.follow_environment()
