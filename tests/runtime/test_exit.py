"""A program ends cleanly while its iterators read ahead through Python. tools/exits.py tries many more ways."""

import gc
import threading

import pytest
import tensorflow as tf

import compat_io as cio
from tests.support import python

READING_AHEAD = """
import atexit, os, threading, time
atexit.register(lambda: print("handler", next(held)))
import tensorflow as tf, compat_io as cio
log = open("log", "w")
log.write("unflushed")

def slow(number):
    time.sleep({seconds} if number > 3 else 0)
    return number

threading.Thread(target=threading.Event().wait, daemon=True).start()
held = cio.iterate(cio.map_numpy(tf.data.Dataset.range(10**9), slow).cache("cache").prefetch(10**6))
print(next(held))
raise SystemExit(3)
"""


@pytest.mark.slow
@pytest.mark.releases("1.15", "newest")
@pytest.mark.parametrize("stuck", [False, True])
def test_a_program_may_exit_while_a_pass_reads_ahead_through_python(mode, stuck, tmp_path):
    program = READING_AHEAD.format(seconds=10**6 if stuck else 0.01)
    done = python("-c", program, env={"COMPAT_IO_MODE": mode}, cwd=tmp_path, check=False, timeout=100)
    assert (done.returncode, done.stdout) == (3, "0\nhandler 1\n"), done.stderr
    assert "Traceback" not in done.stderr
    assert (tmp_path / "log").read_text() == "unflushed"
    if not stuck:  # The part of a cache is not taken for the whole.
        assert not (tmp_path / "cache.index").exists()


CAPTURED = """
import time, tensorflow as tf, compat_io as cio

def main():
    numbers = iter(cio.tap(tf.data.Dataset.range(10**9), lambda _: time.sleep(0.002)).prefetch(10**6))
    print(int(tf.function(lambda: next(numbers), autograph=False)()))

main()
"""


@pytest.mark.once
@pytest.mark.slow
@pytest.mark.releases("2.15", "newest")
def test_a_program_may_exit_when_only_a_traced_function_holds_its_iterator():
    assert python("-c", CAPTURED, timeout=100).stdout == "0\n"


@pytest.mark.slow
def test_a_pass_may_be_collected_on_its_own_thread():
    dropped, collected = threading.Event(), threading.Event()

    def collect(number):
        if number == 1:
            dropped.wait()
            gc.collect()
            collected.set()

    cycle = [cio.iterate(cio.tap(tf.data.Dataset.range(9), collect).prefetch(2))]
    cycle.append(cycle)
    assert next(cycle[0]) == 0
    del cycle
    dropped.set()
    assert collected.wait(60)
