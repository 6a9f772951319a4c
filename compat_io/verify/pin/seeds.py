"""Gives both sides the same draws. A seed follows from the run's seed and from where the user's code asked for it."""

import contextlib
import hashlib
import os
import random
import sys
import tempfile  # noqa: F401 - imported now, so that it keeps the real random.Random for its names
from types import FrameType, ModuleType
from typing import Any, Dict, Iterator, Optional, Tuple

import numpy as np

from compat_io import _imports
from compat_io.launch.user_code import is_standard
from compat_io.verify.patching import Plain, around
from compat_io.verify.sites import Sites

_LARGEST = 2**31 - 1
_LIBRARIES = {"tensorflow", "tensorflow_core", "keras", "tf_keras"}


class Seeds:
    def __init__(self, seed: int, sites: Sites) -> None:
        self.seed, self.sites = seed, sites
        self._importing = False

    def hashed(self, text: str) -> int:
        digest = hashlib.sha256(f"{self.seed} {text}".encode("utf-8", "backslashreplace")).digest()
        return 1 + int.from_bytes(digest[:8], "big") % (_LARGEST - 1)

    def next(self, kind: str) -> int:
        return self.hashed(f"{kind} {self.sites.numbered(kind, self.sites.here())}")

    def pin_python(self) -> None:
        """Seeds Python's and NumPy's global generators, and each new one that the system would have seeded."""
        random.seed(self.seed)
        np.random.seed(self.seed)

        def seeded(plain: Plain, *args: Any, **kwargs: Any) -> Any:
            given = [value for value in (*args, *kwargs.values()) if value is not None]
            return plain(*args, **kwargs) if given else plain(self.next("import" if self._importing else "Python"))

        for owner, name in ((random, "seed"), (np.random, "seed"), (np.random, "default_rng")):
            if hasattr(owner, name):
                around(owner, name)(seeded)
        for owner, name in ((random, "Random"), (np.random, "RandomState"), (np.random, "SeedSequence")):
            if hasattr(owner, name):
                setattr(owner, name, _seeding(getattr(owner, name), seeded))

        @around(os, "urandom")
        def urandom(plain: Plain, size: int) -> Any:
            """Gym seeds its environments from this. What Python and TensorFlow ask for are names and keys."""
            caller = sys._getframe(2).f_globals
            is_data = (
                not is_standard(caller.get("__file__") or "")
                and str(caller.get("__name__")).split(".")[0] not in _LIBRARIES
            )
            return (
                np.random.RandomState(self.next("urandom")).bytes(size)
                if is_data and not self._importing
                else plain(size)
            )

        _imports.around_import(None, self._keeping_draws)

        around(np.linalg, "svd")(_with_settled_signs)

        # Keras draws seeds from the global generators, on some releases and not on others. Its loaders draw data.
        for owner, spare in ((random, random.Random(self.seed)), (np.random, np.random.RandomState(self.seed))):

            @around(owner, "randint")
            def randint(plain: Plain, *args: Any, _spare: Any = spare, **kwargs: Any) -> Any:
                caller = str(sys._getframe(2).f_globals.get("__name__")).split(".")
                is_seed = caller[0] in _LIBRARIES and "preprocessing" not in caller
                return (_spare.randint if is_seed else plain)(*args, **kwargs)

    @contextlib.contextmanager
    def _keeping_draws(self, module: ModuleType) -> Iterator[None]:
        """Restores the global generators after a library's import: some draw then, and the sides' libraries differ."""
        if self._importing or self.sites.code.owns(vars(module)):
            yield
            return
        states = random.getstate(), np.random.get_state()
        self._importing = True
        try:
            yield
        finally:
            self._importing = False
            random.setstate(states[0])
            np.random.set_state(states[1])

    def get_seed(self, op_seed: Any, caller: FrameType) -> Tuple[Optional[int], Any]:
        """Replaces TensorFlow's. Ops that the user gave one seed still draw alike, as a picture and its mask must."""
        if op_seed is not None:
            return self.hashed("graph"), op_seed % _LARGEST
        # Before 1.14 a dataset's op is made later, with its iterator. This call is where the user asked for it.
        if ".data." in caller.f_globals["__name__"] and caller.f_code.co_name in ("__init__", "get_seed"):
            return self.hashed("graph"), self.next("dataset")
        return None, None

    def pin_op(self, op_type: str, keywords: Dict[str, Any], shape: object = "") -> bool:
        """Seeds a new op that takes seeds and has none, and says so. Ops are surer to count than ``get_seed``.

        Those of each ``shape`` are counted apart.
        """
        lacks = all(
            isinstance(keywords.get(name, ""), (int, type(None))) and not keywords[name] for name in ("seed", "seed2")
        )
        if lacks:
            keywords.update(seed=self.hashed("graph"), seed2=self.next(f"{op_type.rstrip('V23')}{shape}"))
        return lacks


def _with_settled_signs(plain: Plain, *args: Any, **kwargs: Any) -> Any:
    """Keras's orthogonal initialiser takes the SVD of a random matrix, and each vector's sign is up to the LAPACK.

    Any other caller may be making the model's inputs, where another sign is a difference to report.
    """
    found = plain(*args, **kwargs)
    if str(sys._getframe(2).f_globals.get("__name__")).endswith("keras.initializers"):
        left, values, right = found
        signs = np.where(right[: len(values), 0] < 0, -1, 1)
        left[:, : len(values)] *= signs
        right[: len(values)] *= signs[:, None]
    return found


def _seeding(real: type, seeded: Plain) -> type:
    """A subclass of a generator that is never seeded by the system, and that ``isinstance`` takes for the real one."""

    class Kind(type):
        def __instancecheck__(cls, value: object) -> bool:
            return isinstance(value, real) if cls is stand_in else super().__instancecheck__(value)

    def start(self: object, *args: Any, **kwargs: Any) -> None:
        seeded(super(stand_in, self).__init__, *args, **kwargs)

    stand_in: Any = Kind(real.__name__, (real,), {"__init__": start, "__module__": real.__module__})
    return stand_in
