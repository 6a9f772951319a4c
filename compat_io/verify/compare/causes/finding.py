"""What a rule returns."""

from typing import NamedTuple


class Finding(NamedTuple):
    cause: str
    #: What was seen, and what to do about it. They are shown as one line, with a colon between.
    evidence: str
    fix: str

    def __str__(self) -> str:
        return f"{self.evidence}: {self.fix}"


def unknown(evidence: str = "the difference fits no known cause") -> Finding:
    return Finding("unknown", evidence, "record an earlier stage of both pipelines to find where they part")
