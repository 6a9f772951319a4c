"""The examples in the reference pages run, and the pages that hold the table of names are current."""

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


@pytest.mark.parametrize(
    "code", [*API, *examples("image-datasets.md"), *examples("tables.md"), *examples("old-to-new.md")]
)
def test_an_example_gives_the_result_that_it_shows(code, tmp_path, monkeypatch):
    assert "assert " in code
    monkeypatch.chdir(tmp_path)
    exec(SETUP.values[0] + code, {})


@pytest.mark.once
def test_an_example_stands_before_the_tables_of_each_section():
    for section in re.split(r"^##+ ", (DOCS / "api.md").read_text("utf-8"), flags=re.MULTILINE):
        before, table, _ = section.partition("\n|")
        assert not table or "```python" in before, section.splitlines()[0]


@pytest.mark.once
@pytest.mark.parametrize("page", sorted(markdown.TABLES))
def test_the_page_holds_the_current_table(page):
    table = (DOCS / page).read_text("utf-8").partition(markdown.MARK)[2]
    assert table == "\n" + markdown.TABLES[page](), "run: python -m compat_io.legacy_names.markdown"


@pytest.mark.once
def test_writing_the_pages_replaces_their_tables_and_nothing_else(tmp_path):
    introduction = "# Title\n\n| Name | Status |\n\n" + markdown.MARK
    for page in markdown.TABLES:
        (tmp_path / page).write_text(introduction + "| a stale row |\n", "utf-8")
    markdown.write_pages(tmp_path)
    for page, table in markdown.TABLES.items():
        assert (tmp_path / page).read_text("utf-8") == introduction + "\n" + table()
