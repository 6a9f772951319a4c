"""Fills the store from wheels. All work is done in a scratch folder, and moved into place when it is complete."""

import hashlib
import importlib.util
import os
import pathlib
import subprocess
import sys
import tempfile
import zipfile
from typing import Dict, Iterable, List, Optional, Sequence

from compat_io import store
from compat_io.errors import CannotRun
from compat_io.store import wheels
from compat_io.store.wheels import Wheel

#: Only Python files are kept, so one platform's wheel serves all.
_DOWNLOAD = "download --no-deps --only-binary=:all: --python-version 37 --abi cp37m --platform manylinux2010_x86_64"
_BY_HASH = {wheel.sha256: wheel for wheel in [*wheels.TENSORFLOW, *map(wheels.keras, wheels.KERAS)]}


def _identified(paths: Iterable[str]) -> Dict[Wheel, str]:
    """Which wheel each file is, by its hash alone."""
    found = {}
    for path in paths:
        digest = hashlib.sha256()
        with open(path, "rb") as file:
            for block in iter(lambda: file.read(1 << 20), b""):
                digest.update(block)
        if digest.hexdigest() not in _BY_HASH:
            raise CannotRun(
                f"{os.path.basename(path)} has the SHA-256 hash {digest.hexdigest()}, which is not that of an official "
                "wheel that setup takes. It is cut short, altered, or for another version or platform. "
                f"This fetches the right ones: pip {_download_words(wheels.needed(wheels.DEFAULT_KERAS))}"
            )
        found[_BY_HASH[digest.hexdigest()]] = path
    return found


def _download_words(wanted: Sequence[Wheel]) -> str:
    return " ".join([_DOWNLOAD, *(wheel.requirement for wheel in wanted)])


def _download(wanted: Sequence[Wheel], folder: str) -> List[str]:
    pip = [sys.executable, "-m", "pip"] if importlib.util.find_spec("pip") else ["pip"]  # uv's environments have none
    words = _download_words(wanted)
    try:
        subprocess.run([*pip, *words.split(), "--dest", folder], stdout=sys.stderr, check=True)
    except (subprocess.CalledProcessError, FileNotFoundError):
        raise CannotRun(
            f"pip could not fetch the wheels. Where it works, run `pip {words}`, and give the files to "
            f"`{store.COMMAND} --from WHEEL ...`"
        ) from None
    return [str(path) for path in pathlib.Path(folder).iterdir()]


def _unpack(path: str, folder: str) -> None:
    with zipfile.ZipFile(path) as wheel:
        wheel.extractall(folder, [name for name in wheel.namelist() if name.endswith(".py")])


def _keras_version(asked: Optional[str], given: Iterable[Wheel]) -> str:
    versions = {*filter(None, [asked]), *(wheel.version for wheel in given if wheel.project == "keras")}
    if len(versions) > 1:
        raise CannotRun(f"choose one version of Keras, not {' and '.join(sorted(versions))}")
    return versions.pop() if versions else store.keras_version() or wheels.DEFAULT_KERAS


def fill(keras: Optional[str], paths: Sequence[str]) -> bool:
    """Adds what the store lacks, from ``paths`` or else with pip. Returns whether it changed anything."""
    home = store.folder()
    given = _identified(paths)
    version = _keras_version(keras, given)
    lacking = [wheel for wheel in wheels.needed(version) if not os.path.isdir(os.path.join(home, wheel.folder))]
    if not lacking and version == store.keras_version():
        return False
    os.makedirs(home, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".unfinished-", dir=home) as scratch:
        wanted = [wheel for wheel in lacking if wheel not in given]
        if wanted:
            given.update(_identified(_download(wanted, os.path.join(scratch, "wheels"))))
        for wheel in lacking:
            _unpack(given[wheel], os.path.join(scratch, wheel.folder))
        pathlib.Path(scratch, store.CHOICE).write_text(version + "\n", "utf-8")
        for name in [*(wheel.folder for wheel in lacking), store.CHOICE]:
            try:
                os.replace(os.path.join(scratch, name), os.path.join(home, name))
            except OSError:
                if not os.path.isdir(os.path.join(home, name)):  # else another setup has just put it there
                    raise
    return True
