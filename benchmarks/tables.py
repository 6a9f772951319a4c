"""csv_dataset against TensorFlow's reader."""

import pathlib
import random
from typing import Iterator

import tensorflow as tf

import compat_io as cio
from benchmarks.images import one_pass
from benchmarks.timing import Contest

COLUMNS = {"path": tf.string, "label": tf.int32, "width": tf.float32, "height": tf.float32, "note": tf.string}
ROWS, BATCH = 10**6, 256


def write(path: pathlib.Path, rows: int) -> pathlib.Path:
    draw = random.Random(0)
    with path.open("w", encoding="utf-8") as file:
        file.write(",".join(COLUMNS) + "\n")
        for n in range(rows):
            file.write(f'photos/{n}.jpg,{n % 1000},{draw.random():.6f},{draw.uniform(0, 999):.2f},"seen, {n % 7}"\n')
    return path


def contests(scratch: pathlib.Path) -> Iterator[Contest]:
    path = write(scratch / "table.csv", ROWS)
    ours = cio.csv_dataset(path, COLUMNS)
    peer = tf.data.experimental.CsvDataset(str(path), list(COLUMNS.values()), header=True)
    yield Contest(
        "csv_dataset, a million rows", "CsvDataset", one_pass(ours.batch(BATCH)), one_pass(peer.batch(BATCH)), 0.8
    )
