"""Records a script on the old side and on the new, for ``compat-io verify -- SCRIPT``."""

import contextlib
import os
import tempfile
import time
from typing import Callable, Iterator, Optional, Tuple

from compat_io.launch import checkouts
from compat_io.launch.script import Script
from compat_io.verify import sides
from compat_io.verify.compare.scripts import ScriptComparison
from compat_io.verify.record.script import job
from compat_io.verify.recording import Recording

#: Takes a remark for the user.
Note = Callable[[str], None]


def _record(side: job.Job, other: job.Job, path: str) -> None:
    with checkouts.apart(Script.from_words(side.words).folder, Script.from_words(other.words).folder):
        job.record(side, path)


def record(old: job.Job, new: job.Job, folder: str, note: Note) -> Tuple[str, str]:
    """The paths of the two recordings, which are made in ``folder``."""
    with sides.replacing_pair(folder) as paths:
        for side, other, path in zip((old, new._replace(since=time.time())), (new, old), paths):
            note(f"running {side}")
            _record(side, other, path)
    return sides.pair_in(folder)


def compare(
    jobs: Tuple[job.Job, job.Job], paths: Tuple[str, str], atol: float, rtol: Optional[float], note: Note
) -> ScriptComparison:
    """Where the sides differ, each is run again: a difference counts only if both repeat themselves."""
    recordings = [Recording(path) for path in paths]
    comparison = ScriptComparison(recordings[0], recordings[1], atol, rtol)

    @contextlib.contextmanager
    def with_itself(side: int, changed: job.Job) -> Iterator[ScriptComparison]:
        with tempfile.TemporaryDirectory(prefix="compat-io-") as folder:
            path = os.path.join(folder, "again.npz")
            _record(changed, jobs[1 - side], path)
            yield ScriptComparison(recordings[side], Recording(path), atol, rtol)

    if comparison.may_be_rounding:
        note("the results differ once the weights are updated: running old again, to see what rounding alone does")
        with with_itself(0, jobs[0]._replace(nudged=True)) as control:
            comparison.allow_for_rounding(control)
    for side, name in enumerate(("old", "new")):
        if comparison.differing() and comparison.has_verdict:
            note(f"the sides differ: running {name} again, to see whether it repeats itself")
            # Two releases of Python order a set of strings differently, whatever the seed of their hashes.
            with with_itself(side, jobs[side]._replace(hashing=1)) as repeat:
                comparison.set_aside(name, repeat)
    return comparison
