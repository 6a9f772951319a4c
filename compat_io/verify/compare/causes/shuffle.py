"""``shuffle``: two scripts shuffle through buffers of other sizes, which a few steps may not show."""

from typing import Optional, Set, Tuple

from compat_io.verify.compare.causes.finding import Finding
from compat_io.verify.recording import Recording


def _sizes(recording: Recording) -> Set[Tuple[int, int]]:
    return {(each["buffer"], each.get("capacity", 0)) for each in recording.header["shuffles"]}


def described(recording: Recording) -> str:
    parts = [
        f"{each['buffer']:,}" + (f" to {each['capacity']:,}" if "capacity" in each else "") + f" ({each['where']})"
        for each in recording.header["shuffles"]
    ]
    return "shuffles through buffers of " + ", ".join(parts) if parts else "has no shuffle buffer"


def explain(old: Recording, new: Recording) -> Optional[Finding]:
    if _sizes(old) != _sizes(new):
        return Finding("shuffle", f"old {described(old)}, and new {described(new)}", "give both the same sizes")
    return None


def early_order(old: Recording, new: Recording) -> Optional[Finding]:
    """For inputs that differ: reports it if just one side shuffled on a release before 1.6, with its other order."""
    early = [side for side in (old, new) if any(each.get("early_order") for each in side.header["shuffles"])]
    if len(early) != 1:
        return None
    evidence = f"Dataset.shuffle on {early[0].header['tensorflow']} gives another order than from 1.6, for one seed"
    return Finding("shuffle", evidence, "compare with --distribution, or take the shuffle out for the proof")
