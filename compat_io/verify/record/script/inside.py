"""The main function of the process in which a script is recorded."""

import atexit
import contextlib
import importlib
import os
import platform
import signal
import sys
import threading
import time
import traceback
from typing import Any, NoReturn, Optional

import compat_io
from compat_io import _packages
from compat_io._imports import after_import
from compat_io.errors import CannotRun
from compat_io.launch.checkouts import Checkout
from compat_io.launch.script import Script
from compat_io.launch.user_code import UserCode
from compat_io.verify import recording
from compat_io.verify.record.script.guards import Guards
from compat_io.verify.record.script.job import Folders, Job
from compat_io.verify.record.script.seeds import Seeds
from compat_io.verify.record.script.shadow import Shadow
from compat_io.verify.record.script.sites import Sites
from compat_io.verify.record.script.tape import Tape


class _Recorder:
    def __init__(self, job: Job, folders: Folders) -> None:
        self._job, self._pid, self._started = job, os.getpid(), time.time()
        self._script = Script.from_words([word.replace("{tmp}", folders.tmp) for word in job.words])
        self._checkout = Checkout.around(self._script.folder)
        self._files = contextlib.ExitStack()
        self._writer = self._files.enter_context(recording.writing(folders.recording))
        self._sites = Sites(UserCode([self._script.folder], self._script.packages))
        self._seeds = Seeds(job.seed, self._sites)
        self._tape = Tape(self._writer, job.steps, self._sites, folders.tmp)
        self._guards = Guards(Shadow(folders.shadow, [folders.root], folders.made), self._saw, self._refuse)
        self._watch: Any = None

    def run(self) -> None:
        try:
            _packages.require_fitting_versions()  # This may be the old interpreter.
        except CannotRun as error:
            self._refuse(str(error))
        atexit.register(self._finish, "end")  # the first to be registered is the last to run
        threading.Thread(target=self._keep_watch, args=(os.getppid(),), daemon=True).start()
        self._checkout.prefer(1)  # the script's own folder will be first
        self._seeds.pin_python()
        self._guards.guard_python()
        # TensorFlow loads when the script imports it, which may be through compat_io.
        after_import("tensorflow", lambda: importlib.import_module("compat_io._tf"))
        after_import("compat_io._tf", self._patch_tensorflow)
        try:
            self._script.run(self._job.legacy)
        except SystemExit as error:
            if error.code not in (None, 0):
                self._refuse(f"it exited with {error.code!r}")
        except BaseException:
            sys.excepthook(*sys.exc_info())
            self._leave(1)

    def _patch_tensorflow(self) -> None:
        from compat_io.verify.record.script.sessions import Watch

        self._guards.guard_tensorflow()
        self._watch = Watch(self._sites, self._seeds, self._tape, self._guards, self._finish, self._job.nudged)
        self._watch.install()

    def _saw(self, path: str) -> None:
        """Notes a file that the old side has just written. Reading that cache hides how this side would make it."""
        with contextlib.suppress(OSError, ValueError):
            if self._job.since and self._job.since <= os.stat(path).st_mtime < self._started and os.path.isfile(path):
                self._tape.remarks[f"how {path} is made, as the new side read the one that the old side wrote"] = None

    def _keep_watch(self, parent: int) -> None:
        while time.monotonic() - self._tape.progress < self._job.timeout:
            time.sleep(0.2)
            if os.getppid() != parent and hasattr(os, "killpg"):
                os.killpg(0, signal.SIGKILL)
        self._finish("timeout")

    def _finish(self, why: str) -> None:
        """Ends the process there and then, so that no ``finally`` of the script's saves a half-trained model."""
        if os.getpid() != self._pid:  # a worker that the script forked
            return
        self._tape.lock.acquire()
        try:
            self._save(why)
        except BaseException:  # such as a full disk. Raised into a thread or the script, it would stop nothing
            with contextlib.suppress(OSError):
                traceback.print_exc(file=sys.__stderr__)
            self._leave(1)
        self._leave(0)

    def _save(self, why: str) -> None:
        error: Optional[Exception] = self._watch and self._watch.error
        if error:
            self._refuse(f"it caught this error and read no more: {error}")
        stray = self._checkout.problem()
        if stray:
            self._refuse(stray)
        if why == "end" and self._watch and not self._writer.streams:
            from compat_io.verify._private import patch_points

            why = "eager" if patch_points.is_eager_program() else why
        self._writer.finish(
            why == "end",
            target=" ".join(self._job.words),
            mode="eager" if why == "eager" else "graph",
            legacy=self._job.legacy,
            tensorflow=getattr(sys.modules.get("compat_io._tf"), "VERSION", None),
            python=platform.python_version(),
            compat_io=compat_io.__version__,
            stopped=why,
            limit=self._job.steps,
            seed=self._job.seed,
            trained=self._tape.trained,
            updates=self._tape.updates,
            shuffles=self._tape.shuffles,
            not_covered=list(self._tape.remarks),
        )
        self._files.close()

    def _refuse(self, problem: str) -> NoReturn:
        print(f"compat-io: {problem}", file=sys.__stderr__)
        self._leave(1)

    def _leave(self, status: int) -> NoReturn:
        for stream in (sys.stdout, sys.stderr, sys.__stdout__, sys.__stderr__):
            with contextlib.suppress(Exception):
                stream.flush()  # type: ignore[union-attr]
        os._exit(status)


def main(folder: str) -> None:
    folders = Folders(folder)
    _Recorder(Job.load(folders), folders).run()
