"""Measures how often `compare --distribution` passes a correct port and fails a faulty one, as a Markdown table."""

import argparse
import collections
import functools
import itertools
import pathlib
import tempfile
from typing import Any, Dict, Iterator, List, NamedTuple, Tuple, Union

import numpy as np
from PIL import Image

from benchmarks import photos
from compat_io.verify.compare.distribution.comparison import DistributionComparison
from compat_io.verify.fields import flatten
from compat_io.verify.recording import Recording, writing

CLASSES, SIDE, CROP = 10, 28, 24
Data = Tuple[np.ndarray, np.ndarray]


class Pictures(NamedTuple):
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


class Sentences(NamedTuple):
    """Draws sentences of made-up words, and gives each as text and as padded, ragged and sparse ids."""

    lower: bool = True
    longest: int = 60
    first_id: int = 2
    vocabulary: int = 5000
    end_mark: bool = True
    padding: int = 0
    pads_in_front: bool = False
    labels: int = 2
    labels_dropped: int = 0


Pipeline = Union[Pictures, Sentences]
Sparse = collections.namedtuple("Sparse", "indices values dense_shape")
Ragged = collections.namedtuple("Ragged", "flat_values nested_row_splits")

_ORDERS = {
    "sorted data, buffer of 1,000": Pictures(buffer=1000),
    "sorted data, buffer of 100": Pictures(buffer=100),
    "one brightness for each batch": Pictures(draw_for_each_batch=True),
    "files of 20 of one class, buffer of 100": Pictures(buffer=100, file_size=20),
    "files of 400 of one class, buffer of 100": Pictures(buffer=100, file_size=400),
}
#: The old side, and what the new side does otherwise.
CASES: Dict[str, Tuple[Pipeline, Dict[str, Any]]] = {
    "pictures: two seeds": (Pictures(), {}),
    "pictures: two seeds, 50 that repeat": (Pictures(examples=50), {}),
    "pictures: brightness 0.2 doubled": (Pictures(), {"brightness": 0.4}),
    "pictures: brightness 0.125 doubled": (Pictures(brightness=0.125), {"brightness": 0.25}),
    "pictures: brightness 255 times too strong": (Pictures(), {"brightness": 0.2 * 255}),
    "pictures: no flip": (Pictures(), {"flip": False}),
    "pictures: 0 to 255 for 0 to 1": (Pictures(), {"high": 255}),
    "pictures: -1 to 1 for 0 to 1": (Pictures(), {"low": -1}),
    "pictures: one class of 10 dropped": (Pictures(), {"classes": CLASSES - 1}),
    "pictures: BGR for RGB": (Pictures(), {"bgr": True}),
    "pictures: labels shuffled apart": (Pictures(), {"labels_apart": True}),
    "pictures: no longer shuffled": (Pictures(), {"buffer": 1}),
    "text: two seeds": (Sentences(), {}),
    "text: not lowered": (Sentences(), {"lower": False}),
    "text: cut at 20 words for 60": (Sentences(), {"longest": 20}),
    "text: ids off by one": (Sentences(), {"first_id": 3}),
    "text: 1,000 words known for 5,000": (Sentences(), {"vocabulary": 1000}),
    "text: no end mark": (Sentences(), {"end_mark": False}),
    "text: padded with -1 for 0": (Sentences(), {"padding": -1}),
    "text: padded in front": (Sentences(), {"pads_in_front": True}),
    "text: two seeds, 100 classes": (Sentences(labels=100), {}),
    "text: one class of 100 dropped": (Sentences(labels=100), {"labels_dropped": 1}),
    **{
        f"order: {order}: {fault}": (pipeline, changed)
        for order, pipeline in _ORDERS.items()
        for fault, changed in (("two seeds", {}), ("doubled", {"brightness": 0.4}), ("no flip", {"flip": False}))
    },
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


def _order(pipeline: Pictures, numbers: np.ndarray, draw: np.random.RandomState) -> Iterator[int]:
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


def picture_batches(data: Data, pipeline: Pictures, seed: int, size: int) -> Iterator[Data]:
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


def sentence_batches(pipeline: Sentences, seed: int, size: int) -> Iterator[Dict[str, Any]]:
    draw = np.random.RandomState(seed)
    while True:
        lengths = np.minimum(draw.lognormal(2.5, 0.6, size).astype(int) + 1, pipeline.longest)
        words = [(5000 ** draw.rand(length)).astype(int) - 1 for length in lengths]  # Zipf's law
        texts = [" ".join(f"w{word}" for word in each) for each in words]
        known = [np.minimum(each, pipeline.vocabulary) + pipeline.first_id for each in words]
        rows = [np.append(each, 1) if pipeline.end_mark else each for each in known]
        ids, sizes = np.concatenate(rows), np.array([len(row) for row in rows])
        filled = np.arange(sizes.max()) < sizes[:, None]
        padded = np.full(filled.shape, pipeline.padding)
        padded[filled[:, ::-1] if pipeline.pads_in_front else filled] = ids
        yield {
            "text": np.array([text if pipeline.lower else text.capitalize() for text in texts]),
            "padded": padded,
            "ragged": Ragged(ids, [np.r_[0, np.cumsum(sizes)]]),
            "sparse": Sparse(np.argwhere(filled), ids, filled.shape),
            "label": draw.randint(pipeline.labels - pipeline.labels_dropped, size=size),
        }


def trial(data: Data, case: str, seed: int, steps: int, size: int, folder: pathlib.Path) -> DistributionComparison:
    old, changed = CASES[case]
    batches = functools.partial(picture_batches, data) if isinstance(old, Pictures) else sentence_batches
    paths = [str(folder / "old.npz"), str(folder / "new.npz")]
    for side, pipeline in enumerate((old, old._replace(**changed))):
        with writing(paths[side]) as writer:
            for element in itertools.islice(batches(pipeline, 2 * seed + side, size), steps):
                writer.add(flatten(element))
            writer.finish(False)
    return DistributionComparison(*map(Recording, paths))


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
