"""Each command that needs TensorFlow says in one line that it cannot be imported, and how to fix that.

tox runs this with TensorFlow 2.22 and NumPy 2.6.
"""

import shlex
import sys

from tests.processes import ROOT, python

SCRIPT, FUNCTION = str(ROOT / "examples" / "legacy_train.py"), str(ROOT / "examples" / "ports.py:legacy")
COMMANDS = [
    ["run", SCRIPT],
    ["verify", "--old-python", sys.executable, "--", SCRIPT],
    ["verify", FUNCTION],
    ["record", "-o", "never.npz", FUNCTION],
]


def main():
    assert "_tf_api_names" in python("-c", "import tensorflow", check=False).stderr
    fix = f'{shlex.quote(sys.executable)} -m pip install "numpy<2.6"'
    for words in COMMANDS:
        done = python("-m", "compat_io", *words, check=False)
        line = f"compat-io {words[0]}: TensorFlow 2.22 cannot be imported with numpy 2.6. To fix it, run: {fix}\n"
        assert (done.returncode, done.stdout, done.stderr) == (2, "", line), done
    assert "uses of TensorFlow" in python("-m", "compat_io", "scan", SCRIPT).stdout


if __name__ == "__main__":
    main()
