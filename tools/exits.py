"""Ends programs while their iterators read ahead through Python, and checks that each exit is clean.

    python tools/exits.py --rounds 50              # every way into Python, 50 exits each
    COMPAT_IO_MODE=graph python tools/exits.py --ways webp --first 7 --rounds 1

An exit is clean if it is prompt, has the program's own status, runs its atexit handler, flushes its open file and adds
nothing to standard error. TensorFlow is imported once. Each program is a fork, made before TensorFlow's runtime starts,
and ends through the interpreter's real finalisation. The number of a round decides what it does.
"""

import argparse
import atexit
import collections
import faulthandler
import functools
import itertools
import os
import pathlib
import random
import shutil
import signal
import sys
import tempfile
import threading
import time

import tensorflow as tf
from PIL import Image

import compat_io as cio

v1 = getattr(tf.compat, "v1", tf)
EAGER = cio.mode() == "eager"
AUTOTUNE = getattr(getattr(tf.data, "experimental", None), "AUTOTUNE", 64)
#: What lives until the interpreter's end.
kept = []


# The ways into Python. Each gives an endless dataset.


def slow(number):
    time.sleep(0.002)
    return number


def stuck(number):
    """As a function that waits for a server which has gone."""
    time.sleep(10**6 if number == 40 else 0)
    return number


def numbers():
    return tf.data.Dataset.range(10**12)


def map_numpy(folder, draw):
    return cio.map_numpy(numbers(), draw.choice([slow, abs]))


def tap(folder, draw):
    return numbers().map(lambda number: cio.tap(number, slow), num_parallel_calls=draw.choice([None, 4]))


def blocked(folder, draw):
    return cio.map_numpy(numbers(), stuck)


def pictures(folder, draw, odd, **options):
    paths = [str(folder / odd)] + [str(folder / "a.jpg")] * draw.choice([3, 300])
    return cio.image_dataset(paths, size=(8, 8), batch_size=2, epochs=None, **options)


def webp(folder, draw):
    return pictures(folder, draw, "a.webp", on_error=draw.choice(["raise", "skip"]))


def skip(folder, draw):
    return pictures(folder, draw, "bad.jpg", on_error="skip")


def from_legacy(folder, draw):
    def queues():
        return v1.train.batch([v1.train.range_input_producer(5).dequeue()], 2, num_threads=2, capacity=10**4)

    def dataset():
        return numbers().map(lambda number: tf.reshape(v1.py_func(slow, [number], tf.int64), [])).prefetch(10**6)

    return cio.from_legacy(draw.choice([queues, dataset]))


def csv_dataset(folder, draw):
    return cio.csv_dataset(str(folder / "a.csv"), {"n": tf.int64}).map(lambda row: row["n"]).repeat()


WAYS = {way.__name__: way for way in (map_numpy, tap, webp, skip, from_legacy, csv_dataset, blocked)}


def ignore_errors(dataset):
    if hasattr(dataset, "ignore_errors"):
        return dataset.ignore_errors()
    return dataset.apply((getattr(tf.data, "experimental", None) or tf.contrib.data).ignore_errors())


BUFFERS = {
    "large": lambda dataset: dataset.prefetch(10**6),
    "autotune": lambda dataset: dataset.map(tf.identity, num_parallel_calls=AUTOTUNE).prefetch(AUTOTUNE),
    "ignore_errors": lambda dataset: ignore_errors(dataset).batch(4).prefetch(10**6),
    # After its first elements, one request takes for ever.
    "filter": lambda dataset: dataset.take(8).concatenate(dataset.filter(lambda x: tf.size(x) < 0)).prefetch(4),
}


# The owners of an iterator. Each gives a function that reads.


def iterate(dataset):
    return functools.partial(next, cio.iterate(dataset))


def iterator(dataset):
    return functools.partial(next, cio.Iterator(dataset))


def native(dataset):
    if EAGER:
        return functools.partial(next, iter(dataset))
    make = getattr(v1.data, "make_initializable_iterator", lambda dataset: dataset.make_initializable_iterator())
    cursor, session = make(dataset), v1.Session()
    session.run(cursor.initializer)
    return functools.partial(session.run, cursor.get_next())


def captured(dataset):
    if not EAGER or not hasattr(tf, "function"):
        return native(dataset)
    elements = iter(dataset)
    return tf.function(lambda: next(elements), autograph=False)


def fit(dataset, end):
    class End(tf.keras.callbacks.Callback):
        def on_train_batch_end(self, batch, logs=None):
            end(lambda: None)
            sys.exit()

    model = tf.keras.Sequential([tf.keras.Input((1,)), tf.keras.layers.Dense(1)])
    model.compile("sgd", "mse")
    pairs = dataset.map(lambda x: (tf.reshape(tf.cast(x, tf.float32), [-1, 1])[:1],) * 2)
    model.fit(pairs, steps_per_epoch=9, shuffle=False, verbose=0, callbacks=[End()])


OWNERS = {owner.__name__: owner for owner in (iterate, iterator, native, captured)}
#: The exit status of each ending. Before 3.8 Python did not pass Ctrl-C on as a signal.
ENDINGS = {"end": 0, "exception": 1, "ctrl-c": -signal.SIGINT if sys.version_info >= (3, 8) else 1, "exit": 3}


def press_ctrl_c():
    threading.Timer(0.02, os.kill, (os.getpid(), signal.SIGINT)).start()


def press_again(lost):
    """Python drops a Ctrl-C that lands in a __del__, and TensorFlow runs one for each eager element."""
    if lost.exc_type is KeyboardInterrupt:
        press_ctrl_c()
    else:
        sys.__unraisablehook__(lost)


