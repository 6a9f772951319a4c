"""Lets a pickle that legacy code loads name ``tensorflow.*`` and ``keras.*`` as it did on TensorFlow 1.

pickle looks for a module in ``sys.modules``, where the real ones are, so the import hook cannot do this.
"""

import contextlib
import functools
import io
import pickle
from types import ModuleType
from typing import Any, Callable, Iterator, Optional, Sequence

from compat_io.store import NotSetUp


@contextlib.contextmanager
def finding_legacy_names(legacy: Callable[[str, Sequence[str]], Optional[ModuleType]]) -> Iterator[None]:
    """``legacy`` answers an import as it is answered for legacy code. What it lacks is looked for as usual."""
    plain = {name: getattr(pickle, name) for name in ("Unpickler", "load", "loads")}

    class Unpickler(plain["Unpickler"]):  # type: ignore[misc,valid-type]
        def find_class(self, module: str, name: str) -> Any:
            try:
                found = legacy(module, ["__name__"])
                if found is not None:
                    return functools.reduce(getattr, name.split("."), found)
            except (ImportError, AttributeError) as error:
                if isinstance(error, NotSetUp):
                    raise
            return super().find_class(module, name)

    def load(file: Any, **options: Any) -> Any:
        return Unpickler(file, **options).load()

    vars(pickle).update(Unpickler=Unpickler, load=load, loads=lambda data, **options: load(io.BytesIO(data), **options))
    try:
        yield
    finally:
        vars(pickle).update(plain)
