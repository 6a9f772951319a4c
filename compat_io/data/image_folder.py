"""Labelled images from a folder that has one folder for each class."""

import collections
import hashlib
import logging
import numbers
import posixpath
from typing import Any, Counter, Dict, List, Optional, Sequence, Tuple, Union

import numpy as np

from compat_io._tf import internals
from compat_io._types import Dataset, PathLike, TensorLike
from compat_io.data.image_dataset import image_dataset
from compat_io.files import folders
from compat_io.ops import arguments
from compat_io.runtime import values

_LOG = logging.getLogger("compat_io")
_CALL = "image_folder"
_SUFFIXES = {
    *("jpg", "jpeg", "jpe", "jfif", "jif", "png", "apng", "bmp", "dib", "gif", "tif", "tiff", "webp"),
    *("ppm", "pgm", "pbm", "pnm", "jp2", "j2k", "j2c", "jpc", "jpf", "jpx", "avif", "heic", "heif"),
}
#: Folders that archivers, operating systems and file servers leave behind. Some hold thumbnails.
_LITTER = {"__MACOSX", "__pycache__", "@eaDir", "$RECYCLE.BIN", "System Volume Information", "lost+found"}

#: Our names for the arguments of Keras's image_dataset_from_directory.
_FOR_KERAS = {
    "seed": "shuffle_seed and split_seed",
    "shuffle": "shuffle_seed",
    "color_mode": "channels",
    "interpolation": "method",
    "crop_to_aspect_ratio": "fit",
    "pad_to_aspect_ratio": "fit",
}

#: The paths of each class's pictures, in the order of the labels.
Classes = Dict[str, List[str]]


class _Default(int):
    """An argument's default, which can be told from the same number given by the caller."""


_UNNAMED = _Default(0)


def _is_visible(name: str) -> bool:
    return not name.startswith(".") and name not in _LITTER


def _pictures(found: folders.Contents, others: Counter[str]) -> List[str]:
    """The names of the pictures among the files. The rest are counted in ``others``."""
    pictures = []
    for name in found.files:
        stem, _, suffix = name.rpartition(".")
        if name[0] == ".":
            others["hidden"] += 1
        elif stem and suffix.lower() in _SUFFIXES:
            pictures.append(name)
        else:
            others["." + suffix.lower() if stem else "without a suffix"] += 1
    others.update("hidden folders" for name in found.folders if not _is_visible(name))
    return folders.in_order(pictures)


def _class_folders(root: str, present: List[str], class_names: Optional[Sequence[str]]) -> Dict[str, str]:
    """The folder of each class, in the order of the labels."""
    stored: Dict[str, List[str]] = {}
    for name in present:
        stored.setdefault(folders.composed(name), []).append(name)
    if class_names is None:
        wanted = sorted(filter(_is_visible, stored))
    else:
        wanted = [] if isinstance(class_names, (str, bytes, set, frozenset)) else list(class_names)
        if not wanted or not all(isinstance(name, str) for name in wanted):
            raise TypeError(f"{_CALL}: class_names must be a list of folder names, got {class_names!r}")
    if len(set(map(folders.composed, wanted))) < len(wanted):
        raise ValueError(f"{_CALL}: class_names has a name twice: {wanted}")
    found = {str(name): stored.get(folders.composed(name), []) for name in wanted}
    missing = [name for name in found if not found[name]]
    if missing:
        raise ValueError(f"{_CALL}: class_names has {missing}, but the folders in {root!r} are {sorted(present)}")
    for name, forms in found.items():
        if len(forms) > 1:
            raise ValueError(
                f"{_CALL}: {root!r} has {len(forms)} folders called {name!r}, which differ only in how Unicode stores "
                f"an accent: {sorted(forms)!a}. Merge them, or rename one."
            )
    return {name: forms[0] for name, forms in found.items()}


def _find(root: str, class_names: Optional[Sequence[str]]) -> Classes:
    others: Counter[str] = collections.Counter()
    top = folders.contents(root)
    loose = len(_pictures(top, others))
    classes: Classes = {}
    for name, folder in _class_folders(root, top.folders, class_names).items():
        classes[name] = []
        below = dict(folders.walk(posixpath.join(root, folder), _is_visible))
        for inner in folders.in_order(below):
            classes[name] += [f"{inner}/{picture}" for picture in _pictures(below[inner], others)]
    total = sum(map(len, classes.values()))
    passed = [f"{count} {kind}" for kind, count in others.most_common() if count]
    if loose:
        passed.append(f"{loose} pictures that are in no class folder")
    rest = "; passed over " + ", ".join(passed) if passed else ""
    if not total:
        hint = ". For pictures without classes, use image_dataset and list_files" if loose else ""
        raise ValueError(f"{_CALL}: found no folder with pictures in {root!r}{rest}{hint}")
    level = logging.WARNING if loose else logging.INFO
    _LOG.log(level, "%s: found %d pictures of %d classes in %r%s", _CALL, total, len(classes), root, rest)
    for label, (name, paths) in enumerate(classes.items()):
        if not paths:
            _LOG.warning("%s: the class %r has no pictures, and keeps the label %d", _CALL, name, label)
    return classes


