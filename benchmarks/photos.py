"""JPEG files of a given size, cut from real photos or made up."""

import os
import pathlib
import shutil
from typing import List, Optional, Tuple

import numpy as np
from PIL import Image

DISTINCT = 32


def sources(folder: Optional[pathlib.Path]) -> List[Image.Image]:
    if folder is not None:
        paths = [path for path in sorted(folder.iterdir()) if path.suffix.lower() in (".jpg", ".jpeg", ".png")]
        if not paths:
            raise SystemExit(f"there is no JPEG or PNG in {folder}")
        return [Image.open(path).convert("RGB") for path in paths[:DISTINCT]]
    # Noise at several scales compresses about as a photo does.
    draw = np.random.RandomState(0)

    def layer(cells: int) -> np.ndarray:
        return np.asarray(Image.fromarray(draw.randint(0, 256, (cells, cells, 3), "uint8")).resize((512, 512), 3))

    return [Image.fromarray((layer(4) * 0.6 + layer(32) * 0.3 + layer(256) * 0.1).astype("uint8")) for _ in range(8)]


def write(pictures: List[Image.Image], folder: pathlib.Path, size: Tuple[int, int], count: int) -> List[str]:
    """``count`` files of ``size``, which is (width, height), in ``folder``/all."""
    (folder / "all").mkdir(parents=True)
    paths = [folder / "all" / f"{number:05}.jpg" for number in range(count)]
    for number, path in enumerate(paths):
        if number < DISTINCT:
            picture = pictures[number % len(pictures)]
            picture.crop((number, number, picture.width, picture.height)).resize(size, 3).save(path, quality=90)
        else:
            path.write_bytes(paths[number % DISTINCT].read_bytes())
    return list(map(str, paths))


def write_masks(paths: List[str], folder: pathlib.Path) -> List[str]:
    """A gray PNG for each picture, with eight classes in patches that follow its brightness."""
    folder.mkdir()
    masks = [folder / f"{number:05}.png" for number in range(len(paths))]
    for number, mask in enumerate(masks):
        if number < DISTINCT:
            gray = Image.open(paths[number]).convert("L")
            gray.resize((16, 12)).resize(gray.size, 3).point(lambda level: level // 32).save(mask)
        else:
            mask.write_bytes(masks[number % DISTINCT].read_bytes())
    return list(map(str, masks))


def link(photo: str, folder: pathlib.Path, classes: int, each: int) -> pathlib.Path:
    """Fills ``folder`` with class folders, whose files are hard links to a copy of ``photo``."""
    for label in range(classes):
        inner = folder / f"class{label}"
        inner.mkdir(parents=True)
        shutil.copy(photo, inner / "0.jpg")
        for number in range(1, each):
            os.link(inner / "0.jpg", inner / f"{number}.jpg")
    return folder
