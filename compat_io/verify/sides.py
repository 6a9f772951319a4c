"""Records the old and the new side of ``compat-io verify``, each in a process of its own."""

import contextlib
import os
import tempfile
from typing import Iterator, List, NamedTuple, Optional

from compat_io.errors import CannotRun
from compat_io.launch.target import Target
from compat_io.verify.record import function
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


def record_functions(old: Side, new: Side, steps: Optional[int], legacy: bool, folder: str) -> List[str]:
    """The paths of the two recordings, which are made in ``folder``."""
    first, second = Target(old.target or ""), Target(new.target or old.target or "")
    across_modes = not new.target and not old.python
    if across_modes:
        old, new = old._replace(mode=old.mode or "graph"), new._replace(mode=new.mode or "eager")
        if old.mode == new.mode:
            raise CannotRun(
                f"both sides would run in {old.mode} mode: give NEW or --old-python, or leave out the modes"
            )
    paths = []
    for name, target, (_, mode, python) in (("old", first, old), ("new", second, new)):
        paths.append(os.path.join(folder, name + ".npz"))
        if os.path.isfile(paths[-1]):  # an earlier run's must never stand in for this one's
            os.remove(paths[-1])
        # Never a port in another file: the drop-in would give it TF1's numbers, and hide its drift.
        same = (target.file, target.function) == (first.file, first.function)
        status = function.in_new_process(function.Job(target, paths[-1], steps, mode, legacy and same), python)
        if status or not os.path.isfile(paths[-1]):
            raise CannotRun(f"could not record {target.text}" + (f" with {python}" if python else ""))
        if across_modes and Recording(paths[-1]).header["mode"] != mode:
            raise CannotRun(
                f"{target.text} does not run in {mode} mode, so there are not two modes to compare: "
                "give --old-python, or a NEW to compare it with"
            )
    return paths
