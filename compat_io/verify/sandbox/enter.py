"""``python enter.py PLAN [COMMAND...]`` enters a sandbox and becomes the command. With no command it is a trial.

It imports only the standard library, to start fast. A plan's paths are bytes, because this Python's locale may differ.
"""

import contextlib
import ctypes
import marshal
import os
import signal
import struct
import sys
from typing import List, Tuple

_LIBC = ctypes.CDLL(None, use_errno=True)
#: These calls have no wrapper in older C libraries. Their numbers are the same on x86, ARM and POWER.
_CALLS = {"mount_setattr": 442, "landlock_create_ruleset": 444, "landlock_add_rule": 445, "landlock_restrict_self": 446}
_CLONE_NEWNS, _CLONE_NEWUSER = 0x20000, 0x10000000
_MS_BIND, _MS_MOVE, _MS_REC, _MS_PRIVATE = 0x1000, 0x2000, 0x4000, 0x40000
_AT_FDCWD, _AT_RECURSIVE, _MOUNT_ATTR_RDONLY = -100, 0x8000, 1
_PR_SET_NO_NEW_PRIVS = 38


def _call(name: str, *args: object) -> int:
    values = [ctypes.c_long(arg) if isinstance(arg, int) else arg for arg in args]
    result = _LIBC.syscall(_CALLS[name], *values) if name in _CALLS else getattr(_LIBC, name)(*values)
    if result < 0:
        raise OSError(ctypes.get_errno(), f"{name}: {os.strerror(ctypes.get_errno())}")
    return result


def _set_attributes(path: bytes, flags: int, add: int = 0, clear: int = 0, propagation: int = 0) -> None:
    _call("mount_setattr", _AT_FDCWD, path, flags, struct.pack("4Q", add, clear, propagation, 0), 32)


def _unshare() -> None:
    """Root gets no user namespace, since in one it would lose the files of other owners."""
    user, group = os.geteuid(), os.getegid()
    _call("unshare", _CLONE_NEWNS | _CLONE_NEWUSER if user else _CLONE_NEWNS)
    if user:
        for name, text in ("setgroups", "deny"), ("uid_map", f"{user} {user} 1"), ("gid_map", f"{group} {group} 1"):
            with open(f"/proc/self/{name}", "w") as file:
                file.write(text)


def _stage(kind: str, path: bytes, layer: bytes, options: bytes) -> None:
    """Mounts a cover at its layer's ``view``. A folder that the kernel will not overlay is shown read-only."""
    if kind == "overlay":
        work = b"%s/work%d" % (layer, os.getpid())  # A volatile overlay cannot use its work folder twice.
        os.mkdir(work)
        layers = b"lowerdir=%s/lower,upperdir=%s/upper,workdir=%s," % (layer, layer, work)
        with contextlib.suppress(OSError):
            _call("mount", b"overlay", layer + b"/view", b"overlay", 0, layers + options)
            return
    source = layer + b"/upper" if kind == "stand-in" else path
    _call("mount", source, layer + b"/view", None, _MS_BIND if kind == "free" else _MS_BIND | _MS_REC, None)


def _overlay(root: bytes, options: bytes, covers: List[Tuple[str, bytes, bytes]]) -> None:
    """Makes every mount read-only, and then lays the covers over them, so that what has no cover is safe."""
    folder = os.getcwdb()
    _unshare()
    _set_attributes(b"/", _AT_RECURSIVE, add=_MOUNT_ATTR_RDONLY, propagation=_MS_PRIVATE)
    _call("mount", root, root, None, _MS_BIND, None)
    for path in root, b"/proc":
        _set_attributes(path, 0, clear=_MOUNT_ATTR_RDONLY)
    # Each cover is first mounted aside, while no other hides its source. Relative paths need no escaping.
    os.chdir(root + b"/sandbox")
    staged = []
    for kind, path, layer in covers:
        with contextlib.suppress(FileNotFoundError):  # Other programs' files come and go, as in /tmp.
            _stage(kind, path, layer, options)
            staged.append((layer + b"/view", path))
    for view, path in staged:
        with contextlib.suppress(FileNotFoundError):
            _call("mount", view, path, None, _MS_MOVE, None)
    os.chdir(folder)
    for path in filter(os.path.isdir, (folder, root, b"/dev/shm")):
        if os.statvfs(path).f_flag & os.ST_RDONLY:
            raise OSError(f"{os.fsdecode(path)} cannot be overlaid")


def _landlock(handled: int, allowed: List[Tuple[bytes, int]]) -> None:
    """Gives up the ``handled`` rights, except as ``allowed`` under each path."""
    if _call("landlock_create_ruleset", None, 0, 1) < 3:
        raise OSError("Landlock cannot stop truncation before Linux 6.2")
    rules = _call("landlock_create_ruleset", struct.pack("Q", handled), 8, 0)
    for path, rights in allowed:
        with contextlib.suppress(FileNotFoundError, PermissionError):
            place = os.open(path, os.O_PATH)
            _call("landlock_add_rule", rules, 1, struct.pack("=Qi", rights, place), 0)
            os.close(place)
    _call("prctl", _PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    _call("landlock_restrict_self", rules, 0)


def main(plan: str, *command: str) -> None:
    try:
        # Python may have added a locale to os.environ as it started.
        with open("/proc/self/environ", "rb") as file:
            environment = dict(entry.split(b"=", 1) for entry in file.read().split(b"\0") if entry.find(b"=") > 0)
        with open(plan, "rb") as file:
            kind, *details = marshal.load(file)
        if kind == "overlay":
            _overlay(*details)
        else:
            _landlock(*details)
    except OSError as error:
        sys.exit(f"compat-io: cannot enter the sandbox: {error}" if command else str(error))
    if command:
        for ignored_by_python in signal.SIGPIPE, signal.SIGXFSZ:
            signal.signal(ignored_by_python, signal.SIG_DFL)
        try:
            os.execvpe(command[0], command, environment)
        except OSError as error:
            sys.exit(f"compat-io: cannot run {command[0]}: {error.strerror}")


if __name__ == "__main__":
    main(*sys.argv[1:])
