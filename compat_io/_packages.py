"""The packages around compat_io: which are unfit, and the command that fixes that. Imports none of them."""

import glob
import os
import re
import shlex
import subprocess
import sys
from typing import Tuple

from compat_io.errors import CannotRun

_TENSORFLOW = r"tensorflow(?:_(?:[cg]pu|intel|macos|rocm))?|tf_nightly\w*"
#: Packages that pip may install in a version that breaks ``import tensorflow``. Each entry is the package,
#: its first such version, and the last TensorFlow that it can break.
_TOO_NEW = (("numpy", (2, 0), (2, 17)), ("numpy", (2, 6), (2, 22)), ("protobuf", (3, 21), (2, 9)))


def _version(distribution: str) -> Tuple[int, ...]:
    """Returns the major and minor version in pip's records, or (). Only for advice: other code asks ``_tf``."""
    record = re.compile(rf"(?:{distribution})-(\d+)\.(\d+)\..*-info")
    for folder in sys.path:
        names = glob.glob(os.path.join(glob.escape(folder), "*-info"))
        found = filter(None, (record.fullmatch(os.path.basename(name)) for name in names))
        versions = [tuple(map(int, match.groups())) for match in found]
        if versions:
            return max(versions)
    return ()


def has_tensorflow_1() -> bool:
    return _version(_TENSORFLOW)[:1] == (1,)


def _imports_tensorflow() -> bool:
    """Whether TensorFlow imports. Another process tries, so the user's code can still set TensorFlow's variables."""
    trial = [sys.executable, "-B", "-c", "import sys; sys.path[:] = sys.argv[1:]; import tensorflow", *sys.path]
    return subprocess.call(trial, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) == 0


def require_fitting_versions() -> None:
    """Raises CannotRun if TensorFlow has a package beside it that is known to be too new, and fails to import."""
    release = _version(_TENSORFLOW)
    for package, first, last_release in _TOO_NEW:
        version = _version(package)
        if release and release <= last_release and version >= first and not _imports_tensorflow():
            pair = "TensorFlow {}.{} cannot be imported with {} {}.{}".format(*release, package, *version)
            limit = "{}<{}.{}".format(package, *first)
            raise CannotRun(f'{pair}. To fix it, run: {shlex.quote(sys.executable)} -m pip install "{limit}"')
