import codecs
import json

import pytest

from tests.scan.support import TF, fixed, survey, uses

pytestmark = pytest.mark.no_tensorflow


def notebook(*sources, language="python", **dump):
    cells = [{"cell_type": "markdown", "source": [TF, "tf.Session é 😀"]}]
    for source in sources:
        lines = source.splitlines(True) if isinstance(source, str) else source[0]
        cells.append({"cell_type": "code", "outputs": [{"text": [TF]}], "source": lines})
    return json.dumps({"cells": cells, "metadata": {"kernelspec": {"language": language}}}, **dump).encode()


def places(*sources):
    return [(use.cell, use.line, use.name) for use in uses(notebook(*sources), "a.ipynb")]


def test_cells_share_their_imports():
    assert places("import tensorflow as t", "\nt.Session()") == [(3, 2, "tf.Session")]


@pytest.mark.parametrize(
    "magic",
    [
        "%matplotlib inline",
        "!echo it's (open",
        "!wget a \\\n  -O b",
        "tf.add?",
        "pip install tensorflow",
        "for a in b:\n  !cp $a c",
        "%%time",
        "%%writefile model.py",
        "%timeit -n 3 f()",
        "%time for a in b: pass",
        "x = (7\n% 3\n!= 1)",
    ],
)
def test_ipythons_own_syntax(magic):
    assert places(TF, magic + "\ntf.Session()") == [(3, magic.count("\n") + 2, "tf.Session")]


def test_timed_lines_are_python_and_other_languages_are_not():
    assert places(TF, "%time tf.Session()", "%%bash\ntf.add && ls") == [(3, 1, "tf.Session")]
    assert uses(notebook("library(tensorflow); x <- tf$add", language="R"), "a.ipynb") == []


def test_a_cell_that_does_not_parse_is_reported_and_the_rest_go_on():
    found = survey(notebook(TF, "x = 1\nprint 'a'", "tf.Session"), "a.ipynb")
    assert [(problem.cell, problem.line) for problem in found.problems] == [(3, 2)]
    assert [use.cell for use in found.uses] == [4]


def test_the_format_before_version_4():
    old = {"worksheets": [{"cells": [{"cell_type": "code", "input": [TF, "tf.Session"]}]}]}
    assert [use.name for use in uses(json.dumps(old), "a.ipynb")] == ["tf.Session"]


@pytest.mark.parametrize("contents", [b"", b'{"cells": [', b"[1]", b'{"cells": [{"cell_type": "code", "source": 3}]}'])
def test_not_a_notebook(contents):
    (problem,) = survey(contents, "a.ipynb").problems
    assert "notebook" in problem.reason


@pytest.mark.parametrize("dump", [{}, {"indent": 1, "ensure_ascii": False}])
@pytest.mark.parametrize("windows", [False, True])
def test_fix_changes_the_imports_in_code_cells_and_no_other_byte(dump, windows):
    def saved(module):
        first = f'!pip install tensorflow\nx = "é😀\\t"; import {module} as tf\n%time import {module} as t'
        raw = notebook(first, [f"# one string\r\nfrom {module} import gfile"], **dump)
        return codecs.BOM_UTF8 + raw.replace(b"\n", b"\r\n") if windows else raw

    assert fixed(saved("tensorflow"), "a.ipynb") == saved("compat_io.v1")


def test_what_run_would_refuse_is_a_blocker_and_the_rest_is_still_scanned():
    refused, session = uses(notebook(TF, "files = !ls\ntf.Session()"), "a.ipynb")
    assert (refused.status, session.name) == ("not-covered", "tf.Session")
    assert "`files = !ls` at a.ipynb:cell 3:1" in refused.why
