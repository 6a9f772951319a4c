"""The other packages that legacy names come from, and the command that installs them. Imports no TensorFlow."""

import importlib.util
import os
import re
from typing import Iterable, List, Tuple

SLIM, KERAS, ESTIMATOR = PACKAGES = ("tf_slim", "tf_keras", "tensorflow_estimator")
_DISTRIBUTION = re.compile(r"(?:tensorflow(?:_(?:[cg]pu|intel|macos|rocm))?|tf_nightly\w*)-(\d+)\.(\d+)\..*-info")


def _release() -> Tuple[int, ...]:
    """As pip has it on record beside the package. It is only for advice: the rest of the code asks ``_tf``."""
    spec = importlib.util.find_spec("tensorflow")
    names = os.listdir(os.path.dirname(os.path.dirname(spec.origin))) if spec and spec.origin else []
    found = filter(None, map(_DISTRIBUTION.fullmatch, names))
    return max((tuple(map(int, match.groups())) for match in found), default=())


def requirements(packages: Iterable[str], release: Tuple[int, ...]) -> List[Tuple[str, str]]:
    """What ``packages`` need on a release: each import name, with its version for pip."""
    wanted = set(packages)
    if not wanted or release < (2, 0):
        return []
    minor = "{}.{}.*".format(*release)
    needed = [(SLIM, "tf-slim==1.1.0")] if SLIM in wanted else []
    if release >= (2, 16):  # slim's batch norm and the estimators are built on Keras 2
        needed.append((KERAS, "tf-keras==" + minor))
    if ESTIMATOR in wanted:
        needed.append((ESTIMATOR, "tensorflow-estimator==" + ("2.15.0" if release >= (2, 16) else minor)))
    return needed


def install_command(packages: Iterable[str]) -> str:
    """The command for those that are missing, or nothing.

    With its dependencies, tf-keras would install a TensorFlow of its own over the user's. They need no others.
    """
    missing = [pin for name, pin in requirements(packages, _release()) if importlib.util.find_spec(name) is None]
    return "python -m pip install --no-deps " + " ".join(f'"{pin}"' for pin in missing) if missing else ""


def not_installed(what: str, package: str) -> str:
    """The message for ``what``, which needs ``package``."""
    command = install_command([package]) or "install it with pip's --no-deps, in the version for your TensorFlow"
    return f"{what} needs a package that is not installed. This leaves your TensorFlow as it is: {command}"
