"""Plans the sandbox in which writes anywhere succeed, and land in overlays that are thrown away.

The plan lists *covers*, the mounts that ``enter`` lays over a read-only disk, from the top down. There are four kinds:

- ``overlay``, which sends the writes under a folder to an upper folder;
- ``stand-in``, a one-level copy of a folder that has mounts below it, which only real root may overlay;
- ``read-only``, for what cannot be overlaid;
- ``free``, the one folder that is really written.
"""

import contextlib
import os
import pathlib
import re
import shutil
from typing import Any, Dict, Iterator, List, Set, Tuple

from compat_io.launch.user_code import within
from compat_io.verify.sandbox import budget

_NOT_FOR_FILES = {"autofs", "cgroup", "cgroup2", "devpts", "devtmpfs", "hugetlbfs", "mqueue", "nsfs", "proc", "sysfs"}


def _is_real_root() -> bool:
    """Whether this is root of the machine, and not of a container's user namespace."""
    return os.geteuid() == 0 and "4294967295" in pathlib.Path("/proc/self/uid_map").read_text()


def plan(store: str, folder: str) -> Tuple[Any, ...]:
    """Makes a layer in ``store`` for each cover, and returns the plan for ``enter``."""
    root, real_root = os.path.dirname(store), _is_real_root()
    if not real_root:
        os.setxattr(store, "user.trial", b"")  # Without these attributes, an overlay cannot replace a folder.
    homes = [folder, os.path.realpath(os.path.expanduser("~"))]
    mounts = {path: ordinary for path, ordinary in _mounts().items() if not within(path, root)}
    kinds = {path: kind for path, kind in _covers("/", mounts, homes, real_root) if path != "/"}
    kinds[root] = "free"
    layers = {path: os.path.join(store, str(number)) for number, path in enumerate(kinds)}
    for path, layer in layers.items():
        with contextlib.suppress(FileNotFoundError):  # Other programs' files come and go, as in /tmp.
            _make_layer(path, kinds, layer)
    if not real_root:
        uppers = {path: f"{layer}/upper" for path, layer in layers.items()}
        _copy_up(_foreign(kinds, folder, root) | set(filter(os.path.isdir, homes)), kinds, uppers)
    # Volatile spares a flush of the whole disk when the process ends.
    options = b"volatile,index=off," + (b"redirect_dir=on" if real_root else b"userxattr")
    covers = [(kinds[path], os.fsencode(path), os.fsencode(os.path.basename(layers[path]))) for path in sorted(kinds)]
    return "overlay", os.fsencode(root), options, covers


def _mounts() -> Dict[str, bool]:
    """Returns each mount point, and whether it is an ordinary file system that can be written."""
    mounts = {}
    for line in pathlib.Path("/proc/self/mountinfo").read_bytes().splitlines():
        fields = line.split(b" ")
        path = os.fsdecode(re.sub(rb"\\([0-7]{3})", lambda code: bytes([int(code.group(1), 8)]), fields[4]))
        kind = fields[fields.index(b"-") + 1].decode()
        mounts[path] = fields[5].startswith(b"rw") and kind not in _NOT_FOR_FILES and path != "/dev"
    return mounts


