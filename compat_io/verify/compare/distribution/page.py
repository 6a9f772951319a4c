"""A comparison of distributions as one self-contained HTML page, with no script."""

from typing import Iterator, List

import numpy as np

from compat_io._types import Array
from compat_io.verify.compare.distribution import measures
from compat_io.verify.compare.distribution.checks import Both
from compat_io.verify.compare.distribution.comparison import DistributionComparison
from compat_io.verify.compare.distribution.inputs import FieldPair
from compat_io.verify.compare.report import _table, _tag

_CHARTS, _BINS, _WIDTH, _HEIGHT = 6, 24, 300, 100
_STYLES = ('fill="#c2571a" fill-opacity=".35"', 'fill="none" stroke="#1c4fa3" stroke-width="1.5"')


def _chart(counts: List[Array], caption: str) -> str:
    """Both sides' histograms. Only numbers enter the SVG."""
    shares = [each / max(each.sum(), 1) for each in counts]
    top, step = max(each.max() for each in shares) or 1, _WIDTH / len(shares[0])
    paths = []
    for side, style in zip(shares, _STYLES):
        outline = "".join(f"V{_HEIGHT * (1 - share / top):.1f}h{step:.2f}" for share in side)
        paths.append(f'<path d="M0 {_HEIGHT}{outline}V{_HEIGHT}" {style}/>')
    svg = (
        f'<svg viewBox="-2 -2 {_WIDTH + 4} {_HEIGHT + 4}" role="img" aria-label="two histograms">{"".join(paths)}</svg>'
    )
    return f"<figure>{svg}{_tag('figcaption', caption)}</figure>"


def _histogram(both: Both, name: str, classes: List[str]) -> Iterator[str]:
    sides = [side[np.isfinite(side)] for side in both.sides(both.values[name])]
    values = np.concatenate(sides)
    if name == measures.CLASS and len(values):
        common = np.argsort(-both.class_counts(), kind="mergesort")[:_BINS]
        shown = sorted(common, key=lambda number: (len(classes[number]), classes[number]))
        counts = [np.array([np.count_nonzero(side == number) for number in shown]) for side in sides]
        yield _chart(counts, "classes " + ", ".join(classes[number] for number in shown))
    elif len(values):
        low, high = values.min(), values.max()
        places = [(side / 2 - low / 2) / (high / 2 - low / 2 or 1) for side in sides]  # halves cannot overflow
        yield _chart([np.histogram(each, _BINS, (0, 1))[0] for each in places], f"{name}, {low:.4g} to {high:.4g}")


def _section(field: FieldPair) -> Iterator[str]:
    yield _tag("h2", field.name)
    yield _table([[_tag("th", side), _tag("td", survey)] for side, survey in (("old", field.old), ("new", field.new))])
    for each in field.differences:
        yield f'<p class="finding">{_tag("b", each.cause)} {_tag("span", each.text)}</p>'
    if field.both:
        names = dict.fromkeys([measures.CLASS, *(check.measure for _, check in field.strongest())])
        shown = [name for name in names if name in field.both.ranks][:_CHARTS]
        charts = [chart for name in shown for chart in _histogram(field.both, name, field.gauge.classes)]
        yield f'<div class="pictures">{"".join(charts)}</div>'


def sections(comparison: DistributionComparison) -> Iterator[str]:
    notes = [f"Paired: {each.old} with {each.new}" for each in comparison.inputs]
    notes.append("Each chart counts examples by one of their statistics. Old is shaded orange, and new is a blue line.")
    yield from (_tag("p", text, "note") for text in notes)
    yield from (_tag("p", text) for text in comparison.remarks())
    for field in sorted(comparison.fields, key=lambda field: not field.differences):
        yield from _section(field)
