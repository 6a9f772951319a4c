"""``split``: by its own seeds, which the recorder replaces, a script holds out other examples on each side."""

from typing import Iterator, List

from compat_io.verify.compare.causes.finding import Finding
from compat_io.verify.pairing import About
from compat_io.verify.recording import Recording, counted

_OTHERS = {"weights": "other initial weights", "order": "another order within an epoch", "draws": "other random draws"}


def differing(old: Recording, new: Recording) -> List[About]:
    """The old side's seeded ops that draw otherwise on the new side, at the new side's lines."""
    olds, news = (side.header.get("own_seeds", {}) for side in (old, new))
    is_other_release = old.header["tensorflow"] != new.header["tensorflow"]
    return [
        {**about, "where": news[key]["where"]}
        for key, about in olds.items()
        # 1.15 made one op of a shuffle and a repeat, and that op now draws otherwise.
        if key in news and (about["seeds"] != news[key]["seeds"] or (is_other_release and about.get("repeated")))
    ]


def explain(old: Recording, new: Recording) -> Iterator[Finding]:
    """One finding, as each split that differs needs a seed of its own."""
    if "own_seeds" not in old.header or "own_seeds" not in new.header:
        return
    olds, news = old.header["own_seeds"], new.header["own_seeds"]
    lost = {
        news.get(key, about)["where"]: about["seeds"]
        for key, about in olds.items()
        if about["decides"] == "split" and all(about["seeds"] != each["seeds"] for each in news.values())
    }
    if lost:
        yield Finding(
            "split",
            f"the seeded op at {' and '.join(lost)} picks other examples than it did, so an old model would be "
            "validated on its training data",
            "; ".join(f"pass seed={op} at {where}, under set_random_seed({top})" for where, (top, op) in lost.items()),
        )


def remarks(old: Recording, new: Recording) -> Iterator[str]:
    """One line for a seeded script, on the draws that it makes when it runs by itself."""
    found, shared = differing(old, new), set(old.header.get("own_seeds", ())) & set(new.header.get("own_seeds", ()))
    parts = []
    for decides, words in _OTHERS.items():
        ops = [about for about in found if about["decides"] == decides]
        if ops:
            parts.append(f"{words} ({counted(len(ops), 'op')}, first at {ops[0]['where']})")
    if shared:
        same = f"the same draws for {len(shared) - len(found)} of {counted(len(shared), 'seeded op')}"
        yield f"its own seeds: {same}" + (f"; outside verify the new side has {', '.join(parts)}" if parts else "")
