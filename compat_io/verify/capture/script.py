"""Runs a script in this process, with the patches that record it, until there is enough."""

import atexit
import contextlib
import importlib
import os
import sys
import threading
import time
import uuid
from typing import Any, NoReturn

from compat_io import revived
from compat_io._imports import after_import
from compat_io.errors import CannotRun
from compat_io.launch.checkouts import Checkout
from compat_io.launch.script import Script
from compat_io.launch.user_code import UserCode
from compat_io.verify import recording
from compat_io.verify.capture.process import Process
from compat_io.verify.capture.tape import Tape
from compat_io.verify.patching import Plain, around
from compat_io.verify.pin.seeds import Seeds
from compat_io.verify.pin.workers import Workers
from compat_io.verify.sites import Sites


class _Recorder:
    def __init__(self, process: Process) -> None:
        self._process, self._job, folders = process, process.job, process.folders
        self._script = Script.from_words([word.replace("{tmp}", folders.tmp) for word in self._job.words])
        self._checkout = Checkout.around(self._script.folder)
        self._files = contextlib.ExitStack()
        self._writer = self._files.enter_context(recording.writing(folders.recording))
        sites = Sites(UserCode([self._script.folder], self._script.packages))
        self._seeds = Seeds(self._job.seed, sites)
        named = {folders.tmp: "{tmp}", **({self._job.mirror: ""} if self._job.mirror else {})}
        self._tape = Tape(self._writer, self._job, sites, named, self._finish)
        self._tape.remarks.update(dict.fromkeys(self._script.omitted))
        self._old = recording.Recording(self._job.against) if self._job.against else None
        self._watch: Any = None

    def run(self) -> None:
        atexit.register(self._end)  # the first to be registered is the last to run
        around(os, "_exit")(self._exit)
        threading.Thread(target=self._keep_time, daemon=True).start()
        self._checkout.prefer(1)  # the script's own folder will be first
        if self._job.legacy:
            revived.install()  # first, since pinning puts subclasses in the place of the generators
        self._seeds.pin_python()
        Workers(self._seeds).pin()
        # TensorFlow loads when the script imports it, which may be through compat_io.
        after_import("tensorflow", lambda: importlib.import_module("compat_io._tf"))
        after_import("compat_io._tf", self._patch_tensorflow)
        try:
            self._script.run(self._job.legacy, self._job.packages)
        except BaseException as error:
            if not self._process.is_own:
                raise
            if not isinstance(error, SystemExit):
                sys.excepthook(*sys.exc_info())
                self._process.leave(1)
            if error.code not in (None, 0):
                self._process.leave(1, f"it exited with {error.code!r}")

    def _patch_tensorflow(self) -> None:
        from compat_io.verify.capture.sessions import Watch

        with self._process.leaving_on_error():
            self._watch = Watch(self._process, self._seeds, self._tape, self._old)
            self._watch.install()

    def _end(self) -> None:
        if self._process.is_own:
            with self._process.leaving_on_error():
                if self._watch:
                    self._watch.training.end()
            self._finish("end")

    def _exit(self, plain: Plain, status: int) -> None:
        if not status:
            self._end()
        plain(status)

    def _keep_time(self) -> None:
        timeout = self._job.timeout
        while time.monotonic() - self._tape.progress < timeout:
            time.sleep(0.2)
        self._finish("time" if time.monotonic() - self._tape.activity < timeout / 2 else "timeout")

    def _finish(self, why: str) -> NoReturn:
        self._tape.lock.acquire()
        with self._process.leaving_on_error():
            self._require_something(why)
            self._writer.finish(
                why == "end",
                target=self._job.shown,
                mode="eager" if self._watch and self._watch.hooks.was_called else "graph",
                legacy=self._job.legacy,
                id=uuid.uuid4().hex,
                against=self._old.header["id"] if self._old else None,
                stopped=why,
                limit=self._job.steps,
                seed=self._job.seed,
                trained=self._tape.trained,
                plans=self._tape.plans,
                shuffles=self._tape.shuffles,
                own_seeds=self._tape.own_seeds,
                port=self._tape.port,
                not_covered=list(self._tape.remarks),
            )
            self._files.close()
        self._process.leave(0)

    def _require_something(self, why: str) -> None:
        """Raises CannotRun if the recording would prove nothing, or the wrong thing."""
        if self._job.probe:
            return
        if self._watch and self._watch.runs.error:
            raise CannotRun(f"it caught this error and read no more: {self._watch.runs.error}")
        stray = self._checkout.problem()
        if stray:
            raise CannotRun(stray)
        if self._job.port and not self._tape.trained:
            raise CannotRun("it did not train, and a port is proved by its training steps")
        if not self._writer.streams and why != "end":
            raise CannotRun(f"it read no data in {self._job.timeout:g} seconds: if it needs longer, raise --timeout")
        if not self._writer.streams:
            raise CannotRun("it read no data, and computed nothing that could be judged")


def main(process: Process) -> None:
    with process.leaving_on_error():
        recorder = _Recorder(process)
    recorder.run()
