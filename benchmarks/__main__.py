"""Prints compat_io's speed over each peer's, as a Markdown table."""

import argparse
import os
import pathlib
import statistics
import subprocess
import sys
import tempfile
from typing import Iterator, List

import numpy as np
import tensorflow as tf
from PIL import Image

import compat_io as cio
from benchmarks import calls, chart, eager_models, growth, images, legacy, models, photos, tables, training
from benchmarks.timing import Contest, measure

IS_TF2 = tf.__version__.startswith("2")
IMPORTS = """
import time, tensorflow
start = time.perf_counter()
import compat_io
[getattr(compat_io, name) for name in compat_io.__all__]
print(time.perf_counter() - start)
"""


def contests(pictures: List[Image.Image], scratch: pathlib.Path) -> Iterator[Contest]:
    yield from images.contests(pictures, scratch)
    if IS_TF2:
        yield from tables.contests(scratch)
        yield from calls.contests()
        yield from legacy.contests(photos.write(pictures, scratch / "legacy", *images.SMALL), scratch)
        yield from models.contests()
        yield from eager_models.contests()
        yield from training.contests(scratch)


def side_figures(pictures: List[Image.Image], scratch: pathlib.Path) -> None:
    imports = statistics.median(float(subprocess.check_output([sys.executable, "-c", IMPORTS])) for _ in range(3))
    print(f"\nImporting compat_io, with every public name, adds {imports:.3f} s to TensorFlow's import.")
    paths = photos.write(pictures, scratch / "change", images.LARGE[0], photos.DISTINCT)
    exact, fast = (
        next(cio.iterate(cio.image_dataset(paths, size=images.SIZE, fast_decode=on))) for on in (False, True)
    )
    change = np.abs(exact.astype(int) - fast)
    print(
        f"fast_decode changes {np.mean(change > 0):.0%} of the large photos' values, "
        f"by {change.mean():.1f} levels of 255 on average and {change.max()} at most."
    )


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--photos", type=pathlib.Path, help="a folder to make the inputs from (default: synthetic)")
    parser.add_argument("--pairs", type=int, default=5, help="timed pairs for each ratio that has a target")
    parser.add_argument("--only", default="", help="only the rows that hold this text")
    parser.add_argument("--chart", type=pathlib.Path, help="write the ratios as an SVG")
    parser.add_argument("--growth", action="store_true", help="measure growth and leaks instead")
    args = parser.parse_args()
    tf.get_logger().setLevel("ERROR")  # the peers use deprecated names
    pictures = photos.sources(args.photos)
    print(f"TensorFlow {tf.__version__}, {os.cpu_count()} cores\n")
    with tempfile.TemporaryDirectory() as folder:
        scratch = pathlib.Path(folder)
        if args.growth:
            pictures[0].resize(images.SMALL[0]).save(scratch / "photo.jpg")
            growth.report(scratch, args.only)
            return
        print("| work | peer | ratio | spread | target |\n|---|---|---|---|---|")
        results = []
        for contest in contests(pictures, scratch):
            if args.only in f"{contest.work} {contest.peer_name}":
                row = measure(contest, args.pairs if contest.target else min(args.pairs, 3))
                results.append(row)
                target = f"{row.target}x" if row.target else ""
                if row.target and row.ratio < row.target:
                    target += " (missed)"
                spread = f"{row.lowest:.2f}-{row.highest:.2f}"
                print(f"| {row.work} | {row.peer_name} | {row.ratio:.2f}x | {spread} | {target} |", flush=True)
        if args.chart:
            args.chart.write_text(chart.svg(results), encoding="utf-8")
        if IS_TF2 and not args.only:
            side_figures(pictures, scratch)


if __name__ == "__main__":
    main()
