"""Which result or variable of the new side stands for which of the old."""

from typing import Any, Dict, Mapping

from compat_io._types import Array

#: The description of one kind of run in a recording. docs/recording-format.md has its keys.
About = Dict[str, Any]


def form_of(value: Array) -> str:
    return f"{'string' if value.dtype == object else value.dtype.name} {list(value.shape)}"


def paired(old: Mapping[str, About], new: Mapping[str, About]) -> Dict[str, str]:
    """For each key of ``new`` that has a partner, that key of ``old``.

    Partners have the same form, such as a variable's dtype and shape. Equal keys pair first. The rest pair in the order
    of their making, because libraries name their variables otherwise in each release.
    """
    pairs = {key: key for key in new if key in old and old[key]["form"] == new[key]["form"]}
    free = [key for key in old if key not in pairs]
    for key in [key for key in new if key not in pairs]:
        partner = next((other for other in free if old[other]["form"] == new[key]["form"]), None)
        if partner is not None:
            free.remove(partner)
            pairs[key] = partner
    return pairs
