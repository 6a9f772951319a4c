"""A comparison as one self-contained HTML page, with no script."""

import base64
import difflib
import html
import io
import itertools
from typing import Any, Iterable, Iterator, List, Optional, Sequence

import numpy as np
from PIL import Image

from compat_io._types import Array
from compat_io.verify.compare import plot
from compat_io.verify.compare.differences import gaps, unequal
from compat_io.verify.compare.exact import Exact
from compat_io.verify.compare.inputs import FieldDifference
from compat_io.verify.compare.pictures import as_pictures
from compat_io.verify.compare.verdict import Verdict
from compat_io.verify.fields import Field, rows, same_layout

_FIELDS, _PICTURES, _ROWS, _TOKENS, _LETTERS, _SIDE = 12, 3, 12, 60, 200, 512
#: Black for no difference, then from purple to pale yellow.
_HEAT = np.array([[40, 11, 84], [137, 34, 106], [221, 81, 58], [252, 165, 10], [252, 255, 164]])
_HEAD = """<!DOCTYPE html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>compat-io compare</title>
<style>
body { font: 15px/1.45 system-ui, sans-serif; color: #1c2330; background: #fff; max-width: 62rem; margin: 1.5rem auto;
  padding: 0 1rem; overflow-wrap: anywhere }
h1 { font-size: 1.3rem; color: #a3261c } h1.passed { color: #17692f }
h2 { font: 600 1.05rem ui-monospace, monospace; margin: 1.4rem 0 0; padding-top: .8rem; border-top: 1px solid #d5dae2 }
p { margin: .3rem 0 } .note, figcaption, th { color: #566070; font-weight: 400 }
.finding { background: #fdf3e4; border-left: 4px solid #d9820b; padding: .45rem .7rem; margin: .5rem 0 }
.pictures { display: grid; grid-template-columns: repeat(3, 1fr); gap: .8rem; margin: .6rem 0 }
figure { margin: 0 } figcaption { font-size: .87rem }
img { width: 100%; max-height: 24rem; object-fit: contain; object-position: left; image-rendering: pixelated }
.scroll { overflow-x: auto; margin: .6rem 0 } table { border-collapse: collapse }
th { text-align: left; padding-right: .8rem; white-space: nowrap }
td { font-family: ui-monospace, monospace; white-space: pre; border: 1px solid #d5dae2; padding: .1rem .45rem }
td.old { background: #fde0dd } td.new { background: #d9f2df } td.gap { background: #f1f3f6 }
</style>"""


def _tag(name: str, text: object, style: str = "") -> str:
    """Returns an HTML element that holds ``text``, escaped. All text enters the page through this function."""
    opening = f'{name} class="{style}"' if style else name
    return f"<{opening}>{html.escape(str(text))}</{name}>"


def _table(lines: Sequence[Sequence[str]]) -> str:
    return '<div class="scroll"><table>' + "".join(f"<tr>{''.join(line)}</tr>" for line in lines) + "</table></div>"


def _figure(pixels: Array, caption: str) -> str:
    image = Image.fromarray(np.ascontiguousarray(pixels, np.uint8))
    image.thumbnail((_SIDE, _SIDE))
    encoded = io.BytesIO()
    image.save(encoded, "PNG")
    source = "data:image/png;base64," + base64.b64encode(encoded.getvalue()).decode()
    return f'<figure><img alt="{html.escape(caption)}" src="{source}">{_tag("figcaption", caption)}</figure>'


def _picture(picture: Array, caption: str) -> str:
    """Returns a figure of one picture, scaled by its own range of values, which the caption gives."""
    finite: Array = np.where(np.isfinite(picture), picture, 0).astype(np.float64)
    low, high = finite.min(), finite.max()
    usual = [(0, 1), (-1, 1), (0, 255)] if high > 64 else [(0, 1), (-1, 1)]
    black, white = next(((a, b) for a, b in usual if a <= low and high <= b), (low, high))
    levels = np.round((finite - black) * (255 / (white - black or 1)))
    return _figure(levels[..., :3] if levels.shape[2] > 2 else levels[..., 0], f"{caption}, {low:.4g} to {high:.4g}")


