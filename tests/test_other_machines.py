"""What matters on Windows or on remote storage, as far as a Linux CPU can see it."""

import ctypes
import os
import sys

import numpy as np
import pytest

import compat_io as cio
from tests.images import made
from tests.support import elements


def test_a_pattern_may_have_the_separator_of_windows(tmp_path, monkeypatch):
    (tmp_path / "cats").mkdir()
    (tmp_path / "cats" / "a.jpg").touch()
    with monkeypatch.context() as windows:
        windows.setattr(os, "sep", "\\")
        found = cio.list_files(tmp_path, "**\\*.jpg")
    assert found == [str(tmp_path / "cats" / "a.jpg")]


@pytest.mark.skipif(sys.platform != "linux", reason="counts with inotify")
def test_text_lines_opens_a_file_once_to_check_it_and_once_to_read_it(tmp_path):
    path = made.write(tmp_path, "list.txt", b"a\nb\n")
    library, opened, closed = ctypes.CDLL(None), 0x20, 0x10
    with open(library.inotify_init(), "rb", buffering=0) as watcher:
        library.inotify_add_watch(watcher.fileno(), os.fsencode(path), opened | closed)
        assert elements(cio.text_lines(path)) == [b"a", b"b"]
        events = np.frombuffer(watcher.read(4096), np.uint32)[1::4]
    assert events.tolist() == [opened, closed] * 2
