"""Records the old side and then the new, and judges them: what ``compat-io verify`` does."""

import contextlib
import os
import shutil
from typing import Iterator, List, Optional, Tuple

from compat_io.errors import CannotRun
from compat_io.verify import driver
from compat_io.verify.compare.exact import Exact
from compat_io.verify.job import Job
from compat_io.verify.recording import Recording, replacing, require_writable


def _pair_in(folder: str) -> List[str]:
    return [os.path.join(folder, "old.npz"), os.path.join(folder, "new.npz")]


@contextlib.contextmanager
def replacing_pair(folder: str, scratch: str) -> Iterator[List[str]]:
    """Gives two paths in ``scratch``. Their files replace the pair in ``folder`` only if the block ends well."""
    try:
        os.makedirs(folder, exist_ok=True)
    except OSError as error:
        raise CannotRun(f"cannot make the folder {folder}: {error.strerror}") from None
    kept, made = _pair_in(folder), _pair_in(scratch)
    for path in kept:
        require_writable(path)
    try:
        yield made
    except CannotRun:
        if os.path.isfile(made[0]) and not any(map(os.path.lexists, kept)):
            with replacing(kept[0]) as old:  # it displaces nothing, and may have taken long
                shutil.move(made[0], old)
        raise
    with replacing(kept[1]) as new, replacing(kept[0]) as old:
        shutil.move(made[0], old)
        shutil.move(made[1], new)
        with contextlib.suppress(FileNotFoundError):
            os.remove(os.path.realpath(kept[1]))  # so that at no moment do the recordings of two runs look like a pair


def is_eager_port(old: Job, new: Job, note: driver.Note) -> bool:
    """Whether the script ``new`` trains eagerly. The old side has to know, so ``new`` is started once before it."""
    _ = old.folder
    with driver.temporary_folder() as scratch:
        path = _pair_in(scratch)[1]
        note(f"starting the new code, {new}, to see whether it is an eager port")
        driver.record(new._replace(probe=True, inputs_only=True), path, note, old)
        return bool(Recording(path).header["stopped"] == "eager")


@contextlib.contextmanager
def recorded(old: Job, new: Job, keep: Optional[str], note: driver.Note) -> Iterator[Tuple[Recording, Recording]]:
    """Gives the two recordings, which last until the block ends, or in the folder ``keep``."""
    _ = old.folder, new.folder  # a mistake in either is told before anything starts
    with driver.temporary_folder() as scratch:
        folder = keep or os.path.join(scratch, "pair")
        with replacing_pair(folder, scratch) as paths:
            note(f"running the old code, {old}")
            driver.record(old, paths[0], note, new)
            note(f"running the new code, {new}")
            driver.record(new._replace(against=paths[0]), paths[1], note, old)
        first, second = map(Recording, _pair_in(folder))
        yield first, second


def look_closer(verdict: Exact, old: Job, new: Job, note: driver.Note) -> None:
    """Runs two scripts that differ once more: to see that the old one repeats itself, and where their tensors part."""
    if old.kind != "script" or old.port or verdict.outcome != "different":
        return
    run = verdict.run_to_trace
    again = {"against": os.path.abspath(verdict.old.path), "trace": run}
    with driver.temporary_folder() as scratch:
        paths = _pair_in(scratch)
        try:
            note("they differ: running the old code again, to see whether it repeats itself")
            # Two releases of Python order a set of strings differently, whatever the seed of their hashes.
            driver.record(old._replace(hashing=1, **again), paths[0], note, new)  # type: ignore[arg-type]
            verdict.set_aside(Exact(verdict.old, Recording(paths[0]), verdict.atol, verdict.rtol))
            if run is not None and verdict.outcome == "different":
                note("running the new code again, to see where its tensors part from the old")
                driver.record(new._replace(**again), paths[1], note, old)  # type: ignore[arg-type]
                verdict.locate(*map(Recording, paths))
        except driver.Failed as error:
            note(f"could not look closer: {error}")
