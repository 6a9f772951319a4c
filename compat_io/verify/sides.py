"""Records the old and the new side of ``compat-io verify``, each in a process of its own."""

import contextlib
import os
import tempfile
import time
from typing import Iterator, NamedTuple, Optional, Tuple

from compat_io.errors import CannotRun
from compat_io.launch import checkouts
from compat_io.launch.target import Target
from compat_io.verify.record import function, leftovers
from compat_io.verify.recording import Recording


class Side(NamedTuple):
    #: ``FILE.py:FUNC``. The new side has None where it is the old one again.
    target: Optional[str]
    mode: Optional[str]
    python: Optional[str] = None


@contextlib.contextmanager
def folder_for_recordings(keep: Optional[str]) -> Iterator[str]:
    if not keep:
        with tempfile.TemporaryDirectory(prefix="compat-io-") as folder:
            yield folder
        return
    try:
        os.makedirs(keep, exist_ok=True)
    except OSError as error:
        raise CannotRun(f"cannot make the folder {keep}: {error.strerror}") from None
    yield keep


def pair_in(folder: str) -> Tuple[str, str]:
    return os.path.join(folder, "old.npz"), os.path.join(folder, "new.npz")


@contextlib.contextmanager
def replacing_pair(folder: str) -> Iterator[Tuple[str, str]]:
    """Gives two paths to record to. Their files replace the pair in ``folder`` only if the block ends well."""
    old, new = pair_in(folder)
    for path in (old, new):
        if os.path.exists(path) and not os.path.isfile(path):
            raise CannotRun(f"cannot write {path}: it is not a regular file")
    try:
        staging = tempfile.TemporaryDirectory(prefix=".compat-io-", dir=os.path.abspath(folder))
    except OSError as error:
        raise CannotRun(f"cannot write in {folder}: {error.strerror}") from None
    with staging:
        made = pair_in(staging.name)
        try:
            yield made
        except CannotRun:
            if os.path.isfile(made[0]) and not os.path.lexists(old) and not os.path.lexists(new):
                os.replace(made[0], old)  # it displaces nothing, and may have taken long
            raise
        with contextlib.suppress(FileNotFoundError):
            os.remove(new)  # first, so that at no moment do the recordings of two runs look like a pair
        os.replace(made[0], old)
        os.replace(made[1], new)


def record_functions(old: Side, new: Side, steps: Optional[int], legacy: bool, folder: str) -> Tuple[str, str]:
    """The paths of the two recordings, which are made in ``folder``."""
    first, second = Target(old.target or ""), Target(new.target or old.target or "")
    across_modes = not new.target and not old.python
    if across_modes:
        old, new = old._replace(mode=old.mode or "graph"), new._replace(mode=new.mode or "eager")
        if old.mode == new.mode:
            raise CannotRun(
                f"both sides would run in {old.mode} mode: give NEW or --old-python, or leave out the modes"
            )
    started = time.time()
    with replacing_pair(folder) as paths:
        for path, target, other, (_, mode, python) in zip(paths, (first, second), (second, first), (old, new)):
            # A rewritten function never gets the drop-in, which would give it TF1's numbers and hide the differences.
            same = (target.file, target.function) == (first.file, first.function)
            with checkouts.apart(target.folder, other.folder), leftovers.since(started):
                status = function.in_new_process(function.Job(target, path, steps, mode, legacy and same), python)
            if status or not os.path.isfile(path):
                raise CannotRun(f"could not record {target.text}" + (f" with {python}" if python else ""))
            if across_modes and Recording(path).header["mode"] != mode:
                raise CannotRun(
                    f"{target.text} does not run in {mode} mode, so there are not two modes to compare: "
                    "give --old-python, or a NEW to compare it with"
                )
    return pair_in(folder)
