"""The import hook. Each case has a process of its own, because the hook stays for good."""

import textwrap
import zipfile

import pytest

from tests.processes import python

pytestmark = pytest.mark.no_tensorflow


def printed(folder, source, **modules):
    for name, text in modules.items():
        (folder / f"{name}.py").write_text(text)
    start = f"import contextlib, importlib.util, sys\nfrom compat_io import _imports\nsys.path += [{str(folder)!r}]"
    return python("-B", "-c", start + textwrap.dedent(source)).stdout.split()


def test_actions_come_before_and_after_a_modules_code_and_import_nothing(tmp_path):
    source = """
        _imports.before_import("a", lambda: print("before"))
        _imports.after_import("a", lambda: print("after", sys.modules["a"].DONE))
        importlib.util.find_spec("a")
        print("found")
        import a
        importlib.reload(a)
        _imports.after_import("a", lambda: print("late"))
        print(type(a.__loader__).__name__)
    """
    expected = "found before a after True before a late SourceFileLoader"
    assert printed(tmp_path, source, a="print('a'); DONE = True") == expected.split()


def test_an_action_waits_for_an_import_that_succeeds(tmp_path):
    source = """
        _imports.after_import("a", lambda: print("after"))
        with contextlib.suppress(AttributeError):
            import a
        print("failed")
        sys.ready = True
        import a
    """
    assert printed(tmp_path, source, a="import sys; sys.ready") == ["failed", "after"]


def test_every_module_can_be_watched_also_in_a_zip_file(tmp_path):
    with zipfile.ZipFile(tmp_path / "packed.zip", "w") as packed:
        packed.writestr("b.py", "print('b')")
    (tmp_path / "namespace").mkdir()
    source = """
        @contextlib.contextmanager
        def around(module):
            print("<" + module.__name__)
            yield
            print(">")
        sys.path.append(sys.path[-1] + "/packed.zip")
        _imports.around_import(None, around)
        import a
        print("end")
        import b, namespace
    """
    found = printed(tmp_path, source, a="import c", c="print('c')")
    assert found[:6] == ["<a", "<c", "c", ">", ">", "end"] and "b" in found


def test_a_supplied_module_is_left_as_it_is(tmp_path):
    source = """
        import json
        _imports.supply("email", {"email.supplied": json}.get)
        import email.supplied, email.errors
        print(email.supplied is json, json.__name__, json.__spec__.name, email.errors.__name__)
    """
    assert printed(tmp_path, source) == ["True", "json", "json", "email.errors"]


def test_a_rule_answers_by_who_asks_until_it_is_removed(tmp_path):
    source = """
        import json, pickle
        def rule(name, fromlist, asker):
            return json if (name, asker.f_globals["__name__"]) == ("pickle", "a") else None
        _imports.add_rule(rule)
        import a, b
        print(*a.names(), *b.names(), sys.modules["pickle"].__name__)
        _imports.remove_rule(rule)
        print(*a.names())
    """
    asker = "import importlib\ndef names():\n import pickle\n"
    asker += " return pickle.__name__, importlib.import_module('pickle').__name__"
    assert printed(tmp_path, source, a=asker, b=asker) == ["json"] * 2 + ["pickle"] * 5
