"""Command prefixes that make this machine behave like another: an ordinary user's, a container, or an old kernel.

    prefix = machines.prefix("copy", "user")  # skips the test if that cannot be made here
    machines.hand_over(folder, "user")
    subprocess.run([*prefix, sys.executable, "-m", "compat_io", ...], cwd=folder)

The conditions are real: another uid, and a seccomp filter. They hold for the command and its children only.
"""

import ast
import ctypes
import errno
import functools
import os
import pathlib
import platform
import struct
import subprocess
import sys

#: The sandbox that the machine allows, and who runs the command.
MECHANISMS, USERS = ("overlay", "copy", "neither"), ("root", "user")
ORDINARY_ID = 54321
REPOSITORY = pathlib.Path(__file__).resolve().parents[2]
UNSHARE_AND_MOUNT = {"x86_64": (272, 165), "aarch64": (97, 40)}
LANDLOCK = 444
NEW_MOUNTS, NEW_USER, BIND, RECURSIVE, PRIVATE = 0x20000, 0x10000000, 0x1000, 0x4000, 0x40000


def prefix(mechanism, user, reach=(), mounts=()):
    """Returns the words to put before a command, or skips the test.

    The ordinary user can reach Python, the repository, the working folder, TMPDIR, HOME and the folders in ``reach``,
    even below a folder that is closed to it. Each pair in ``mounts`` is a source, bound to a target for the command.
    """
    import pytest

    if not _can_be_made(mechanism, user) or (mounts and not _can_be_made("overlay", "root")):
        pytest.skip(f"cannot make a machine with {mechanism} for {user} here")
    return _launcher(mechanism, user, [str(path) for path in reach], [tuple(map(str, pair)) for pair in mounts])


def hand_over(folder, user):
    """Makes ``user`` the owner of a folder that the test made, and of all in it."""
    if user == "user" and os.geteuid() == 0:
        for parent, folders, files in os.walk(str(folder)):
            for name in ["", *folders, *files]:
                os.lchown(os.path.join(parent, name), ORDINARY_ID, ORDINARY_ID)


def _launcher(*settings):
    return [sys.executable, "-I", "-B", os.path.abspath(__file__), ascii(settings)]


@functools.lru_cache(maxsize=None)
def _can_be_made(mechanism, user):
    """Asks the kernel, and not the product, so that a broken sandbox fails its tests and does not skip them."""
    if sys.platform != "linux" or platform.machine() not in UNSHARE_AND_MOUNT or (user == "root" and os.geteuid()):
        return False
    flags = NEW_MOUNTS if user == "root" else NEW_MOUNTS | NEW_USER
    check = {
        "overlay": f"c.unshare({flags}) == 0 == c.mount(None, b'/', None, {RECURSIVE | PRIVATE}, None)",
        "copy": f"c.syscall({LANDLOCK}, None, 0, 1) >= 3",
        "neither": "True",
    }[mechanism]
    command = [sys.executable, "-I", "-S", "-c", f"import ctypes; c = ctypes.CDLL(None); assert {check}"]
    return subprocess.run([*_launcher(mechanism, user, [], []), *command], stderr=subprocess.DEVNULL).returncode == 0


def _call(name, *args):
    values = [ctypes.c_ulong(arg) if isinstance(arg, int) else arg for arg in args]
    if getattr(ctypes.CDLL(None, use_errno=True), name)(*values):
        raise OSError(ctypes.get_errno(), name)


def _private_mounts():
    _call("unshare", NEW_MOUNTS)
    _call("mount", None, b"/", None, RECURSIVE | PRIVATE, None)


def _bind(source, target):
    _call("mount", os.fsencode(source), os.fsencode(target), None, BIND | RECURSIVE, None)


def _open_the_way(places):
    """Shows this process an open, empty folder in place of each closed parent, with only ``places`` in it."""
    places = sorted({pathlib.Path(place).resolve() for place in places if place and os.path.isdir(place)})
    closed = {up for place in places for up in place.parents if not up.stat().st_mode & 1}
    closed = {up for up in closed if up.stat().st_uid != ORDINARY_ID}
    if not closed:
        return
    _private_mounts()
    for parent in sorted(closed):
        inside = {place: os.open(str(place), os.O_PATH) for place in places if parent in place.parents}
        _call("mount", b"tmpfs", os.fsencode(parent), b"tmpfs", 0, b"mode=755")
        for place, opened in inside.items():
            if not place.exists():
                place.mkdir(parents=True)
                _bind(f"/proc/self/fd/{opened}", place)


def _forbid(refusals):
    """Installs a seccomp filter in which each system call of ``refusals`` fails with its error."""
    program = [(0x20, 0, 0, 0)]  # Load the number of the call.
    for number, error in refusals.items():
        program += [(0x15, 0, 1, number), (0x06, 0, 0, 0x50000 | error)]  # If it is equal, return the error.
    program.append((0x06, 0, 0, 0x7FFF0000))  # Allow it.
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *line) for line in program))
    _call("prctl", 38, 1, 0, 0, 0)  # PR_SET_NO_NEW_PRIVS
    _call("prctl", 22, 2, struct.pack("HP", len(program), ctypes.addressof(code)), 0, 0)  # PR_SET_SECCOMP


def _become(mechanism, user, reach, mounts):
    folder = os.getcwd()
    if mounts:
        _private_mounts()
        for source, target in mounts:
            _bind(source, target)
    if user == "user" and os.geteuid() == 0:
        named = [os.environ.get("TMPDIR"), os.environ.get("HOME")]
        _open_the_way([sys.prefix, sys.base_prefix, REPOSITORY, folder, *named, *reach])
        os.chdir(folder)
        os.setgroups([])
        os.setgid(ORDINARY_ID)
        os.setuid(ORDINARY_ID)
    elif mounts:
        os.chdir(folder)
    if mechanism != "overlay":
        refusals = dict.fromkeys(UNSHARE_AND_MOUNT[platform.machine()], errno.EPERM)
        _forbid({**refusals, LANDLOCK: errno.ENOSYS} if mechanism == "neither" else refusals)


if __name__ == "__main__":
    _become(*ast.literal_eval(sys.argv[1]))
    os.execvp(sys.argv[2], sys.argv[2:])
