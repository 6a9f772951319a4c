"""Chooses the part of a folder that is worth copying, without reading large subfolders to their end."""

import contextlib
import itertools
import os
import stat
from typing import Iterable, List, Set, Tuple

from compat_io.launch.user_code import is_environment

FILE_BYTES, TOTAL_BYTES = 16 << 20, 256 << 20
#: A subfolder with more entries is taken for data. The working folder itself may use up the total.
FOLDER_ENTRIES, TOTAL_ENTRIES = 2000, 10000
_SOURCE = (".py", ".sh", ".cfg", ".ini", ".toml", ".yaml", ".yml", ".gin")


def listing(folder: str, limit: int) -> List[str]:
    """Returns the paths in a folder. It stops at one more than ``limit``, and finds none in a closed folder."""
    try:
        with os.scandir(folder) as entries:
            return sorted(entry.path for entry in itertools.islice(entries, limit + 1))
    except OSError:
        return []


def is_folder(path: str) -> bool:
    """Whether a path is a folder, and not a link to one."""
    return os.path.isdir(path) and not os.path.islink(path)


def survey(top: str, root: str) -> Tuple[List[str], List[str]]:
    """Returns the folders to make anew, from ``top`` down, and the other paths in them. It keeps out of ``root``."""
    folders, others = [], []
    queue, room = [top], TOTAL_ENTRIES
    for folder in queue:
        limit = room if folder == top else min(room // 2, FOLDER_ENTRIES)  # Half is kept for small folders.
        shared = folder in (root, "/proc", "/sys", "/dev") or folder.endswith("/.git")
        if shared or (folder != top and is_environment(folder)) or not os.access(folder, os.R_OK | os.X_OK):
            others.append(folder)
            continue
        paths = listing(folder, limit)
        if len(paths) > limit:
            others.append(folder)
            continue
        folders.append(folder)
        room -= len(paths)
        for path in paths:
            (queue if is_folder(path) else others).append(path)
    return folders, others


def affordable(paths: Iterable[str]) -> Set[str]:
    """Returns the readable files among ``paths`` that fit the budget: source code first, then shallow, then small."""
    ranked = []
    for path in paths:
        with contextlib.suppress(OSError):
            status = os.lstat(path)
            if stat.S_ISREG(status.st_mode) and os.access(path, os.R_OK):
                ranked.append((not path.endswith(_SOURCE), path.count("/"), status.st_size, path))
    chosen, room = set(), TOTAL_BYTES
    for _, _, size, path in sorted(ranked):
        if size <= min(room, FILE_BYTES):
            chosen.add(path)
            room -= size
    return chosen
