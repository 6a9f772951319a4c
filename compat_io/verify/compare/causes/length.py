"""``length``: one pipeline gives more steps than the other, or there is nothing to compare."""

from typing import Optional

from compat_io.verify.compare.causes.finding import Finding
from compat_io.verify.recording import Recording, counted

EMPTY = Finding("length", "every tensor is empty, which proves nothing", "check the files, filters and slices")


def explain(old: Recording, new: Recording) -> Optional[Finding]:
    if not old.steps and not new.steps:
        return Finding("length", "neither pipeline gave a step, which proves nothing", "check their files and filters")
    if (old.steps, old.ended) == (new.steps, new.ended):
        return None
    shorter = min(old, new, key=lambda each: (each.steps, not each.ended))
    if shorter.raised:  # it was not stopped, and did not end: ``error`` tells of it
        return None
    sides = [
        f"{side} {'ends' if each.ended else 'was stopped, with more to give,'} after {counted(each.steps, 'step')}"
        for side, each in (("old", old), ("new", new))
    ]
    fix = "check epochs, filters and drop_remainder" if shorter.ended else "record both with the same --steps"
    return Finding("length", " and ".join(sides), fix)
