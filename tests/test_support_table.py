"""What each release can do. Every environment checks its own column, and docs/coverage.md is made of the same rows.

python -m tests.test_support_table    writes the table again
"""

import gzip
import re

import numpy as np
import pytest
import tensorflow as tf

import compat_io as cio
from tests import matrix
from tests.images.made import PNG
from tests.support import RELEASE, ROOT, elements

pytestmark = pytest.mark.every_release

IMAGE = np.zeros((2, 2, 1), "uint8")


def resized(*methods, **options):
    return lambda _: cio.evaluate([cio.resize(IMAGE, (3, 3), method, **options) for method in methods])


def compressed_natively(folder):
    (folder / "lines.gz").write_bytes(gzip.compress(b"a\n"))
    return elements(cio.text_lines(folder / "lines.gz", compression="GZIP", native_only=True))


#: The oldest release that has it, and a use of it. Before that release the use must raise UnsupportedError.
FEATURES = {
    "reading, decoding and datasets": ((1, 4), lambda _: elements(cio.from_arrays([PNG]).map(cio.decode_image))),
    "`resize`, the four TF1 methods": ((1, 4), resized("bilinear", "nearest", "bicubic", "area")),
    '`resize(like="tf2")`: bilinear, nearest, area': ((1, 4), resized("bilinear", "nearest", "area", like="tf2")),
    '`resize(like="tf2")`: the other methods': ((1, 14), resized("bicubic", "lanczos3", "gaussian", like="tf2")),
    "`resize(antialias=True)`": ((1, 14), resized("bilinear", like="tf2", antialias=True)),
    "`split`, sparse and dense": (
        (1, 4),
        lambda _: cio.evaluate([cio.split("a", like=like) for like in ("tf1", "tf2")]),
    ),
    "`split`, ragged": ((1, 14), lambda _: cio.evaluate([cio.split(["a"], output="ragged")])),
    "`from_legacy`": ((1, 4), lambda _: elements(cio.from_legacy(lambda: tf.data.Dataset.range(1)))),
    "compressed `text_lines`, `native_only=True`": ((2, 8), compressed_natively),
}
PAGE = ROOT / "docs" / "coverage.md"


@pytest.mark.parametrize("feature", list(FEATURES))
@pytest.mark.slow
def test_a_feature_works_or_is_refused_by_name(feature, tmp_path):
    since, use = FEATURES[feature]
    if since <= RELEASE:
        assert use(tmp_path)
    else:
        with pytest.raises(cio.UnsupportedError, match="{}.{} or later; found {}".format(*since, tf.__version__)):
            use(tmp_path)


@pytest.mark.releases("1.15")
def test_export_is_refused_by_name_before_28(tmp_path):
    with pytest.raises(cio.UnsupportedError, match="2.8 or later; found 1.15"):
        cio.export(abs, tmp_path, 1.0)


def table():
    releases = matrix.RELEASES
    pythons = {r: [matrix.dotted(each.python) for each in matrix.ENVIRONMENTS if each.release == r] for r in releases}
    modes = {r: [mode for each, mode in matrix.PROCESSES if each.release == r] for r in releases}
    rows = [
        ["TensorFlow", *map(matrix.dotted, releases)],
        ["---"] * (len(releases) + 1),
        ["Python", *(", ".join(pythons[release]) for release in releases)],
        *([f"{mode} mode", *("yes" if mode in modes[r] else "no" for r in releases)] for mode in ("graph", "eager")),
        *([name, *("yes" if r >= since else "no" for r in releases)] for name, (since, _) in FEATURES.items()),
    ]
    return "".join("| " + " | ".join(row) + " |\n" for row in rows)


def page_with_table():
    return re.sub(r"(?m)^(\|.*\n)+", lambda _: table(), PAGE.read_text(encoding="utf-8"), count=1)


@pytest.mark.once
def test_the_page_is_current():
    assert table() in PAGE.read_text(encoding="utf-8"), "run: python -m tests.test_support_table"


if __name__ == "__main__":
    PAGE.write_text(page_with_table(), encoding="utf-8")
