"""The code in the README and the migration guide runs, and the pages agree with the package."""

import contextlib
import os
import re
import shlex
import subprocess
import sys

import pytest

import compat_io as cio
from tests import signatures
from tests.images import made
from tests.support import ROOT

GUIDE = (ROOT / "MIGRATION.md").read_text(encoding="utf-8")
STEPS, QUESTIONS = GUIDE.split("## Five common questions")


def blocks(text):
    return re.findall(r"^```(\w+)\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


@pytest.mark.slow
def test_the_readme_example(tmp_path, monkeypatch, capsys):
    made.write(tmp_path, "cat.jpg", made.JPEG)
    made.write(tmp_path, "train.csv", b"\xef\xbb\xbfcat.jpg,3\r\ncat.jpg,4\r\n\r\n")
    monkeypatch.chdir(tmp_path)
    (example,) = [code for kind, code in blocks((ROOT / "README.md").read_text(encoding="utf-8")) if kind == "python"]
    exec(example, {})
    assert capsys.readouterr().out == "(2, 224, 224, 3) [3 4]\n"


def test_the_answers_to_the_five_questions():
    snippets = [code for _, code in blocks(QUESTIONS)]
    assert sum("assert " in code for code in snippets) == 5
    exec("\n".join(snippets), {})


@pytest.mark.once
@pytest.mark.releases("newest")
@pytest.mark.skipif("COMPAT_IO_OLD_PYTHON" not in os.environ, reason="needs an interpreter with TensorFlow 1")
@pytest.mark.slow
def test_the_steps_of_the_guide_from_tensorflow_1_to_2(tmp_path):
    old = os.environ["COMPAT_IO_OLD_PYTHON"]
    programs = {"python": [sys.executable], "compat-io": [sys.executable, "-m", "compat_io"]}
    environment = {name: value for name, value in os.environ.items() if name != "COMPAT_IO_MODE"}
    matches = []
    for kind, code in blocks(STEPS):
        if kind == "python":
            (tmp_path / code.split()[1]).write_text(code, encoding="utf-8")
            continue
        for line in code.splitlines():
            words = shlex.split(line, comments=True)
            done = subprocess.run(
                programs[words[0]] + [old if word == "~/tf1/bin/python" else word for word in words[1:]],
                cwd=str(tmp_path),
                env=environment,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                encoding="utf-8",
            )
            status, cause = (re.findall(r"# exit status (\d): (.*)", line) or [("0", "")])[0]
            assert done.returncode == int(status) and cause in done.stdout, f"{line}\n{done.stdout}"
            matches += re.findall(r"^Match: .*?(\d+) steps", done.stdout, re.MULTILINE)
    assert matches == ["20", "2", "2", "2", "2", "2"]


@pytest.mark.no_tensorflow
@pytest.mark.parametrize(
    "name", [*sorted(set(cio.__all__) - {"UnsupportedError"}), "it.get_next", "it.switch", "it.restart", "it.close"]
)
def test_the_reference_gives_the_whole_signature(name):
    prose = re.sub(r"^```.*?^```", "", (ROOT / "docs" / "api.md").read_text("utf-8"), flags=re.MULTILINE | re.DOTALL)
    real = (
        signatures.actual(getattr(cio.Iterator, name[3:]))[1:] if "." in name else signatures.actual(getattr(cio, name))
    )
    given = []
    for arguments in re.findall(rf"`(?:with |cio\.|compat_io\.)?{re.escape(name)}\(([^`]*)\)(?: as \w+:)?`", prose):
        with contextlib.suppress(SyntaxError, NameError):  # an example of a call
            given.append(signatures.written(" ".join(arguments.split())))
    assert real in given


@pytest.mark.no_tensorflow
def test_links_lead_somewhere():
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]:
        for path, anchor in re.findall(r"\]\(([^)#:]*)#?([^):]*)\)", page.read_text(encoding="utf-8")):
            target = page.parent / path if path else page
            assert target.exists(), (page, path)
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
                assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings], (page, anchor)
