"""The examples in the reference run, and the page that holds the table of names is current."""

import re

import pytest

from compat_io.legacy_names import markdown
from tests.support import ROOT

DOCS = ROOT / "docs"


def examples(page):
    """Each Python block of a page, named after the heading above it."""
    heading = ""
    text = (DOCS / page).read_text("utf-8")
    for title, code in re.findall(r"^#+ ([^\n]*)|^```python\n(.*?)^```", text, re.MULTILINE | re.DOTALL):
        heading = title or heading
        if code:
            yield pytest.param(code, id=f"{page}: {heading}")


SETUP, *API = examples("api.md")


@pytest.mark.parametrize("code", API)
@pytest.mark.slow
def test_an_example_gives_the_result_that_it_shows(code, tmp_path, monkeypatch):
    assert "assert " in code
    monkeypatch.chdir(tmp_path)
    exec(SETUP.values[0] + code, {})


@pytest.mark.no_tensorflow
def test_the_page_of_names_holds_the_current_table():
    table = (DOCS / "legacy-names.md").read_text("utf-8").partition(markdown.MARK)[2]
    assert table == "\n" + markdown.table(), "run: python -m compat_io.legacy_names.markdown"


@pytest.mark.no_tensorflow
def test_writing_the_page_replaces_its_table_and_nothing_else(tmp_path):
    page, introduction = tmp_path / "page.md", "# Title\n\n| Name | Status |\n\n" + markdown.MARK
    page.write_text(introduction + "| a stale row |\n", "utf-8")
    markdown.write(page)
    assert page.read_text("utf-8") == introduction + "\n" + markdown.table()
