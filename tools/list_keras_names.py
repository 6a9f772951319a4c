"""Writes the list of names by which `compat-io scan` knows what standalone Keras has, from the real releases.

python tools/list_keras_names.py PYTHON PYTHON   each has TensorFlow 1.15; one has Keras 2.2.4, the other 2.3.1
"""

import gzip
import json
import subprocess
import sys

from compat_io.scan.rules.standalone_keras import FILE

LISTER = """
import contextlib, importlib, json, pkgutil, sys, keras
for found in pkgutil.walk_packages(keras.__path__, "keras."):
    with contextlib.suppress(ImportError):  # the back ends for Theano and CNTK
        importlib.import_module(found.name)
modules = {name: " ".join(dir(module)) for name, module in sys.modules.items() if name.split(".")[0] == "keras"}
print(json.dumps([keras.__version__, modules]))
"""

if __name__ == "__main__":
    releases = dict(json.loads(subprocess.check_output([python, "-c", LISTER])) for python in sys.argv[1:])
    with gzip.GzipFile(FILE, "wb", mtime=0) as file:
        file.write(json.dumps(releases, sort_keys=True).encode())
