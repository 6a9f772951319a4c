"""``error``: one pipeline raises when it is asked for the step after the last that was recorded."""

from typing import Optional

from compat_io.verify.compare.causes.finding import Finding
from compat_io.verify.recording import Recording, counted


def explain(old: Recording, new: Recording) -> Optional[Finding]:
    """Reports a pipeline's error, unless both sides raise the same type of error at the same step."""
    raised = {side: each for side, each in (("old", old), ("new", new)) if each.raised}
    if len({(each.steps, (each.raised or "").partition(":")[0]) for each in (old, new)}) == 1 or not raised:
        return None
    sides = [f"after {counted(each.steps, 'step')} {side} raises {each.raised!r}" for side, each in raised.items()]
    steps = max(each.steps for each in raised.values()) + 1
    return Finding("error", " and ".join(sides), f"record with --steps {steps} to see the traceback")