def _covers(path: str, mounts: Dict[str, bool], homes: List[str], real_root: bool) -> Iterator[Tuple[str, str]]:
    """Yields the place and kind of each cover at ``path`` and below it."""
    if path in ("/proc", "/sys") or not os.path.lexists(path) or os.path.islink(path):
        return
    below = [mount for mount in mounts if within(mount, path) and mount != path]
    following = [mount for mount in below if not any(str(up) in below for up in pathlib.Path(mount).parents)]
    ordinary = mounts.get(max((mount for mount in mounts if within(path, mount)), key=len, default=""), True)
    if not (ordinary and os.path.isdir(path) and os.access(path, os.X_OK)):
        yield path, "read-only"
    elif path != "/" and (real_root or not below):
        yield path, "overlay"
    else:
        inside = budget.listing(path, budget.FOLDER_ENTRIES)
        copied = path != "/" and os.access(path, os.R_OK | os.W_OK) and len(inside) <= budget.FOLDER_ENTRIES
        yield path, "stand-in" if copied else "read-only"
        # The listing may be cut short or forbidden, so add the ways to the places that matter most.
        known = [place for place in below + homes if within(place, path) and place != path]
        ways = {os.path.join(path, os.path.relpath(place, path).split("/")[0]) for place in known}
        small = budget.affordable(each for each in inside if each not in mounts) if copied else set()
        following = sorted(ways.union(inside if copied else filter(os.path.isdir, inside)) - small)
    for each in following:
        yield from _covers(each, mounts, homes, real_root)


def _make_layer(path: str, kinds: Dict[str, str], layer: str) -> None:
    upper = f"{layer}/upper"
    os.makedirs(upper)
    os.symlink(path, f"{layer}/lower")
    _make_mount_point(path, f"{layer}/view")
    if kinds[path] == "stand-in":
        for each in budget.listing(path, budget.FOLDER_ENTRIES):
            copy = os.path.join(upper, os.path.basename(each))
            if each in kinds:
                _make_mount_point(each, copy)
            elif os.path.islink(each) or os.path.isfile(each):
                with contextlib.suppress(FileNotFoundError, PermissionError):
                    shutil.copy2(each, copy, follow_symlinks=False)
    if kinds[path] in ("overlay", "stand-in"):
        _imitate(path, upper)


def _make_mount_point(source: str, point: str) -> None:
    if os.path.isdir(source):
        os.mkdir(point)
    else:
        pathlib.Path(point).touch()


def _imitate(folder: str, copy: str) -> None:
    with contextlib.suppress(FileNotFoundError):
        status = os.stat(folder)
        os.chmod(copy, status.st_mode | 0o700)
        os.utime(copy, ns=(status.st_atime_ns, status.st_mtime_ns))


def _is_foreign(path: str) -> bool:
    try:
        status = os.lstat(path)
    except OSError:
        return False
    return (status.st_uid, status.st_gid) != (os.geteuid(), os.getegid())


def _foreign(kinds: Dict[str, str], folder: str, root: str) -> Set[str]:
    """Returns what the user can write, but the kernel will not copy up: it, or a parent, has another owner or group.

    The search covers the first entries of each overlay, and as much of the working folder as a private copy would.
    """
    folders, others = budget.survey(folder, root)
    for top in (path for path, kind in kinds.items() if kind == "overlay"):
        queue, room = [top], budget.FOLDER_ENTRIES
        for parent in queue:
            if room > 0 and _is_foreign(parent):
                paths = budget.listing(parent, room)
                room -= len(paths)
                queue += filter(budget.is_folder, paths)
        folders += queue

    def is_stuck(path: str) -> bool:
        parent = os.path.dirname(path)
        return os.access(path, os.W_OK) and (_is_foreign(path) or (parent not in kinds and _is_foreign(parent)))

    stuck = list(filter(is_stuck, folders + others))
    return budget.affordable(stuck).union(filter(budget.is_folder, stuck))


def _copy_up(paths: Set[str], kinds: Dict[str, str], uppers: Dict[str, str]) -> None:
    """Puts paths and their parents into the upper folders beforehand, where they are the user's own."""
    copies = {}
    for path in paths:
        chain = [path, *map(str, pathlib.Path(path).parents)]
        top = next((each for each in chain if each in kinds), "")
        if kinds.get(top) == "overlay":
            copies.update({each: uppers[top] + each[len(top) :] for each in chain[: chain.index(top) + 1]})
    for path, copy in sorted(copies.items()):
        if os.path.isfile(path):
            shutil.copy2(path, copy)
        else:
            os.makedirs(copy, exist_ok=True)
    for path in filter(os.path.isdir, copies):
        _imitate(path, copies[path])
