"""Seeds the processes that a script starts with ``fork`` or ``multiprocessing``, which the system would seed."""

import concurrent.futures.process
import multiprocessing.pool
import multiprocessing.spawn
import multiprocessing.util
import os
import random
import runpy
import sys
import traceback
from typing import Any, Sequence, Tuple

import numpy as np

from compat_io.launch.interpreters import LAUNCHER
from compat_io.launch.user_code import UserCode
from compat_io.verify.patching import Plain, around
from compat_io.verify.pin.seeds import Seeds
from compat_io.verify.sites import Sites


class _Call:
    """Becomes the result of a call when a spawned worker receives it, which is before it imports the script again."""

    def __init__(self, function: Plain, *arguments: object) -> None:
        self._call = function, arguments

    def __reduce__(self) -> Tuple[Any, ...]:
        return self._call


def _in_spawned_worker(seed: int, own: int, folders: Sequence[str], packages: Sequence[str], shared: bool) -> None:
    seeds = Seeds(seed, Sites(UserCode(folders, packages)))
    seeds.pin_python()
    random.seed(own)
    np.random.seed(own)
    Workers(seeds, shared).pin()


def _serves_keras() -> bool:
    """Whether the caller is Keras's loader of a generator or a ``Sequence``."""
    names = (str(frame.f_globals.get("__name__")) for frame, _ in traceback.walk_stack(sys._getframe()))
    return any(name.endswith("keras.utils.data_utils") for name in names)


class Workers:
    def __init__(self, seeds: Seeds, shared: bool = False) -> None:
        self._seeds = seeds
        #: Whether the pool that is starting has several workers. Which of them gets a task is then a matter of timing.
        self._shared = shared

    def pin(self) -> None:
        if hasattr(os, "fork"):
            around(os, "fork")(self._fork)
        around(multiprocessing.spawn, "get_preparation_data")(self._preparation)
        for pool in (multiprocessing.pool.Pool, concurrent.futures.ProcessPoolExecutor):
            around(pool, "__init__")(self._new_pool)
        around(multiprocessing.pool, "worker")(self._work)
        around(concurrent.futures.process, "_process_worker")(self._work)

    def _fork(self, plain: Plain) -> int:
        """NumPy's generator is left as the parent's, as it is in a plain run."""
        seed = self._seeds.next("worker")
        pid: int = plain()
        if not pid:
            random.seed(seed)
            # Python 3.6 seeds a worker of multiprocessing once more.
            multiprocessing.util.register_after_fork(self, lambda _: random.seed(seed))
        return pid

    def _preparation(self, plain: Plain, name: str) -> Any:
        code = self._seeds.sites.code
        pin = _Call(
            _in_spawned_worker, self._seeds.seed, self._seeds.next("worker"), code.folders, code.packages, self._shared
        )
        return {"load compat_io": _Call(runpy.run_path, LAUNCHER), "pin": pin, **plain(name)}

    def _new_pool(self, plain: Plain, pool: object, *args: Any, **kwargs: Any) -> None:
        if not isinstance(pool, multiprocessing.pool.ThreadPool):
            self._shared = [*args, kwargs.get("processes", kwargs.get("max_workers"))][0] != 1
        elif _serves_keras():  # with one thread, the batches draw their random numbers in order
            args = (1, *args[1:])
        plain(pool, *args, **kwargs)

    def _work(self, plain: Plain, tasks: Any, *args: Any, **kwargs: Any) -> None:
        """A pool's worker. Each task gets draws that follow from its number."""

        def get(plain_get: Plain, *args: Any, **kwargs: Any) -> Any:
            task = plain_get(*args, **kwargs)
            if task is not None:
                seed = self._seeds.hashed(f"task {task.work_id if hasattr(task, 'work_id') else task[:2]}")
                random.seed(seed)
                np.random.seed(seed)
            return task

        if self._shared and type(tasks).__module__ not in ("queue", "_queue"):  # those are a ThreadPool's
            around(tasks, "get")(get)
        plain(tasks, *args, **kwargs)
