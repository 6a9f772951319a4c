"""``dtype``: another type of number, or another kind of tensor."""

from typing import Optional

from compat_io.verify.compare.causes.finding import Finding
from compat_io.verify.fields import Field


def explain(old: Field, new: Field) -> Optional[Finding]:
    if old.dtype != new.dtype:
        fix = f"convert the new side to {old.dtype}"
        if (old.dtype, new.dtype) == ("uint8", "float32"):
            fix += " (a resize gives float32, except for compat_io.resize(preserve_dtype=True))"
        return Finding("dtype", f"old is {old.dtype} and new is {new.dtype}", fix)
    if old.kind != new.kind:
        fix = f"use compat_io.split(output={old.kind!r})" if old.dtype == "string" else f"make the new side {old.kind}"
        return Finding("dtype", f"old is a {old.kind} tensor and new is a {new.kind} one", fix)
    return None
