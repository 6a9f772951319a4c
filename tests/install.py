"""Installs a copy of the source by the commands that docs/coverage.md gives for TensorFlow 1.4, and uses it.

tox runs this in a fresh environment that has TensorFlow 1.4, and the pip and setuptools that come with Python 3.6.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile

from tests.processes import ROOT, python

USE = """
import compat_io as cio, tensorflow as tf
assert "site-packages" in cio.__file__ and tf.__version__ == "1.4.1"
assert list(cio.iterate(cio.from_arrays([1, 2]))) == [1, 2]
"""


def main():
    section = (ROOT / "docs" / "coverage.md").read_text(encoding="utf-8").partition("### On TensorFlow 1.4")[2]
    commands = re.search(r"```sh\n(.*?)```", section, re.DOTALL)[1]
    assert "enum34" in python("-m", "pip", "list").stdout, "this is not the environment that the page describes"
    with tempfile.TemporaryDirectory() as clone:
        shutil.copytree(str(ROOT / "compat_io"), os.path.join(clone, "compat_io"))
        for name in ("LICENSE", "README.md", "pyproject.toml", "setup.cfg"):
            shutil.copy(str(ROOT / name), clone)
        subprocess.run(["sh", "-ec", commands], cwd=clone, check=True)
    with tempfile.TemporaryDirectory() as elsewhere:
        python("-m", "pip", "check", cwd=elsewhere)
        python("-c", USE, cwd=elsewhere)
    subprocess.run([os.path.join(os.path.dirname(sys.executable), "compat-io"), "--version"], check=True)


if __name__ == "__main__":
    main()
