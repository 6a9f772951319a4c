"""Runs one job in a process of its own, in a sandbox, and leaves nothing of it behind but the recording."""

import contextlib
import os
import pathlib
import shutil
import signal
import subprocess
import tempfile
from typing import Any, Callable, Dict, Iterator, Optional

from compat_io.errors import CannotRun
from compat_io.launch import checkouts, interpreters
from compat_io.verify import sandbox
from compat_io.verify.job import NEEDS_GRAPH, Folders, Job
from compat_io.verify.recording import replacing, require_writable

#: Takes a remark for the user.
Note = Callable[[str], None]
#: How many bytes from the end of a failed script's output are shown.
_SHOWN = 20_000


class Failed(CannotRun):
    """The recording process failed. ``output`` is the end of what a script printed."""

    def __init__(self, message: str, output: str) -> None:
        super().__init__(message)
        self.output = output


@contextlib.contextmanager
def temporary_folder() -> Iterator[str]:
    with tempfile.TemporaryDirectory(prefix="compat-io-") as folder:
        yield os.path.realpath(folder)


def _run(job: Job, other: Optional[Job], folders: Folders, box: sandbox.Sandbox) -> int:
    environment = {"PYTHONHASHSEED": str(job.hashing), "PYTHONUNBUFFERED": "1", "TMPDIR": folders.system}
    if other:
        environment.update(checkouts.apart(job.folder, other.folder, box.moved))
    mirror = box.folder[: -len(os.getcwd())]
    job._replace(words=list(map(box.moved, job.words)), shown=" ".join(job.words), mirror=mirror).save(folders)
    with open(folders.log, "wb") as log:
        # A function prints little, and that is shown at once. A script's output is shown only if it fails.
        stream = log if job.kind == "script" else 2
        options: Dict[str, Any] = {"stdin": subprocess.DEVNULL, "stdout": stream, "stderr": stream, "cwd": box.folder}
        command, variables = interpreters.launch(job.python)
        variables = {
            name: box.moved(text) if name in ("PYTHONPATH", "PWD") else text for name, text in variables.items()
        }
        process = subprocess.Popen(
            [*box.prefix, *command, folders.root], env={**variables, **environment}, start_new_session=True, **options
        )
    try:
        return process.wait()
    finally:  # its workers too
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL) if hasattr(os, "killpg") else process.kill()
        process.wait()


def _end_of(path: str) -> str:
    with open(path, "rb") as file:
        file.seek(max(0, os.path.getsize(path) - _SHOWN))
        return file.read().decode("utf-8", "replace")


def record(job: Job, output: str, note: Note, other: Optional[Job] = None) -> None:
    """Writes ``output``, or raises CannotRun. ``other`` is the other side, whose modules this one must not import."""
    require_writable(output)
    _ = job.folder  # a mistake in the words is told before anything starts
    with temporary_folder() as root:
        folders = Folders(root)
        os.mkdir(folders.tmp)
        os.mkdir(folders.system)
        pathlib.Path(folders.problem).touch()
        disk = min(job.disk, shutil.disk_usage(root).free / 3e9)  # room for the other side's recording, and to spare
        with sandbox.prepared(root, job.sandbox) as box:
            status = _run(job._replace(disk=disk), other, folders, box)
        problem = _end_of(folders.problem)
        if not status and os.path.isfile(folders.recording):
            with replacing(output) as partial:
                shutil.move(folders.recording, partial)
            return
        if status != NEEDS_GRAPH or not problem:
            printed = _end_of(folders.log)
            problem = problem or (f"it was killed by signal {-status}" if status < 0 else "it failed")
            is_refused = job.kind == "function" or "Permission denied" in printed
            raise Failed(f"{job}: {problem}" + (f". {box.advice}" if box.advice and is_refused else ""), printed)
    note(f"{job} cannot run eagerly ({problem}): recording it in graph mode")
    record(job._replace(mode="graph"), output, note, other)
