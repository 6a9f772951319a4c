"""Finding, reading and rewriting source files and notebooks."""

import codecs
import contextlib
import os
import shutil
import tempfile
import tokenize
from typing import Callable, Dict, Iterable, Iterator, List, Sequence, Tuple

from compat_io.launch import user_code
from compat_io.scan.source import notebook
from compat_io.scan.source.code import Code, Edit, Unreadable

_SUFFIXES = (".py", ".pyw", ".ipynb")
_GENERATED = {"__pycache__", "node_modules"}


def _is_skipped(folder: str) -> bool:
    name = os.path.basename(folder)
    return name.startswith(".") or name in _GENERATED or user_code.is_environment(folder)


def _walk(path: str, on_error: Callable[[OSError], None]) -> Iterator[str]:
    if not os.path.isdir(path):
        yield path
        return
    for folder, folders, names in os.walk(path, onerror=on_error):
        folders[:] = sorted(name for name in folders if not _is_skipped(os.path.join(folder, name)))
        # A leading dot also leaves out editors' lock files and macOS's `._name.py`.
        wanted = (name for name in sorted(names) if name.lower().endswith(_SUFFIXES) and not name.startswith("."))
        yield from filter(os.path.isfile, (os.path.join(folder, name) for name in wanted))


def find(paths: Sequence[str], on_error: Callable[[OSError], None]) -> List[str]:
    """The files that ``paths`` name or hold, each once."""
    found: Dict[str, str] = {}
    for path in paths:
        for file in _walk(path, on_error):
            found.setdefault(os.path.realpath(file), file[2:] if file.startswith("." + os.sep) else file)
    return list(found.values())


class Source:
    """One file: its bytes, and the Python in it."""

    def __init__(self, path: str) -> None:
        self.path = path
        try:
            with open(path, "rb") as file:
                self.raw = file.read()
        except OSError as error:
            raise Unreadable(f"cannot be read: {error.strerror}") from None
        self._bom = codecs.BOM_UTF8 if self.raw.startswith(codecs.BOM_UTF8) else b""
        is_notebook = path.lower().endswith(".ipynb")
        self._encoding = "utf-8"
        try:
            if not is_notebook:
                self._encoding = tokenize.detect_encoding(iter(self.raw.splitlines(True)).__next__)[0]
                self._encoding = self._encoding.replace("utf-8-sig", "utf-8")
            self._text = self.raw[len(self._bom) :].decode(self._encoding)
        except (SyntaxError, UnicodeError, LookupError) as error:
            how = "" if is_notebook else ", or name its encoding in a `# coding:` line"
            raise Unreadable(f"is not {self._encoding} text ({error}); save it as UTF-8{how}") from None
        if "\0" in self._text:
            raise Unreadable("holds NUL bytes, as UTF-16 does; save it as UTF-8")
        self.codes = notebook.cells(self._text) if is_notebook else [Code(self._text)]

    def edited(self, edits: Iterable[Tuple[Code, Edit]]) -> bytes:
        """The file's bytes with ``edits`` made, and no other changed."""
        flat = []
        for code, edit in edits:
            if code.cell is None:
                flat.append(edit)
            else:  # One character at a time, since a cell's text is escaped and cut into many JSON strings.
                first, *rest = code.spans[edit.start : edit.end]
                flat += [Edit(*first, edit.text), *(Edit(*span, "") for span in rest)]
        raw = self.raw
        for edit in sorted(flat, reverse=True):
            start = len(self._bom) + len(self._text[: edit.start].encode(self._encoding))
            end = start + len(self._text[edit.start : edit.end].encode(self._encoding))
            raw = raw[:start] + edit.text.encode(self._encoding) + raw[end:]
        return raw


def replace(path: str, contents: bytes) -> None:
    """Swaps in a file with ``contents``, and keeps the file's owner, group and mode, and any symbolic link to it."""
    path = os.path.realpath(path)
    with open(path, "r+b"):  # Fails for a read-only file, which renaming over it would not.
        pass
    handle, scratch = tempfile.mkstemp(dir=os.path.dirname(path), prefix=".compat-io-")
    try:
        with os.fdopen(handle, "wb") as file:
            file.write(contents)
        if _copy_owner(path, scratch):
            shutil.copymode(path, scratch)  # second, because a change of owner clears the set-ID bits
            os.replace(scratch, path)
        else:  # Another user's file can only be written where it is. The scratch copy has shown that there is room.
            os.unlink(scratch)
            with open(path, "r+b") as file:
                file.write(contents)
                file.truncate()
    finally:
        with contextlib.suppress(FileNotFoundError):
            os.unlink(scratch)


def _copy_owner(source: str, target: str) -> bool:
    """False if this user may not give a file away."""
    wanted, found = os.stat(source), os.stat(target)
    if (wanted.st_uid, wanted.st_gid) != (found.st_uid, found.st_gid):  # never on Windows, which has no chown
        try:
            os.chown(target, wanted.st_uid, wanted.st_gid)
        except OSError:
            return False
    return True
