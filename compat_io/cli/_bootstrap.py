"""``python _bootstrap.py ARGS`` is ``compat-io ARGS`` under an interpreter that has no compat_io installed.

It loads this one package by its location: putting the folder above on sys.path would bring in every other package
installed beside it. Python 2 must be able to parse this file, to reach the message below.
"""

import os
import sys

if __name__ == "__main__":
    if sys.hexversion < 0x03060000:
        sys.stderr.write("compat-io: " + sys.executable + " is older than Python 3.6, which compat_io needs\n")
        sys.exit(2)

    import importlib.util

    here = os.path.dirname(os.path.realpath(__file__))
    records_a_script = sys.argv[1:2] == ["_script"]
    if not records_a_script:  # a script's folder takes the place of this one
        sys.path[:] = [folder for folder in sys.path if os.path.realpath(folder) != here]
    spec = importlib.util.spec_from_file_location("compat_io", os.path.join(os.path.dirname(here), "__init__.py"))
    assert spec and spec.loader
    sys.modules["compat_io"] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(sys.modules["compat_io"])
    if records_a_script:
        sys.exit(importlib.import_module("compat_io.verify.record.script.inside").main(sys.argv[2]))
    sys.exit(importlib.import_module("compat_io.cli").main())
