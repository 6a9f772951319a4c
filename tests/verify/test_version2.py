import pathlib
import re

import pytest

from compat_io.verify.recording import Recording
from tests.processes import ROOT
from tests.verify.helpers import command

pytestmark = pytest.mark.no_tensorflow

# Recorded on TensorFlow 1.15. Never make it again: users hold files like it.
# Its script reads two rows and feeds a scale. The loss is scale * sum(row) * weight, which goes from 1 to -14.
VERSION_2 = pathlib.Path(__file__).with_name("version2.npz")


def test_a_recording_of_format_version_2_still_opens():
    recording = Recording(str(VERSION_2))
    assert {"version": 2, "trained": 2, "stopped": "end"}.items() <= recording.header.items()
    assert {
        str(each): [[field.values.tolist() for field in step.values()] for step in each] for each in recording.streams
    } == {
        "the iterator at train.py:3": [[[1, 2]], [[3, 4]]],
        "the feeds of train.py:4": [[10], [20]],
        "the result at train.py:6": [[0, 30], [1, -1960]],
    }
    assert command("compare", VERSION_2, VERSION_2)[0] == 0


def test_the_reader_in_the_docs_reads_a_stream():
    scope = {}
    exec(re.search(r"```python\n(.*?)```", (ROOT / "docs/recording-format.md").read_text("utf-8"), re.S)[1], scope)
    assert [step["value",][0] for step in scope["read"](VERSION_2, 2)] == [30, -1960]
