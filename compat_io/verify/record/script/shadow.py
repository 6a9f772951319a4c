"""A folder that takes the script's writes of model files in place of the user's disk. It needs no TensorFlow.

The script then reads what it wrote, and no longer sees what it deleted, while the user's own files stay as they were.
"""

import os
import re
import shutil
from typing import List, Optional, Sequence, Set

#: Checkpoints, graphs, exports and event files, and the temporary names under which TensorFlow writes them.
_MODEL_FILE = re.compile(
    r"(checkpoint|events\.out\.tfevents\..*|.*\.(ckpt(-\d+)?|index|meta|data-\d+-of-\d+|pb|pbtxt|h5|hdf5|keras|tflite))"
    r"(\.tmp[0-9a-f]{32}|\.tempstate\d+)?"
)


def _under(path: str, folders: Sequence[str]) -> bool:
    return any(path == folder or path.startswith(os.path.join(folder, "")) for folder in folders)


class Shadow:
    """``free`` are the folders in which the script may do as it likes. ``folder`` is inside one of them."""

    def __init__(self, folder: str, free: Sequence[str], list_of_made: str) -> None:
        self._folder, self._list_of_made = folder, list_of_made
        self._free = [os.path.realpath(each) for each in free]
        #: What the script thinks it has deleted, and folders of which every file is a model file.
        self._deleted: List[str] = []
        self._exports: List[str] = []
        #: The folders that the script made, which are its own to move and to delete.
        self.made: Set[str] = set()

    def _full(self, path: str) -> str:
        return path if "://" in path else os.path.realpath(path)

    def is_free(self, path: str) -> bool:
        return _under(self._full(path), self._free)

    def note_folder(self, path: str) -> None:
        """Before ``path`` is made, with any parents that it lacks."""
        full = self._full(path)
        if "://" in full or os.path.lexists(full) or self.is_free(full):
            return
        self.note_folder(os.path.dirname(full))
        self.made.add(full)
        with open(self._list_of_made, "ab") as file:
            file.write(os.fsencode(full) + b"\0")

    def twin(self, path: str) -> str:
        """Where ``path`` is in the shadow."""
        return os.path.join(self._folder, self._full(path).replace(":", "").lstrip("/\\"))

    def covers(self, path: str) -> bool:
        """Whether ``path`` is a model file outside the free folders."""
        named = _MODEL_FILE.fullmatch(os.path.basename(path)) and not os.path.isdir(path)
        return bool(named or (self._exports and _under(self._full(path), self._exports))) and not self.is_free(path)

    def diverted(self, path: str) -> str:
        """Where to write ``path``, whatever its name."""
        if self.is_free(path):
            return path
        os.makedirs(os.path.dirname(self.twin(path)), exist_ok=True)
        return self.twin(path)

    def export(self, folder: str) -> str:
        if not self.is_free(folder):
            self._exports.append(self._full(folder))
        return self.diverted(folder)

    def to_write(self, path: str, keeping: bool = False) -> str:
        """``keeping`` is for a file that is opened to be added to."""
        if not self.covers(path):
            return path
        current, twin = self.to_read(path), self.diverted(path)
        if keeping and current != twin and os.path.isfile(current):
            shutil.copyfile(current, twin)
        return twin

    def is_deleted(self, path: str) -> bool:
        return bool(self._deleted) and _under(self._full(path), self._deleted)

    def to_read(self, path: str) -> str:
        return (
            self.twin(path)
            if self.covers(path) and (os.path.exists(self.twin(path)) or self.is_deleted(path))
            else path
        )

    def checkpoint(self, prefix: str) -> str:
        """Where to read a checkpoint, which is several files that start with ``prefix``."""
        return self.twin(prefix) if self.to_read(prefix + ".index") != prefix + ".index" else self.to_read(prefix)

    def _is_users_folder(self, path: str) -> bool:
        return os.path.isdir(path) and not self.is_free(path) and not _under(self._full(path), list(self.made))

    def to_delete(self, path: str) -> Optional[str]:
        """None if there is nothing more to do. No folder that was there before is deleted, whatever it holds."""
        guarded = self.covers(path) or self._is_users_folder(path) or "://" in path
        if not self.is_free(path):
            twin = self.twin(path)
            if os.path.lexists(twin):
                shutil.rmtree(twin) if os.path.isdir(twin) else os.remove(twin)
        if guarded:
            self._deleted.append(self._full(path))
        return None if guarded else path

    def moved(self, source: str, target: str) -> bool:
        """Does a move of a model file or a folder of the user's. False for any other, which is left to do."""
        current = self.to_read(source)
        if self._is_users_folder(source):
            self.to_delete(source)
        elif self.covers(source) or self.covers(target):
            place = self.export(target) if os.path.isdir(current) else self.diverted(target)
            if self.is_free(current) or not self.covers(source):
                shutil.move(current, place)
            else:
                shutil.copyfile(current, place)
            if self.covers(source):
                self.to_delete(source)
        else:
            return False
        return True
