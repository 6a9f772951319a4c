"""Lists of PNGs and their label images, read, decoded and resized, and still uint8."""

import pathlib
import tempfile

import numpy as np
from PIL import Image

import compat_io as cio

with tempfile.TemporaryDirectory() as folder:
    for number in range(2):
        stripes = np.tile(np.uint8([0, 0, 7, 1, 1]), (10, 2))
        Image.fromarray(np.dstack([stripes * 30] * 3)).save(pathlib.Path(folder, f"image{number}.png"))
        Image.fromarray(stripes).save(pathlib.Path(folder, f"label{number}.png"))

    # A resize gives float32. load_image rounds back to uint8, and nearest makes up no new labels.
    images = [cio.load_image(path, (4, 4)) for path in cio.list_files(folder, "image*.png")]
    labels = [
        cio.load_image(path, (4, 4), channels=1, method="nearest") for path in cio.list_files(folder, "label*.png")
    ]

    for image, label in zip(*cio.evaluate((images, labels))):
        print(image.dtype, image[0, :, 0].tolist(), label.dtype, label[0, :, 0].tolist())
