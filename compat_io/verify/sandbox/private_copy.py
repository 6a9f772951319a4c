"""The sandbox that needs no namespace: a copy of the working folder, with Landlock refusing writes elsewhere."""

import os
import pathlib
import re
import shutil
from typing import Any, Tuple

from compat_io.launch.user_code import within
from compat_io.verify.sandbox import budget

_WRITE_FILE, _REMOVE_FILE, _MAKE_FILE, _TRUNCATE = 1 << 1, 1 << 5, 1 << 8, 1 << 14
#: Bits 4 to 13 are the rights to remove, make and move each kind of file.
_EVERY_WRITE = _WRITE_FILE | 0x3FF0 | _TRUNCATE
_NOT_DATA = ("/dev/shm/sem.", "/dev/shm/pym-", "/dev/shm/psm_", "/dev/shm/pulse-shm-")


def plan(root: str, folder: str) -> Tuple[Any, ...]:
    """Returns the plan for ``enter``: the rights that the process gives up, and where it keeps which."""
    allowed = {root: _EVERY_WRITE, "/proc": _WRITE_FILE | _TRUNCATE}  # CUDA names its threads through /proc.
    for path in budget.listing("/dev", budget.TOTAL_ENTRIES):
        if path != "/dev/shm" and not os.path.islink(path) and (os.path.isdir(path) or _is_device(path)):
            allowed[path] = _WRITE_FILE
    # A semaphore is a file in /dev/shm, and Landlock cannot tell new files from old. So data there rules them out.
    kept = [path for path in budget.listing("/dev/shm", budget.TOTAL_ENTRIES) if not path.startswith(_NOT_DATA)]
    if not within(folder, "/dev/shm") and not any(os.access(path, os.W_OK) and path != root for path in kept):
        allowed["/dev/shm"] = _WRITE_FILE | _MAKE_FILE | _REMOVE_FILE | _TRUNCATE
    return "landlock", _EVERY_WRITE, [(os.fsencode(path), rights) for path, rights in allowed.items()]


def _is_device(path: str) -> bool:
    return pathlib.Path(path).is_char_device()


def make(store: str, folder: str) -> str:
    """Copies ``folder`` and returns the copy. Its parents are made too, full of links, so that ``../data`` reads."""
    mirror = os.path.join(store, "copy")
    folders, others = budget.survey(folder, os.path.dirname(store))
    small = budget.affordable(others)
    parents = [str(parent) for parent in reversed(pathlib.Path(folder).parents)]
    for parent in parents:
        others += [path for path in budget.listing(parent, budget.FOLDER_ENTRIES) if not within(folder, path)]
    for path in parents + folders:
        os.mkdir(mirror + path)
    for path in others:
        if path in small:
            shutil.copy2(path, mirror + path)
        elif os.path.islink(path):
            target = os.path.realpath(path)
            os.symlink(mirror + target if within(target, folder) else target, mirror + path)
        else:
            os.symlink(path, mirror + path)
    for path in folders:
        shutil.copystat(path, mirror + path)
    return os.path.normpath(mirror + folder)


def pattern(root: str, folder: str) -> str:
    """Returns a pattern for ``folder`` at the start of a path, also by the shell's name for it, but not in ``root``."""
    names = [name for name in (folder, os.environ.get("PWD", folder)) if os.path.realpath(name) == folder]
    either = "|".join(re.escape(name.rstrip("/")) for name in names)
    end = r"""(?=[/:,;"']|$)"""
    return rf"(?<![\w.~/}}-])(?=/)(?!{re.escape(root)}{end})(?:{either}){end}"


def advice(copy: str) -> str:
    """Returns what to tell the user of a script that failed in this copy."""
    if os.path.islink(copy):
        return "The working folder is too large to copy, so in this machine's sandbox only {tmp} can be written."
    return "In this machine's sandbox, only the working folder's small files and {tmp} can be written."
