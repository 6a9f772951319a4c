"""``length``: one pipeline gives more steps than the other, or there is nothing to compare."""

from typing import Optional

from compat_io.verify.compare.causes.finding import Finding
from compat_io.verify.recording import Recording, counted


def explain(old: Recording, new: Recording) -> Optional[Finding]:
    if not old.steps and not new.steps:
        return Finding("length", "neither pipeline gave a step, which proves nothing", "check their files and filters")
    if (old.steps, old.ended) == (new.steps, new.ended):
        return None
    shorter = min(old, new, key=lambda each: (each.steps, not each.ended))
    sides = [
        f"{side} {'ends' if each.ended else 'was stopped, with more to give,'} after {counted(each.steps, 'step')}"
        for side, each in (("old", old), ("new", new))
    ]
    fix = "check epochs, filters and drop_remainder" if shorter.ended else "record both with the same --steps"
    return Finding("length", " and ".join(sides), fix)
