"""The code in the README and the migration guide runs, and the pages agree with the package."""

import contextlib
import os
import re
import shlex
import subprocess
import sys

import numpy as np
import pytest
import tensorflow as tf

import compat_io as cio
from tests import signatures
from tests.images import made
from tests.support import ROOT, assert_same, plain, python

GUIDE = (ROOT / "MIGRATION.md").read_text(encoding="utf-8")
STEPS, LOADERS, QUESTIONS = re.split("## A frozen graph|## Five common questions", GUIDE)
needs_tensorflow_1 = pytest.mark.skipif("COMPAT_IO_OLD_PYTHON" not in os.environ, reason="needs TensorFlow 1's Python")


def blocks(text):
    return re.findall(r"^```(\w+)\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


def as_in_a_shell():
    """The environment without our mode, and without the variable that importing TensorFlow 2 sets."""
    return {name: value for name, value in os.environ.items() if name not in ("COMPAT_IO_MODE", "TF2_BEHAVIOR")}


README_MODEL, README_PIPELINE = (
    code for kind, code in blocks((ROOT / "README.md").read_text(encoding="utf-8")) if kind == "python"
)


@pytest.mark.slow
def test_the_readme_pipeline(tmp_path, monkeypatch, capsys):
    made.write(tmp_path, "cat.jpg", made.JPEG)
    made.write(tmp_path, "train.csv", b"\xef\xbb\xbfcat.jpg,3\r\ncat.jpg,4\r\n\r\n")
    monkeypatch.chdir(tmp_path)
    exec(README_PIPELINE, {})
    assert capsys.readouterr().out == "(2, 224, 224, 3) [3 4]\n"


def test_the_answers_to_the_five_questions():
    snippets = [code for _, code in blocks(QUESTIONS)]
    assert sum("assert " in code for code in snippets) == 5
    exec("\n".join(snippets), {})


@pytest.mark.once
@pytest.mark.releases("newest")
@needs_tensorflow_1
@pytest.mark.slow
def test_the_steps_of_the_guide_from_tensorflow_1_to_2(tmp_path):
    old = os.environ["COMPAT_IO_OLD_PYTHON"]
    programs = {"python": [sys.executable], "compat-io": [sys.executable, "-m", "compat_io"], "~/tf1/bin/python": [old]}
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
                env=as_in_a_shell(),
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                encoding="utf-8",
            )
            assert done.returncode == 0, f"{line}\n{done.stdout}"
            matches += re.findall(r"^Match: .*?(\d+) (?:training )?steps", done.stdout, re.MULTILINE)
    assert matches == ["20", "2", "2", "20", "2", "2"]
    # Three runs of 40 steps each went on from the one before: on TensorFlow 1, under `run`, and in eager code.
    assert tf.train.load_variable(str(tmp_path / "runs"), "global_step") == 120
    assert "shape=(1, 2)" in python("-c", README_MODEL, cwd=str(tmp_path)).stdout


@pytest.mark.since("2.8")
def test_the_plain_calls_of_the_last_step_give_the_same_bits():
    rows = re.findall(r"^\| `(cio\..*)` \| `(.*)` \|$", STEPS, re.MULTILINE)
    names = {"cio": cio, "tf": tf, "jpeg": made.JPEG, "image": made.RGB, "size": (4, 7), "lines": ["a,,b;c d", ""]}
    assert rows
    for ours, theirs in rows:
        assert_same(cio.evaluate(eval(ours, names)), plain(lambda call=theirs: eval(call, names)))


OLD_EXPORTS = """
import numpy as np, tensorflow as tf
images = tf.placeholder(tf.float32, [None, 1, 4, 1], "images")
logits = tf.multiply(tf.image.resize_images(images, [1, 2]), tf.get_variable("weight", initializer=3.0), "logits")
with tf.Session() as session:
    session.run(tf.global_variables_initializer())
    tf.saved_model.simple_save(session, "saved", {"images": images}, {"logits": logits})
    frozen = tf.graph_util.convert_variables_to_constants(session, session.graph_def, ["logits"])
    tf.train.write_graph(frozen, ".", "frozen.pb", as_text=False)
"""


@pytest.mark.releases("newest")
@needs_tensorflow_1
@pytest.mark.slow
def test_tensorflows_own_loaders_call_what_tensorflow_1_exported(tmp_path, mode):
    if mode == "graph":
        pytest.skip("the loaders are for eager programs")
    command = [os.environ["COMPAT_IO_OLD_PYTHON"], "-c", OLD_EXPORTS]
    subprocess.run(command, cwd=str(tmp_path), env=as_in_a_shell(), check=True)
    loaders, row = {}, np.float32([0, 10, 20, 30]).reshape(1, 1, 4, 1)
    exec(blocks(LOADERS)[0][1], loaders)
    for name, path in (("from_frozen_graph", "frozen.pb"), ("from_saved_model", "saved")):
        assert loaders[name](str(tmp_path / path), row).numpy().ravel().tolist() == [0, 60]


@pytest.mark.no_tensorflow
@pytest.mark.parametrize(
    "name", [*sorted(set(cio.__all__) - {"UnsupportedError"}), "it.get_next", "it.switch", "it.restart", "it.close"]
)
def test_the_reference_gives_the_whole_signature(name):
    pages = "".join((ROOT / "docs" / page).read_text("utf-8") for page in ("api.md", "models.md"))
    prose = re.sub(r"^```.*?^```", "", pages, flags=re.MULTILINE | re.DOTALL)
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
