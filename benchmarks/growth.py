"""Time, memory and leaks as the input grows. Each case runs in a process of its own, for its peak memory."""

import gc
import os
import pathlib
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from typing import Any, Callable, Dict, List

import numpy as np
import tensorflow as tf

import compat_io as cio
from benchmarks import tables
from benchmarks.timing import drain, repeated

v1 = tf.compat.v1


def peak_megabytes() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024


def streamed(dataset: Any) -> str:
    def one_pass() -> float:  # to the last element: freeing the iterator is left out, as in timing.seconds
        start = time.perf_counter()
        return max(time.perf_counter() for _ in cio.iterate(dataset)) - start

    return f"{statistics.median(one_pass() for _ in range(3)):.1f} s, peak {peak_megabytes()} MB"


def lines(scratch: pathlib.Path, megabytes: int) -> str:
    with (scratch / "lines").open("wb") as file:
        drain(file.write((b"x" * 99 + b"\n") * 10**4) for _ in range(megabytes))
    return streamed(cio.text_lines(scratch / "lines").batch(1000))


def records(scratch: pathlib.Path, megabytes: int) -> str:
    with tf.io.TFRecordWriter(str(scratch / "records")) as writer:
        drain(writer.write(b"x" * 984) for _ in range(megabytes * 1000))
    return streamed(cio.records(scratch / "records").batch(100))


def table(scratch: pathlib.Path, rows: int) -> str:
    return streamed(cio.csv_dataset(tables.write(scratch / "table.csv", rows), tables.COLUMNS).batch(tables.BATCH))


def files(scratch: pathlib.Path, count: int) -> str:
    return streamed(cio.image_dataset([str(scratch / "photo.jpg")] * count, size=(224, 224), shuffle_seed=0))


def first_batch(scratch: pathlib.Path, count: int) -> str:
    # Distinct paths to one file: each of some links to the folder, then each of as many links to the photo.
    folder, side = pathlib.Path(tempfile.mkdtemp(dir=str(scratch))), round(count**0.5)
    for number in range(side):
        (folder / f"class{number}").symlink_to(".")
        (folder / f"{number}.jpg").symlink_to(scratch / "photo.jpg")
    paths = [f"{folder}/class{a}/{b}.jpg" for a in range(side) for b in range(side)]
    start = time.perf_counter()
    batches = cio.iterate(cio.image_dataset(paths, np.arange(count), size=(224, 224), shuffle_seed=0))
    next(batches)
    return f"{time.perf_counter() - start:.1f} s"


def arrays(_: pathlib.Path, megabytes: int) -> str:
    rows = sum(1 for _ in cio.iterate(cio.from_arrays(np.ones((megabytes, 10**6), "uint8"), shuffle_seed=0)))
    return f"{rows} rows of 1 MB, GraphDef {v1.get_default_graph().as_graph_def().ByteSize()} bytes"


def leaks(call: Callable[[], Any], count: int) -> str:
    def state() -> List[int]:
        gc.collect()
        sessions = sum(issubclass(type(thing), v1.Session) and not thing._closed for thing in gc.get_objects())
        return [len(os.listdir("/proc/self/task")), sessions, v1.get_default_graph().version, peak_megabytes()]

    repeated(10, call)()
    before = state()
    repeated(count, call)()
    added = [after - start for start, after in zip(before, state())]
    return "added {} threads, {} sessions, {} ops, {} MB".format(*added)


def evaluates(_: pathlib.Path, count: int) -> str:
    tensor = tf.range(9) * 2
    return leaks(lambda: cio.evaluate(tensor), count)


def functions(_: pathlib.Path, count: int) -> str:
    resize = cio.function(lambda image: cio.resize(image, (2, 2)))
    return leaks(lambda: resize(np.zeros((4, 4, 3), "uint8")), count)


def abandoned(dataset: Any, count: int) -> str:
    return leaks(lambda: next(cio.iterate(dataset)), count)


def iterates(_: pathlib.Path, count: int) -> str:
    return abandoned(cio.from_arrays(np.arange(100)).map(tf.square, 2).prefetch(2), count)


def image_passes(scratch: pathlib.Path, count: int) -> str:
    return abandoned(cio.image_dataset([str(scratch / "photo.jpg")] * 100, size=(8, 8), batch_size=2), count)


def legacy_passes(_: pathlib.Path, count: int) -> str:
    return abandoned(cio.from_legacy(lambda: v1.train.batch([v1.train.range_input_producer(9).dequeue()], 2)), count)


BOTH = ("graph", "eager")
CASES: Dict[str, Any] = {
    "text_lines, MB": (lines, [100, 1000], ["eager"]),
    "records, MB": (records, [100, 1000], ["eager"]),
    "csv_dataset, rows": (table, [10**6, 10**7], ["eager"]),
    "image_dataset, files": (files, [2000, 20000], ["eager"]),
    "first shuffled batch, paths": (first_batch, [10**6], BOTH),
    "from_arrays, MB": (arrays, [2500], ["graph"]),
    "evaluate, calls": (evaluates, [10000], BOTH),
    "function, calls": (functions, [10000], BOTH),
    "iterate, abandoned passes": (iterates, [1000], BOTH),
    "image_dataset, abandoned passes": (image_passes, [1000], ["eager"]),
    "from_legacy, abandoned passes": (legacy_passes, [1000], BOTH),
}


def report(scratch: pathlib.Path, only: str) -> None:
    """Prints a Markdown table of the cases that hold the text ``only``. ``scratch`` holds photo.jpg."""
    print("| case | size | mode | result |\n|---|---|---|---|")
    for name, (_, sizes, modes) in CASES.items():
        for size, mode in [(size, mode) for size in sizes for mode in modes if only in name]:
            command = [sys.executable, "-m", __name__, name, str(scratch), str(size)]
            result = subprocess.check_output(command, env=dict(os.environ, COMPAT_IO_MODE=mode)).decode().strip()
            print(f"| {name} | {size:,} | {mode} | {result} |", flush=True)


if __name__ == "__main__":
    print(CASES[sys.argv[1]][0](pathlib.Path(sys.argv[2]), int(sys.argv[3])))
