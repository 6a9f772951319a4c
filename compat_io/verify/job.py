"""One recording to make, and the files through which the driver and the recording process talk."""

import json
import os
from typing import List, NamedTuple, Optional, Sequence

from compat_io.launch.script import Script
from compat_io.launch.target import Target

#: Where a script is stopped unless told otherwise: after this many training steps, seconds without a step to record,
#: or gigabytes of recording.
SCRIPT_STEPS, TIMEOUT, DISK = 20, 120, 8
#: The exit status of a process whose function has to be recorded again, in graph mode.
NEEDS_GRAPH = 75


class Folders:
    """The one folder that a recording process may really write in, and what is in it."""

    def __init__(self, root: str) -> None:
        self.root = root
        #: What ``{tmp}`` stands for, and the process's own ``TMPDIR``.
        self.tmp, self.system = os.path.join(root, "tmp"), os.path.join(root, "system")
        self.job, self.recording, self.log, self.problem = (
            os.path.join(root, name) for name in ("job.json", "recording.npz", "log", "problem")
        )


class Job(NamedTuple):
    #: "function" or "script".
    kind: str
    #: ``FILE.py:FUNC`` alone, or what would follow ``python``.
    words: List[str]
    steps: int
    legacy: bool = False
    python: Optional[str] = None
    sandbox: bool = True
    #: The mode that a function is to run in, if the user chose one.
    mode: Optional[str] = None
    #: The rest is for a script.
    seed: int = 0
    timeout: float = TIMEOUT
    disk: float = DISK
    #: Installed packages that get the drop-in too.
    packages: Sequence[str] = ()
    #: The recording to keep in step with.
    against: Optional[str] = None
    #: Whether to record the inputs alone, with no results and no variables.
    inputs_only: bool = False
    #: Whether this is either side of an eager port: the port itself, with ``against``, or the script that it is of.
    port: bool = False
    #: Whether to run only until it shows in which mode the script trains. The recording is ``stopped`` by that mode.
    probe: bool = False
    #: ``PYTHONHASHSEED``.
    hashing: int = 0
    #: The number of a run of which every tensor is to be recorded.
    trace: Optional[int] = None
    #: The words as the user typed them. The process may get others, which lead to a copy of the working folder.
    shown: str = ""
    #: What stands before each path in that copy.
    mirror: str = ""

    @property
    def folder(self) -> str:
        """The folder that holds the code. Raises CannotRun if the words name none."""
        return Target(self.words[0]).folder if self.kind == "function" else Script.from_words(self.words).folder

    def save(self, folders: Folders) -> None:
        with open(folders.job, "w", encoding="ascii") as file:
            json.dump(self, file)

    @classmethod
    def load(cls, folders: Folders) -> "Job":
        with open(folders.job, encoding="ascii") as file:
            return cls(*json.load(file))

    def __str__(self) -> str:
        name = " ".join(self.words[: 1 + (self.words[0] == "-m")])
        return f"{name} under {self.python}" if self.python else name
