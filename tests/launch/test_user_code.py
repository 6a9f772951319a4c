"""Which code is the user's."""

import json
import os

import pytest

import compat_io.cli
from compat_io.launch.user_code import UserCode

pytestmark = pytest.mark.no_tensorflow


@pytest.fixture
def owns(tmp_path):
    for mark in ("target/lib-1.0.dist-info/METADATA", "bundle/numpy/__init__.py", "ports/tensorflow/model.py"):
        (tmp_path / mark).parent.mkdir(parents=True)
        (tmp_path / mark).touch()
    code = UserCode([tmp_path / "app", tmp_path / "env/site-packages/chosen"], ["named"])
    return lambda name, file: code.owns({"__name__": name, "__file__": str(tmp_path / file)})


@pytest.mark.parametrize(
    ("name", "file", "expected"),
    [
        ("__main__", "app/train.py", True),
        ("shared.prep", "elsewhere/shared/prep.py", True),
        ("inputs", "ports/inputs.py", True),
        ("prep", "target/src/prep.py", True),
        ("lib.core", "target/lib/core.py", False),
        ("lib", "bundle/lib/__init__.py", False),
        ("lib", "app/env/site-packages/lib.py", False),
        ("lib", "usr/dist-packages/lib.py", False),
        ("__main__", "env/site-packages/chosen/train.py", True),
        ("named.core", "env/site-packages/named/core.py", True),
        ("named_too", "env/site-packages/named_too.py", False),
        ("tensorflow.python", "app/tensorflow/python/__init__.py", False),
    ],
)
def test_by_place_and_by_name(owns, name, file, expected):
    assert owns(name, file) == expected


def test_a_link_counts_as_what_it_leads_to(owns, tmp_path):
    (tmp_path / "site-packages").mkdir()
    os.symlink(tmp_path / "ports", tmp_path / "site-packages" / "ports")
    assert owns("ports.inputs", "site-packages/ports/inputs.py")


def test_the_standard_library_and_compat_io_are_not_the_users_and_a_notebook_is():
    code = UserCode([os.path.dirname(compat_io.__file__)])
    assert not code.owns(vars(json)) and not code.owns({"__name__": "__main__", "__file__": compat_io.cli.__file__})
    assert code.owns({"__name__": "__main__"})
