"""The main function of the process in which a job is recorded."""

import contextlib
import errno
import importlib.util
import os
import shutil
import signal
import sys
import threading
import time
import traceback
from typing import Iterator, NoReturn, Optional

from compat_io import _packages
from compat_io.errors import CannotRun, UnsupportedError
from compat_io.verify.capture import NeedsGraph
from compat_io.verify.job import NEEDS_GRAPH, Folders, Job
from compat_io.verify.patching import Plain, around

_exit = os._exit  # a script gets another in its place


class Process:
    """The ways in which this process ends: at once, so that no ``finally`` block or thread of the user's runs on."""

    def __init__(self, folders: Folders) -> None:
        self.folders, self.job, self.pid = folders, Job.load(folders), os.getpid()

    @property
    def is_own(self) -> bool:
        """Whether this is the process itself, and not a worker that the script forked."""
        return os.getpid() == self.pid

    def leave(self, status: int, problem: object = "") -> NoReturn:
        for stream in (sys.stdout, sys.stderr, sys.__stdout__, sys.__stderr__):
            with contextlib.suppress(Exception):
                stream.flush()  # type: ignore[union-attr]
        with contextlib.suppress(OSError), open(self.folders.problem, "wb") as file:
            file.write(str(problem).encode("utf-8", "backslashreplace"))
        _exit(status)

    @contextlib.contextmanager
    def leaving_on_error(self) -> Iterator[None]:
        """For the recorder's own work. An error that was raised into a script could be caught there, and lost."""
        try:
            yield
        except NeedsGraph as reason:
            self.leave(NEEDS_GRAPH, reason)
        except (CannotRun, UnsupportedError) as error:
            self.leave(1, error)
        except Exception:  # such as a full disk
            with contextlib.suppress(OSError):
                traceback.print_exc(file=sys.__stderr__)
            self.leave(1)


def in_main_thread() -> bool:
    """Another thread, such as a generator's, usually only prepares data, and does so at no fixed time."""
    return threading.current_thread() is threading.main_thread()


def _rename(plain: Plain, src: str, dst: str, **folders: Optional[int]) -> None:
    """In the sandbox, places that share a disk may be on two mounts, between which the kernel renames nothing."""
    try:
        plain(src, dst, **folders)
    except OSError as error:
        if error.errno != errno.EXDEV or folders:
            raise
        if os.path.isdir(src) and not os.path.islink(src):
            if os.path.isdir(dst):
                os.rmdir(dst)
            shutil.copytree(src, dst, symlinks=True)
            shutil.rmtree(src)
        else:
            shutil.copy2(src, dst, follow_symlinks=False)
            os.remove(src)


def _end_with(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.2)
    os.killpg(0, signal.SIGKILL)


def main(root: str) -> None:
    process = Process(Folders(root))
    if hasattr(os, "killpg"):
        threading.Thread(target=_end_with, args=(os.getppid(),), daemon=True).start()
    for name in ("rename", "replace") if process.job.sandbox else ():
        around(os, name)(_rename)
    with process.leaving_on_error():
        for package in ("tensorflow", "numpy"):
            if not importlib.util.find_spec(package):
                raise CannotRun(f"{sys.executable} has no {package}, which recording needs")
        _packages.require_fitting_versions()
        capture = importlib.import_module("compat_io.verify.capture." + process.job.kind)
    capture.main(process)
