"""Recordings and pictures for the tests in this folder."""

import collections
import contextlib
import io
import json

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from compat_io.cli import main
from compat_io.verify.fields import flatten
from compat_io.verify.recording import writing

#: TensorFlow's own is the same named tuple. test_record.py records real ones.
SparseTensorValue = collections.namedtuple("SparseTensorValue", "indices values dense_shape")


def save(path, elements, ended=True):
    with writing(str(path)) as writer:
        for element in elements:
            writer.add(flatten(element))
        writer.finish(ended, target="pipeline.py:" + path.stem, tensorflow="1.15.5", mode="graph")
    return path


def command(*args):
    """The exit status, output and error output of ``compat-io``, run in this process."""
    out, err = io.StringIO(), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        try:
            status = main([str(arg) for arg in args])
        except SystemExit as stop:
            status = stop.code
    return status, out.getvalue(), err.getvalue()


def _refuse(constant):
    raise AssertionError(constant + " is not JSON")


def compare(folder, old, new, *options, ended=(True, True)):
    """What ``compare --json`` says of two lists of elements."""
    paths = save(folder / "old.npz", old, ended[0]), save(folder / "new.npz", new, ended[1])
    status, out, err = command("compare", *paths, "--json", *options)
    assert status in (0, 1), err
    result = json.loads(out, parse_constant=_refuse)
    assert result["match"] == (status == 0) == (not result["causes"])
    return result


def scene(seed, height=160, width=200):
    """Coloured discs over one another, with grain: like a photo, it has edges and texture at every scale."""
    random = np.random.RandomState(seed)
    image = Image.new("RGB", (2 * width, 2 * height), (120, 110, 90))
    draw = ImageDraw.Draw(image)
    for radius in np.geomspace(0.6, 0.03, 90) * width:
        x, y = random.rand(2) * image.size
        colour = random.randint(20, 170) + random.randint(0, 70, 3)
        draw.ellipse([x - radius, y - radius, x + radius, y + radius], fill=tuple(colour.tolist()))
    pixels = np.array(image.filter(ImageFilter.GaussianBlur(1)).resize((width, height), Image.LANCZOS))
    return np.clip(pixels + random.normal(0, 3, (height, width, 1)), 0, 255).astype(np.uint8)
