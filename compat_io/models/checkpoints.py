"""Reading and writing the checkpoints of TF1's Saver, which hold each variable under its name."""

import ntpath
import os
from typing import Dict, Iterable, List, Mapping, NamedTuple, Optional, Tuple

import numpy as np

from compat_io._tf import tf, v1
from compat_io._types import Array, DType, PathLike, Proto, Symbol

_SUFFIXES = (".index", ".meta", ".data-00000-of-00001")


class Place(NamedTuple):
    """Where a checkpoint keeps a variable. The parts of a partitioned one share a key."""

    key: str
    shape: List[int]
    spans: Tuple[slice, ...] = ()


def _prefix(path: str) -> str:
    if tf.io.gfile.isdir(path):
        state = tf.train.get_checkpoint_state(path)
        if state is None:
            raise ValueError(f"legacy_model: {path!r} has no readable file named 'checkpoint'. Give a prefix.")
        # The file may name the place that the folder was copied from, which may be on Windows.
        named, folder = state.model_checkpoint_path, os.path.join(os.path.abspath(path), "")
        beside = os.path.join(path, ntpath.basename(named))
        is_inside = os.path.abspath(named).startswith(folder) and v1.gfile.Exists(named + ".index")
        path = beside if not is_inside and v1.gfile.Exists(beside + ".index") else named
    for suffix in _SUFFIXES:
        if path.endswith(suffix):
            path = path[: -len(suffix)]
    if not any(map(tf.io.gfile.exists, (path + ".index", path))):
        raise ValueError(f"legacy_model: there is no checkpoint at {path!r}")
    return path


class Checkpoint:
    """The checkpoint at a prefix, or the latest in a folder. Without a path, an empty one."""

    def __init__(self, path: Optional[PathLike]) -> None:
        self.prefix = None if path is None else _prefix(os.fsdecode(path))
        self.shapes: Dict[str, List[int]] = {}
        self.dtypes: Dict[str, DType] = {}
        self._meta = b""
        if self.prefix is not None:
            self._reader = tf.train.load_checkpoint(self.prefix)
            self.shapes, self.dtypes = (
                self._reader.get_variable_to_shape_map(),
                self._reader.get_variable_to_dtype_map(),
            )
            if tf.io.gfile.exists(self.prefix + ".meta"):
                with tf.io.gfile.GFile(self.prefix + ".meta", "rb") as file:
                    self._meta = file.read()

    def graph(self) -> Optional[Proto]:
        """The GraphDef of the program that wrote it, if its .meta file is there."""
        return v1.MetaGraphDef.FromString(self._meta).graph_def if self._meta else None

    def misfit(self, place: Place, dtype: DType) -> Optional[str]:
        """Why it has no value for such a variable; None if it has."""
        if place.key not in self.shapes:
            return "is missing"
        if self.shapes[place.key] != place.shape:
            return f"has the shape {self.shapes[place.key]}, and the model's is {place.shape}"
        if self.dtypes[place.key] != dtype:
            return f"is {self.dtypes[place.key].name}, and the model's is {dtype.name}"
        return None

    def read(self, key: str, spans: Tuple[slice, ...] = ()) -> Array:
        if not spans:
            return np.asarray(self._reader.get_tensor(key))
        # The key of a partitioned variable's slot may hold that one part alone.
        part = " ".join(map(str, self.shapes[key])) + " " + ":".join(f"{s.start},{s.stop - s.start}" for s in spans)
        with tf.device("CPU:0"):
            options = {"tensor_names": [key], "shape_and_slices": [part], "dtypes": [self.dtypes[key]]}
            return tf.raw_ops.RestoreV2(prefix=self.prefix, **options)[0].numpy()

    def differs(self, key: str, array: Array) -> bool:
        try:
            return key not in self.shapes or not np.array_equal(self.read(key), array)
        except (ValueError, tf.errors.OpError):  # it has only a part of that array, or has been deleted
            return True

    def write(self, prefix: str, newer: Mapping[str, Array]) -> None:
        """Writes a copy in which ``newer`` replaces its own values, and makes that the latest."""
        arrays = dict(newer)
        for key in sorted(set(self.shapes) - set(arrays)):
            try:
                arrays[key] = self.read(key)
            except (ValueError, tf.errors.OpError) as error:
                raise ValueError(
                    f"save_checkpoint: cannot copy {key} from {self.prefix!r}. That checkpoint must still be there, "
                    "and a slot of a partitioned variable needs restore_optimizer."
                ) from error
        folder = os.path.dirname(prefix) or "."
        tf.io.gfile.makedirs(folder)
        with tf.device("CPU:0"):
            tensors = [tf.constant(array) for array in arrays.values()]
            tf.raw_ops.SaveV2(
                prefix=prefix, tensor_names=list(arrays), shape_and_slices=[""] * len(arrays), tensors=tensors
            )
        if self._meta:
            with tf.io.gfile.GFile(prefix + ".meta", "wb") as file:
                file.write(self._meta)
        _make_latest(folder, prefix)


def joined(variables: Iterable[Tuple[Place, Symbol]]) -> Dict[str, Array]:
    """The values of variables by their keys, with the parts of a partitioned one put together."""
    arrays: Dict[str, Array] = {}
    for place, variable in variables:
        value = np.asarray(variable.numpy())
        if place.spans:
            arrays.setdefault(place.key, np.zeros(place.shape, value.dtype))[place.spans] = value
        else:
            arrays[place.key] = value
    return arrays


def _make_latest(folder: str, prefix: str) -> None:
    """Updates the file that ``latest_checkpoint`` reads. Its paths are relative, so that the folder can be moved."""
    state = tf.train.get_checkpoint_state(folder)
    name = os.path.basename(prefix)
    earlier = [os.path.relpath(path, folder) for path in state.all_model_checkpoint_paths] if state else []
    kind = type(v1.train.generate_checkpoint_state_proto(folder, prefix))
    state = kind(model_checkpoint_path=name, all_model_checkpoint_paths=[*(p for p in earlier if p != name), name])
    path = os.path.join(folder, "checkpoint")
    with tf.io.gfile.GFile(path + ".new", "w") as file:
        file.write(str(state))
    tf.io.gfile.rename(path + ".new", path, overwrite=True)
