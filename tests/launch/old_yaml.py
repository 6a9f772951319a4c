"""A program for PyYAML 5.1. Plain Python with that release runs it, and so must `compat-io run`."""

import io

import yaml

config = {"shape": (None, 3), "rate": 0.5, "layers": [{"name": "caf\xe9"}]}
assert yaml.load(yaml.dump(config)) == yaml.load(stream=io.StringIO(yaml.dump(config))) == config
assert list(yaml.load_all("1\n---\n!!python/unicode a")) == [1, "a"] and yaml.load("1", yaml.BaseLoader) == "1"
print("done")
