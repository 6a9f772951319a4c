"""What matters on a GPU, on Windows or on remote storage, as far as a Linux CPU can see it."""

import ctypes
import gc
import os
import sys

import numpy as np
import pytest
import tensorflow as tf

import compat_io as cio
from tests.images import made
from tests.support import RELEASE, elements, v1


def gpus_of_sessions():
    """For each open session of the default graph, how many GPUs it may use; None for all."""
    sessions = [each for each in gc.get_objects() if issubclass(type(each), v1.Session) and not each._closed]
    return [each._config.device_count.get("GPU") for each in sessions if each.graph is v1.get_default_graph()]


@pytest.mark.once
def test_a_session_that_only_reads_has_no_gpu():
    numbers = cio.iterate(cio.from_arrays([1, 2]))
    twice = cio.function(lambda x: x * 2)
    assert twice(next(numbers)) == 2
    assert gpus_of_sessions() == [0, 0]


@pytest.mark.once
def test_a_session_that_the_user_gets_takes_memory_as_it_needs_it():
    with cio.Iterator(only=cio.from_arrays([1])) as batches, cio.graph_mode() as session:
        for config in (batches.session._config, session._config):
            assert config.gpu_options.allow_growth and "GPU" not in config.device_count


@pytest.mark.once
def test_a_file_is_resized_on_the_cpu_whatever_device_the_caller_is_on(tmp_path):
    path = made.write(tmp_path, "a.png", made.PNG)
    with tf.device("/device:GPU:0"):
        loaded = [cio.load_image(path, (2, 2), dtype=tf.float32), cio.load_mask(path, (2, 2))]
    graph = loaded[0].graph.as_graph_def()
    nodes = [*graph.node, *(node for function in graph.library.function for node in function.node_def)]
    devices = [node.device for node in nodes if node.op.startswith("Resize")]
    if RELEASE == (2, 0):  # There the branches of a cond name no device, and run on that of the cond.
        conds = [op for op in loaded[0].graph.get_operations() if op.type.endswith("If")]
        devices = [*filter(None, devices), *(op.device for op in conds if op.outputs[0].shape.ndims == 3)]
    assert len(devices) > 1 and set(devices) == {"/device:CPU:0"}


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
