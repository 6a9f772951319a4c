"""Starts the process that records a script, and leaves nothing of it behind."""

import contextlib
import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from typing import List, NamedTuple, Optional

from compat_io.errors import CannotRun
from compat_io.launch import interpreters
from compat_io.launch.script import Script

#: How many bytes from the end of a failed script's output are shown.
_SHOWN = 20_000


class Folders:
    """Everything that one run of a script is given to write in."""

    def __init__(self, root: str) -> None:
        self.root = root
        self.tmp, self.system, self.shadow, self.job, self.recording, self.log = (
            os.path.join(root, name) for name in ("tmp", "system", "shadow", "job.json", "recording.npz", "log")
        )
        #: Lists the folders that the script makes elsewhere, each after its parent and ended by a zero byte.
        self.made = os.path.join(root, "made")


class Job(NamedTuple):
    #: What would follow ``python``.
    words: List[str]
    steps: int
    seed: int
    timeout: float
    legacy: bool
    python: Optional[str] = None
    #: When the other side started, if it ran before this one.
    since: Optional[float] = None
    #: ``PYTHONHASHSEED``.
    hashing: int = 0
    #: Whether the weights are moved by one rounding step before training, to see what rounding alone does.
    nudged: bool = False

    @classmethod
    def load(cls, folders: Folders) -> "Job":
        with open(folders.job, encoding="ascii") as file:
            return cls(*json.load(file))

    def __str__(self) -> str:
        return " ".join(self.words[: 1 + (self.words[0] == "-m")]) + (
            f" under {self.python}" if self.python else " on this release"
        )


def _run(job: Job, folders: Folders) -> int:
    for folder in (folders.tmp, folders.system, folders.shadow):
        os.mkdir(folder)
    with open(folders.job, "w", encoding="ascii") as file:
        json.dump(job, file)
    environment = {"PYTHONHASHSEED": str(job.hashing), "PYTHONUNBUFFERED": "1", "TMPDIR": folders.system}
    with open(folders.log, "wb") as log:
        streams = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log}
        process = interpreters.start(
            ["_script", folders.root], job.python, environment, start_new_session=True, **streams
        )
    try:
        return process.wait()
    finally:  # its workers too
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL) if hasattr(os, "killpg") else process.kill()
        process.wait()
        _remove_empty_folders(folders)


def _remove_empty_folders(folders: Folders) -> None:
    """Removes the empty folders that the script made. The other side, or a real run, could take them for a past run."""
    with contextlib.suppress(FileNotFoundError), open(folders.made, "rb") as file:
        for path in reversed(file.read().split(b"\0")):
            with contextlib.suppress(OSError):
                os.rmdir(path)


def _problem(job: Job, status: int, path: str) -> Optional[str]:
    from compat_io.verify.recording import Recording

    if status or not os.path.isfile(path):
        return f"was killed by signal {-status}" if status < 0 else "failed"
    recording = Recording(path)
    if recording.header["stopped"] == "eager":
        return (
            "runs eagerly, and only what a Session reads is recorded: name its input function instead, as FILE.py:FUNC"
        )
    if recording.inputs:
        return None
    if recording.header["stopped"] == "timeout":
        return f"read no data in {job.timeout:g} seconds, and was stopped: if it needs longer, raise --timeout"
    return "read no data: no Session.run took from an iterator or a queue, or was fed" + "".join(
        f". Not covered: {remark}" for remark in recording.header["not_covered"]
    )


def _show(log: str) -> None:
    with open(log, "rb") as file:
        file.seek(max(0, os.path.getsize(log) - _SHOWN))
        text = file.read().decode("utf-8", "replace")
    encoding = sys.stderr.encoding or "utf-8"
    print(text.encode(encoding, "backslashreplace").decode(encoding), end="", file=sys.stderr)


def record(job: Job, output: str) -> None:
    """Writes ``output`` if all goes well. Otherwise it shows what the script printed, and raises CannotRun."""
    from compat_io.verify.recording import replacing

    Script.from_words(job.words)  # a mistake is told before anything starts
    with replacing(output) as file, tempfile.TemporaryDirectory(prefix="compat-io-") as root:
        folders = Folders(os.path.realpath(root))
        problem = _problem(job, _run(job, folders), folders.recording)
        if problem:
            _show(folders.log)
            raise CannotRun(f"{job} {problem}")
        with open(folders.recording, "rb") as made:
            shutil.copyfileobj(made, file)
