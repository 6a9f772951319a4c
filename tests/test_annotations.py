"""Annotations name what flows. A bare ``Any`` names nothing, so few may be one."""

import ast
import pathlib

import pytest

pytestmark = pytest.mark.once_per_python

PACKAGE = pathlib.Path(__file__).resolve().parent.parent / "compat_io"


def annotations(source):
    """Those of arguments, results and variables."""
    found = (getattr(node, key, None) for node in ast.walk(ast.parse(source)) for key in ("annotation", "returns"))
    return [each for each in found if each is not None]


def is_bare_any(node):
    """``Any``, ``typing.Any``, or either in quotes."""
    return any(value in ("Any", "typing.Any") for _, value in ast.iter_fields(node))


def test_what_counts_as_a_bare_any():
    found = annotations("x: Any\ndef f(a: 'Any', b: List[Any], c, *d: typing.Any, e: int) -> Any: pass")
    assert (sum(map(is_bare_any, found)), len(found)) == (4, 6)


def test_under_a_fifth_of_the_annotations_are_a_bare_any():
    found = [each for path in PACKAGE.rglob("*.py") for each in annotations(path.read_bytes())]
    bare = sum(map(is_bare_any, found))
    assert 5 * bare < len(found), f"{bare} of {len(found)}: use the names in compat_io/_types.py"
