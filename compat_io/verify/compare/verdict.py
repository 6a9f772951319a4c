"""What every comparison gives: one of three outcomes, a line that says it, and the details."""

import abc
from typing import Any, Dict, List

from compat_io.verify.recording import Recording

#: The exit status for each outcome.
STATUS = {"match": 0, "different": 1, "undecided": 2}


class Verdict(abc.ABC):
    def __init__(self, old: Recording, new: Recording) -> None:
        self.old, self.new = old, new

    @property
    @abc.abstractmethod
    def outcome(self) -> str:
        """One of the keys of ``STATUS``."""

    @abc.abstractmethod
    def line(self) -> str:
        """The outcome, and what it rests on."""

    @abc.abstractmethod
    def details(self) -> List[str]:
        """The lines of the report that follow."""

    @abc.abstractmethod
    def figures(self) -> Dict[str, Any]:
        """The same for ``--json``."""

    def as_json(self) -> Dict[str, Any]:
        # A script's header describes each variable of each kind of run, which is too much to print.
        old, new = (
            {key: each for key, each in side.header.items() if key not in ("plans", "own_seeds")}
            for side in (self.old, self.new)
        )
        return {**self.figures(), "old": old, "new": new}

    def __str__(self) -> str:
        return "\n".join([f"old: {self.old}", f"new: {self.new}", self.line(), *self.details()])