def _split(classes: Classes, root: str, share: float, seed: int) -> Dict[str, Classes]:
    """Splits each class: the files whose names hash lowest go to validation, and at least one stays for training."""
    start = len(posixpath.join(root, ""))

    def rank(path: str) -> bytes:
        return hashlib.sha256(values.as_bytes(f"{seed}/{folders.composed(path[start:])}")).digest()

    parts: Dict[str, Classes] = {"training": {}, "validation": {}}
    for name, paths in classes.items():
        # Two copies of a file, one with its accents apart, rank alike and stay together.
        ranks = list(map(rank, paths))
        held = set(sorted(ranks)[: int(len(paths) * share + 0.5)]) - {max(ranks, default=None)}
        parts["training"][name] = [path for path, at in zip(paths, ranks) if at not in held]
        parts["validation"][name] = [path for path, at in zip(paths, ranks) if at in held]
    if not any(parts["validation"].values()):
        raise ValueError(f"{_CALL}: validation_split={share} takes no picture from any class; raise it")
    return parts


def _dataset(classes: Classes, **options: Any) -> Dataset:
    paths = [path for each in classes.values() for path in each]
    labels = np.repeat(np.arange(len(classes), dtype=np.int32), [len(each) for each in classes.values()])
    dataset = image_dataset(paths, labels, **options)
    dataset.class_names, dataset.file_paths = list(classes), paths
    return dataset


def _check_split(share: Optional[float], subset: Optional[str]) -> None:
    if share is not None and (isinstance(share, bool) or not isinstance(share, numbers.Real)):
        raise TypeError(f"{_CALL}: validation_split must be a number, got {share!r}")
    if share and not 0 < share < 1:
        raise ValueError(f"{_CALL}: validation_split must be between 0 and 1, got {share}")
    arguments.one_of(_CALL, "subset", subset, (None, "training", "validation", "both"))
    if bool(share) != bool(subset):
        raise ValueError(
            f"{_CALL}: validation_split and subset go together, as in 0.2 and 'both'; got {share} and {subset!r}"
        )


@internals.no_autograph
def image_folder(
    folder: PathLike,
    *,
    size: TensorLike,
    class_names: Optional[Sequence[str]] = None,
    validation_split: float = 0.0,
    subset: Optional[str] = None,
    split_seed: int = _UNNAMED,
    shuffle_seed: Optional[int] = 0,
    reshuffle: bool = True,
    **options: Any,
) -> Union[Dataset, Tuple[Dataset, Dataset]]:
    """Returns a dataset of batches of images and labels, from a folder that has one folder for each class.

    Labels are int32, and number the sorted folder names or else ``class_names``. The dataset has the attributes
    ``class_names`` and ``file_paths``. ``subset`` is "training", "validation" or "both", which gives a pair. Each class
    gives ``validation_split`` of its pictures to the validation subset, which is not shuffled. ``split_seed`` and the
    paths below ``folder`` decide which pictures those are. The other options are those of ``image_dataset``.

    >>> pets = cio.image_folder("pets", size=(24, 32), shuffle_seed=None)
    >>> images, labels = next(cio.iterate(pets))
    >>> pets.class_names, images.shape, labels.tolist()
    (['cat', 'dog'], (3, 24, 32, 3), [0, 0, 1])
    """
    _check_split(validation_split, subset)
    if {"labels", "masks"} & set(options):
        raise TypeError(f"{_CALL}: the folders give the labels; for labels or masks of your own, use image_dataset")
    for name in sorted(set(options) & set(_FOR_KERAS)):
        raise TypeError(f"{_CALL}: {name} is Keras's argument; use {_FOR_KERAS[name]}")
    seed = 0 if shuffle_seed is None else arguments.seed(_CALL, "shuffle_seed", shuffle_seed)
    if subset and seed and split_seed is _UNNAMED:
        raise ValueError(
            f"{_CALL}: shuffle_seed={seed} decides only the order, so name the split_seed too. split_seed={seed} "
            "keeps the split that compat_io 0.1 made. Give the calls for training and for validation the same "
            "split_seed, whatever their shuffle_seed, or use subset='both'."
        )
    split_seed = arguments.seed(_CALL, "split_seed", split_seed)
    root = folders.require_folder(_CALL, folder)
    classes = _find(root, class_names)
    parts = _split(classes, root, validation_split, split_seed) if subset else {"training": classes}

    def dataset(name: str) -> Dataset:
        order = shuffle_seed if name == "training" else None
        return _dataset(parts[name], size=size, shuffle_seed=order, reshuffle=reshuffle, **options)

    return (dataset("training"), dataset("validation")) if subset == "both" else dataset(subset or "training")