class Round:
    def __init__(self, way, number, keras):
        self.way, self.number, self.draw = way, number, random.Random(f"{way} {number}")
        self.ending = list(ENDINGS)[number % len(ENDINGS)]
        self.place = ("global", "frame", "daemon")[number % 3]
        self.buffer = self.draw.choice(sorted(BUFFERS))
        self.owner = "fit" if keras and number % 5 == 4 else self.draw.choice(sorted(OWNERS))

    def __str__(self):
        return f"{self.way} {self.number} ({self.owner}, {self.place}, {self.buffer}, {self.ending})"

    def program(self, folder):
        kept.append(open(folder / "unflushed", "w"))  # noqa: SIM115
        kept[-1].write("flushed")
        faulthandler.enable()
        signal.signal(signal.SIGINT, signal.default_int_handler)
        sys.excepthook = lambda kind, *_: os.write(2, f"expected {kind.__name__}\n".encode())
        dataset = BUFFERS[self.buffer](WAYS[self.way](folder, self.draw))
        end = functools.partial(self.end, folder)
        if self.owner == "fit":
            return fit(dataset, end)
        read = OWNERS[self.owner](dataset)
        read()
        # A thread that is inside TensorFlow does not hear Ctrl-C, and these two never come back.
        endless = self.buffer == "filter" or self.way == "blocked"
        if self.place == "daemon":
            threading.Thread(target=lambda: [read() for _ in itertools.count()], daemon=True).start()
        # A frame outlives only an exception. Else its iterator is dropped in mid-run, which waits for its request.
        if self.place == "global" or (endless and self.ending in ("end", "exit")):
            kept.append(read)
        return end(read if self.place != "daemon" and not endless else lambda: time.sleep(0.01))

    def end(self, folder, work):
        time.sleep(self.draw.random() / 20)
        print("ending", file=sys.stderr, flush=True)
        (folder / "ending").touch()
        if self.ending == "exception":
            raise RuntimeError
        if self.ending == "exit":
            sys.exit(3)
        if self.ending == "ctrl-c":
            sys.unraisablehook = press_again
            press_ctrl_c()
            while True:
                work()

    def judge(self, child, folder, patience):
        """The faults of the exit, and the seconds that it took."""
        began, ending = time.monotonic(), False
        while True:
            done, status = os.waitpid(child, os.WNOHANG)
            if not ending and (folder / "ending").exists():
                began, ending = time.monotonic(), True
            seconds = time.monotonic() - began
            if done:
                break
            if seconds > (patience if ending else 120):
                os.kill(child, signal.SIGABRT)  # faulthandler writes where each thread stands
                os.waitpid(child, 0)
                what = "it hung" if ending else "it never got to its end"
                return [what + "\n" + (folder / "stderr").read_text()], seconds
            time.sleep(0.02)
        status = -os.WTERMSIG(status) if os.WIFSIGNALED(status) else os.WEXITSTATUS(status)
        lines = (folder / "stderr").read_text().split("ending\n")[-1].splitlines()
        noise = [line for line in lines if not line.startswith("expected") and "image_dataset: skipped" not in line]
        checks = {
            f"its status was {status}": status == ENDINGS[self.ending],
            "its atexit handler did not run": (folder / "handled").exists(),
            "its file was not flushed": (folder / "unflushed").read_text() == "flushed",
            "it wrote\n    " + "\n    ".join(noise[:30]): not noise,
        }
        return [fault for fault, fine in checks.items() if not fine], seconds


def write_inputs(folder):
    for name in ("a.jpg", "a.webp"):
        Image.new("RGB", (64, 48)).save(str(folder / name))
    (folder / "bad.jpg").write_text("no picture")
    (folder / "a.csv").write_text("n,text\n" + '1,"a,b"\n' * 20000)


def at_exit():
    if kept:
        pathlib.Path(kept[0].name).with_name("handled").touch()


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--ways", nargs="+", choices=WAYS, default=list(WAYS))
    parser.add_argument("--rounds", type=int, default=12, help="exits for each way")
    parser.add_argument("--first", type=int, default=0, help="the number of the first round")
    parser.add_argument("--patience", type=float, default=20, help="seconds after which an exit has hung")
    parser.add_argument("--keras", action="store_true", help="let model.fit own every fifth iterator")
    options = parser.parse_args()
    atexit.register(at_exit)
    for name in cio.__all__:
        getattr(cio, name)
    if options.keras:
        tf.keras.Model  # noqa: B018
    folder, failed = pathlib.Path(tempfile.mkdtemp()), 0
    tally = collections.defaultdict(list)
    write_inputs(folder)
    for way in options.ways:
        times, clean = [], 0
        for number in range(options.first, options.first + options.rounds):
            one = Round(way, number, options.keras)
            for mark in ("ending", "handled"):
                if (folder / mark).exists():
                    (folder / mark).unlink()
            child = os.fork()
            if not child:
                os.dup2(os.open(folder / "stderr", os.O_WRONLY | os.O_CREAT | os.O_TRUNC), 2)
                return one.program(folder)
            faults, seconds = one.judge(child, folder, options.patience)
            times.append(seconds)
            clean += not faults
            for group in (one.owner, one.ending):
                tally[group].append(not faults)
            if faults:
                print(f"{one}: {'; '.join(faults)}", flush=True)
        failed += options.rounds - clean
        median = sorted(times)[len(times) // 2]
        print(f"{way}: {clean} of {len(times)} clean, median {median:.1f} s, longest {max(times):.1f} s", flush=True)
    print(", ".join(f"{group}: {sum(fine)} of {len(fine)}" for group, fine in sorted(tally.items())))
    shutil.rmtree(folder)
    sys.exit(bool(failed))


if __name__ == "__main__":
    main()
