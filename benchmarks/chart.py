"""The ratios as an SVG: a dot for each median, a line for its spread, a tick for its target."""

import html
import math
from typing import List

from benchmarks.timing import Result

LABELS, DOUBLING, ROW = 520, 70, 24
TICKS = (0.5, 1, 2, 4, 8, 16)


def x(ratio: float) -> int:
    return round(LABELS + 30 + DOUBLING * math.log2(min(max(ratio, 0.4), 20) / TICKS[0]))


def svg(results: List[Result]) -> str:
    width, bottom = x(20) + 50, ROW * (len(results) + 2)
    shapes = [
        f'<rect width="{width}" height="{bottom + 24}" fill="white"/>',
        '<text x="10" y="22" font-weight="bold">Our speed over the peer: median, spread, red target</text>',
    ]
    for tick in TICKS:
        shapes.append(f'<path d="M{x(tick)} 34V{bottom}" stroke="{"#444" if tick == 1 else "#ddd"}"/>')
        shapes.append(f'<text x="{x(tick)}" y="{bottom + 16}" text-anchor="middle">{tick}x</text>')
    for row, result in enumerate(results):
        y, label = ROW * (row + 2), html.escape(f"{result.work} / {result.peer_name}")
        shapes.append(f'<text x="{LABELS - 10}" y="{y + 4}" text-anchor="end">{label}</text>')
        if result.target:
            shapes.append(f'<path d="M{x(result.target)} {y - 8}v16" stroke="#c33" stroke-width="2"/>')
        shapes.append(f'<path d="M{x(result.lowest)} {y}H{x(result.highest)}" stroke="#369" stroke-width="2"/>')
        shapes.append(f'<circle cx="{x(result.ratio)}" cy="{y}" r="4" fill="#369"/>')
        shapes.append(
            f'<text x="{x(max(result.highest, result.target or 0)) + 8}" y="{y + 4}">{result.ratio:.2f}</text>'
        )
    size = f'width="{width}" height="{bottom + 24}" font-family="sans-serif" font-size="12"'
    return "\n".join([f'<svg xmlns="http://www.w3.org/2000/svg" {size}>', *shapes, "</svg>\n"])