def _heat_map(old: Array, new: Array) -> str:
    sizes = gaps(old, new).max(axis=2)
    largest = sizes.max()
    top = np.where(np.isfinite(sizes), sizes, 0).max() or 1
    # Pooled by the maximum, so that one wrong pixel in a large picture still shows.
    for axis in (0, 1):
        sizes = np.maximum.reduceat(sizes, range(0, sizes.shape[axis], -(-max(old.shape[:2]) // _SIDE)), axis)
    position = np.sqrt(np.minimum(sizes / top, 1)) * (len(_HEAT) - 1)
    colours = np.stack([np.interp(position, range(len(_HEAT)), channel) for channel in _HEAT.T], axis=2)
    return _figure(colours * (sizes > 0)[..., None], f"difference, from 0 (black) to {largest:.4g} (yellow)")


def _pictures(olds: Array, news: Array, atol: float) -> Iterator[str]:
    alike = olds.shape[1:] == news.shape[1:]
    pairs = list(enumerate(zip(olds, news)))
    differing = [pair for pair in pairs if not alike or unequal(*pair[1], atol).any()]
    for number, (old, new) in (differing or pairs)[:_PICTURES]:
        which = f" [{number}]" if len(olds) > 1 else ""
        heat = _heat_map(old, new) if alike else _tag("p", "No heat map: the sizes differ.", "note")
        yield f'<div class="pictures">{_picture(old, "old" + which)}{_picture(new, "new" + which)}{heat}</div>'


def _spelled(token: object) -> str:
    """Returns a token as text. Strings are quoted, so that blanks, control characters and empty tokens show."""
    if not isinstance(token, bytes):
        return repr(token)
    text = token[:_LETTERS].decode("utf-8", "surrogateescape")
    return repr(text).replace("\\udc", "\\x") + ("\u2026" if len(token) > _LETTERS else "")


def _aligned(number: int, old: List[object], new: List[object]) -> str:
    shared = next((at for at, (a, b) in enumerate(zip(old, new)) if a != b), min(len(old), len(new)))
    start = max(0, shared - 10)
    sides = {"old": old[start : start + _TOKENS], "new": new[start : start + _TOKENS]}
    where = f", row {number}" + (f" from token {start}" if start else "")
    lines = {side: [_tag("th", side + where)] for side in sides}
    for change, a, b, c, d in difflib.SequenceMatcher(None, sides["old"], sides["new"], False).get_opcodes():
        for side, tokens in (("old", sides["old"][a:b]), ("new", sides["new"][c:d])):
            lines[side] += [_tag("td", _spelled(token), "" if change == "equal" else side) for token in tokens]
            lines[side] += [_tag("td", "", "gap")] * (max(b - a, d - c) - len(tokens))
    more = [_tag("th", "\u2026")] if max(len(old), len(new)) > start + _TOKENS else []
    return _table([line + more for line in lines.values()])


def _tokens(old: Field, new: Field) -> Iterator[str]:
    pairs: List[Any] = list(enumerate(itertools.zip_longest(rows(old), rows(new), fillvalue=[])))
    differing = [(number, pair) for number, pair in pairs if pair[0] != pair[1]]
    for number, (one, other) in (differing or pairs[:1])[:_ROWS]:
        yield _aligned(number, one, other)


def _numbers(old: Field, new: Field, atol: float) -> Iterator[str]:
    places = np.flatnonzero(unequal(old.values, new.values, atol))[:_ROWS]
    lines = [[_tag("th", title) for title in ("position", "old", "new")]]
    for place in places:
        position = [int(index) for index in np.unravel_index(place, old.values.shape or (1,))]
        values = [_tag("td", field.values.flat[place], side) for side, field in (("old", old), ("new", new))]
        lines.append([_tag("td", position), *values])
    if len(places):
        yield _table(lines)


def _as_pictures(field: Field) -> Optional[Array]:
    """Returns the field as pictures, or None. A matrix is more often ids or features, so it must be large to count."""
    small = field.values.ndim == 2 and min(field.values.shape) < 24
    return None if field.kind != "dense" or small else as_pictures(field.values)


def _section(field: FieldDifference) -> Iterator[str]:
    (step, old, new), atol = field.first, field.atol
    yield _tag("h2", field.name)
    yield _tag("p", f"{field.figures()}. Step {step} is shown.", "note")
    olds, news = _as_pictures(old), _as_pictures(new)
    if olds is not None and news is not None:
        yield from _pictures(olds, news, atol)
    elif same_layout(old, new) and old.kind == "dense" and "string" not in (old.dtype, new.dtype):
        yield from _numbers(old, new, atol)
    else:
        yield from _tokens(old, new)


def _script(verdict: Exact) -> Iterator[str]:
    yield _tag("h2", "inputs, results and variables")
    yield from (_tag("p", line.strip()) for line in verdict.details() if not line.startswith("["))
    for result in verdict.runs.results.values():
        if result.old:
            yield _tag("h2", result) + _tag("p", result.figures(), "note") + plot.svg(result)


def sections(verdict: Exact) -> Iterator[str]:
    yield from (f'<p class="finding">{_tag("b", each.cause)} {_tag("span", each)}</p>' for each in verdict.findings)
    for field in verdict.fields[:_FIELDS]:
        yield from _section(field)
    if len(verdict.fields) > _FIELDS:
        yield _tag("p", "Also different: " + ", ".join(each.name for each in verdict.fields[_FIELDS:]))
    if verdict.is_script:
        yield from _script(verdict)


def page(verdict: Verdict, body: Iterable[str]) -> str:
    parts = [_HEAD, _tag("h1", verdict.line(), "passed" if verdict.outcome == "match" else "")]
    parts += [_tag("p", f"old: {verdict.old}", "note"), _tag("p", f"new: {verdict.new}", "note")]
    return "\n".join([*parts, *body, "</html>\n"])
