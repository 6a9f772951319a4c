"""Stops a script that is about to write to a bucket or another remote file system, where no sandbox reaches."""

import os
import re
from typing import Any, Callable

from compat_io.verify._private import patch_points
from compat_io.verify.patching import Plain, around

_REMOTE = re.compile(r"(?!file:|ram:)\w+://")
_WRITERS = "WritableFile CreateWritableFile DeleteFile DeleteRecursively RenameFile CreateDir RecursivelyCreateDir"


class Remote:
    def __init__(self, refuse: Callable[[str], None]) -> None:
        self._refuse = refuse

    def check(self, *paths: object) -> None:
        for path in (os.fsdecode(each) for each in paths if isinstance(each, (str, bytes))):
            if _REMOTE.match(path):
                self._refuse(f"it would write to {path}, which no sandbox can protect: give it {{tmp}} instead")

    def install(self) -> None:
        def checked(plain: Plain, *args: Any) -> Any:
            self.check(*args[plain.__name__ == "CopyFile" :])
            return plain(*args)

        for name in [*_WRITERS.split(), "CopyFile"]:
            if hasattr(patch_points.FILES, name):
                around(patch_points.FILES, name)(checked)
