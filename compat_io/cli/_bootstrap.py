"""``python _bootstrap.py FOLDER`` is a recording process, also under an interpreter that has no compat_io installed.

It loads this one package by its location: putting the folder above on sys.path would bring in every other package
installed beside it. Python 2 must be able to parse this file, to reach the message below.
"""

import os
import sys

if sys.hexversion < 0x03060000:
    sys.stderr.write("compat-io: " + sys.executable + " is older than Python 3.6, which compat_io needs\n")
    sys.exit(2)

import importlib.util

if "compat_io" not in sys.modules:  # A worker that a script spawns runs this file too, under another name.
    package = os.path.dirname(os.path.dirname(os.path.realpath(__file__)))
    spec = importlib.util.spec_from_file_location("compat_io", os.path.join(package, "__init__.py"))
    assert spec and spec.loader
    sys.modules["compat_io"] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(sys.modules["compat_io"])

if __name__ == "__main__":
    importlib.import_module("compat_io.verify.capture.process").main(sys.argv[1])
