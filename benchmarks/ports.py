"""Measures how often `compare --distribution` passes a correct port and fails a faulty one, as a Markdown table."""

import argparse
import collections
import itertools
import pathlib
import tempfile
from typing import Any, Dict, Iterator, List, NamedTuple, Tuple

import numpy as np
from PIL import Image

from benchmarks import photos
from compat_io.verify.compare.distribution.comparison import DistributionComparison
from compat_io.verify.fields import flatten
from compat_io.verify.recording import Recording, writing

CLASSES, SIDE, CROP = 10, 28, 24
Data = Tuple[np.ndarray, np.ndarray]


class Pipeline(NamedTuple):
    """Shuffles, crops, flips, changes the brightness, clips and batches."""

    examples: int = 4000
    #: The data is sorted by class. With no buffer it is shuffled whole. With files, their order is shuffled first.
    buffer: int = 0
    file_size: int = 0
    brightness: float = 0.2
    draw_for_each_batch: bool = False
    clip: bool = True
    flip: bool = True
    low: float = 0.0
    high: float = 1.0
    classes: int = CLASSES
    bgr: bool = False
    labels_apart: bool = False


#: What both sides share, and what the new side does otherwise.
CASES: Dict[str, Tuple[Dict[str, Any], Dict[str, Any]]] = {
    "two seeds": ({}, {}),
    "two seeds, 50 pictures that repeat": ({"examples": 50}, {}),
    "two seeds, sorted data and a buffer of 100": ({"buffer": 100}, {}),
    "two seeds, sorted data and a buffer of 1,000": ({"buffer": 1000}, {}),
    "two seeds, one brightness for each batch": ({"draw_for_each_batch": True}, {}),
    "two seeds, files of 20 of one class, buffer of 100": ({"buffer": 100, "file_size": 20}, {}),
    "two seeds, files of 400 of one class, buffer of 100": ({"buffer": 100, "file_size": 400}, {}),
    "brightness 0.2 doubled": ({}, {"brightness": 0.4}),
    "brightness 0.125 doubled": ({"brightness": 0.125}, {"brightness": 0.25}),
    "brightness 0.125 doubled, not clipped": ({"brightness": 0.125, "clip": False}, {"brightness": 0.25}),
    "no flip": ({}, {"flip": False}),
    "0 to 255 for 0 to 1": ({}, {"high": 255}),
    "-1 to 1 for 0 to 1": ({}, {"low": -1}),
    "one class of 10 dropped": ({}, {"classes": CLASSES - 1}),
    "BGR for RGB": ({}, {"bgr": True}),
    "labels apart from their pictures": ({}, {"labels_apart": True}),
    "sorted data, no longer shuffled": ({}, {"buffer": 1}),
}


def cut(pictures: List[Image.Image], count: int = 4000) -> Data:
    """A class is the left or the right part of one photo, and an example is a random square of it."""
    draw = np.random.RandomState(0)
    pictures = [picture.resize((240, 240), Image.LANCZOS) for picture in pictures]
    labels = np.arange(count) * CLASSES // count
    found = []
    for label in labels:
        side = draw.randint(100, 180)
        left, top = draw.randint(30) + (210 - side) * (label // len(pictures) % 2), draw.randint(240 - side)
        square = pictures[label % len(pictures)].crop((left, top, left + side, top + side))
        found.append(np.asarray(square.resize((SIDE, SIDE), Image.BILINEAR)))
    return np.stack(found), labels


def _order(pipeline: Pipeline, numbers: np.ndarray, draw: np.random.RandomState) -> Iterator[int]:
    while True:
        if not pipeline.buffer:
            yield from draw.permutation(numbers)
            continue
        epoch = draw.permutation(numbers.reshape(-1, pipeline.file_size)).ravel() if pipeline.file_size else numbers
        buffer = list(epoch[: pipeline.buffer])
        for number in epoch[pipeline.buffer :]:
            place = draw.randint(len(buffer))
            yield buffer[place]
            buffer[place] = number
        yield from draw.permutation(buffer)


def batches(data: Data, pipeline: Pipeline, seed: int, size: int) -> Iterator[Data]:
    pictures, labels = data
    draw = np.random.RandomState(seed)
    numbers = np.arange(0, len(labels), max(1, len(labels) // pipeline.examples))
    order = _order(pipeline, numbers[labels[numbers] < pipeline.classes], draw)
    while True:
        chosen = list(itertools.islice(order, size))
        corners = draw.randint(SIDE - CROP + 1, size=(size, 2))
        batch = np.stack([pictures[at, y : y + CROP, x : x + CROP] for at, (y, x) in zip(chosen, corners)]) / 255
        flipped = (draw.rand(size) < 0.5) & pipeline.flip
        batch[flipped] = batch[flipped, :, ::-1]
        batch += pipeline.brightness * draw.uniform(-1, 1, (1 if pipeline.draw_for_each_batch else size, 1, 1, 1))
        batch = (batch.clip(0, 1) if pipeline.clip else batch) * (pipeline.high - pipeline.low) + pipeline.low
        own = draw.permutation(labels[chosen]) if pipeline.labels_apart else labels[chosen]
        yield batch[..., :: -1 if pipeline.bgr else 1].astype(np.float32), own


def _recorded(path: pathlib.Path, elements: Iterator[Data], steps: int) -> Recording:
    with writing(str(path)) as writer:
        for element in itertools.islice(elements, steps):
            writer.add(flatten(element))
        writer.finish(False)
    return Recording(str(path))


def trial(data: Data, case: str, seed: int, steps: int, size: int, folder: pathlib.Path) -> DistributionComparison:
    shared, changed = CASES[case]
    old = Pipeline(**shared)
    sides = [
        _recorded(folder / f"{side}.npz", batches(data, pipeline, 2 * seed + side, size), steps)
        for side, pipeline in enumerate((old, old._replace(**changed)))
    ]
    return DistributionComparison(*sides)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.ports", description=__doc__)
    parser.add_argument("--photos", type=pathlib.Path, help="a folder to make the inputs from (default: synthetic)")
    parser.add_argument("--trials", type=int, default=100, help="pairs of seeds for each cell")
    parser.add_argument("--first-seed", type=int, default=1000)
    parser.add_argument("--sizes", nargs="+", default=["20x16", "20x32", "100x16"], metavar="STEPSxBATCH")
    parser.add_argument("--only", default="", help="only the rows that hold this text")
    args = parser.parse_args()
    data = cut(photos.sources(args.photos))
    print("Each cell counts the verdicts: consistent / none / not consistent.\n")
    print("| case | " + " | ".join(size.replace("x", " steps of ") for size in args.sizes) + " |")
    print("|---" * (1 + len(args.sizes)) + "|")
    with tempfile.TemporaryDirectory() as folder:
        for case in (case for case in CASES if args.only in case):
            cells = []
            for steps, size in (map(int, text.split("x")) for text in args.sizes):
                seeds = range(args.first_seed, args.first_seed + args.trials)
                trials = (trial(data, case, seed, steps, size, pathlib.Path(folder)) for seed in seeds)
                counts = collections.Counter(each.as_json()["verdict"] for each in trials)
                cells.append(" / ".join(str(counts[name]) for name in ("consistent", "undecided", "different")))
            print(f"| {case} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
