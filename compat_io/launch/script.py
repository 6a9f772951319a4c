"""Runs a script or a module in this process, as ``python`` would, or a notebook."""

import builtins
import importlib.machinery
import os
import pkgutil
import runpy
import sys
import types
from traceback import print_exception
from typing import Callable, List, Optional, Sequence, Type

from compat_io import _imports
from compat_io.errors import CannotRun
from compat_io.launch import redirect
from compat_io.launch.kernel import Kernel

#: The ``__main__`` that a script has taken the place of. Its functions are still running, and need their globals.
_replaced: List[types.ModuleType] = []


class Script:
    """``words`` is what would follow ``python``, or with ``is_module`` what would follow ``python -m``."""

    def __init__(self, words: Sequence[str], is_module: bool) -> None:
        if not words:
            raise CannotRun("give a SCRIPT, or -m MODULE")
        if not is_module and not os.path.exists(words[0]):
            raise CannotRun(f"can't open file {words[0]!r}: no such file or directory")
        self.words, self.is_module = list(words), is_module
        #: What is the user's own code even if it is installed: the folder of a script, or the package of a module.
        self.folder = os.getcwd() if is_module else os.path.dirname(os.path.realpath(words[0]))
        self.packages = [words[0].partition(".")[0]] if is_module else []
        self._kernel = Kernel(words[0]) if not is_module and words[0].lower().endswith(".ipynb") else None
        #: What a notebook asks of IPython that is not done.
        self.omitted = self._kernel.omitted if self._kernel else []

    @classmethod
    def from_words(cls, words: Sequence[str]) -> "Script":
        """From all that would follow ``python``, ``-m`` included."""
        is_module = list(words[:1]) == ["-m"]
        return cls(words[is_module:], is_module)

    def run(self, legacy: bool = True, packages: Sequence[str] = ()) -> None:
        """Makes it the process's ``__main__``. With ``legacy``, it and ``packages`` get the drop-in."""
        name = self.words[0]
        sys.argv[:] = self.words
        if not getattr(sys.flags, "safe_path", False) and not sys.flags.isolated:
            del sys.path[0]  # the folder of the compat-io command
        # A new __main__, left in place: exit handlers, threads and pickle use it after the script's last line.
        main = types.ModuleType("__main__")
        vars(main)["__builtins__"] = builtins
        _replaced.append(sys.modules["__main__"])
        sys.modules["__main__"] = main
        # Before 3.13, Python's own hook shows only lines that it can read from a file.
        _hide_own_frames(print_exception if self._kernel else sys.excepthook)
        if self._kernel:
            redirect.start_in(self.folder, legacy, packages)
            _run_notebook(self._kernel, main)
        elif self.is_module:
            redirect.start_in(self.folder, legacy, [*packages, *self.packages])
            _run_module(name)
        elif pkgutil.get_importer(name) is not None:  # a folder or a zip file
            redirect.start_in(os.path.abspath(name), legacy, packages)
            _run_module("__main__")
        else:
            redirect.start_in(self.folder, legacy, packages)
            _run_file(name, main)


def _run_module(name: str) -> None:
    # What `python -m` itself calls. The public run_module puts __main__ and sys.argv back when it returns.
    runpy._run_module_as_main(name, alter_argv=name != "__main__")  # type: ignore[attr-defined]


def _run_file(path: str, main: types.ModuleType) -> None:
    shown = os.path.abspath(path) if sys.version_info >= (3, 9) else path
    loader = importlib.machinery.SourceFileLoader("__main__", shown)
    vars(main).update(__file__=shown, __cached__=None, __loader__=loader)
    exec(compile(loader.get_data(path), shown, "exec", dont_inherit=True), vars(main))


def _run_notebook(kernel: Kernel, main: types.ModuleType) -> None:
    for name, text in kernel.start(main):
        exec(compile(text, name, "exec", dont_inherit=True), vars(main))


def _hide_own_frames(show: Callable[..., object]) -> None:
    """Starts the traceback of an uncaught exception at the user's first frame. Python still sets the exit status."""
    starters = (_run_file.__code__, _run_module.__code__, _run_notebook.__code__)

    def hook(kind: Type[BaseException], error: BaseException, traceback: Optional[types.TracebackType]) -> None:
        first = traceback
        while first is not None and first.tb_frame.f_code not in starters:
            first = first.tb_next
        traceback = traceback if first is None else first.tb_next
        step = traceback
        while sys.version_info >= (3, 7) and step is not None and step.tb_next is not None:
            if step.tb_next.tb_frame.f_code.co_filename in (redirect.__file__, _imports.__file__):
                step.tb_next = step.tb_next.tb_next
            else:
                step = step.tb_next
        show(kind, error.with_traceback(traceback), traceback)

    sys.excepthook = hook
