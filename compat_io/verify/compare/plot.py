"""Both sides' curves of a result, as inline SVG. Only numbers enter it."""

from typing import List

import numpy as np

from compat_io._types import Array
from compat_io.verify.compare.results import Result

_LEFT, _RIGHT, _TOP, _BOTTOM = 80, 700, 24, 184
_STYLES = {
    "old": 'stroke="#c2571a" stroke-width="4"',
    "new": 'stroke="#1c4fa3" stroke-width="1.5" stroke-dasharray="5 3"',
}


def _label(x: float, y: float, text: str, anchor: str = "start") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}" font-size="12" fill="#566070">{text}</text>'


def svg(result: Result) -> str:
    values: Array = np.concatenate([result.old, result.new])
    finite = values[np.isfinite(values)]
    low, high = (finite.min(), finite.max()) if finite.size else (0.0, 0.0)
    last = max(len(result.old), len(result.new)) - 1

    def x(step: float) -> float:
        return _LEFT + (_RIGHT - _LEFT) * step / max(last, 1)

    def y(value: float) -> float:
        return _BOTTOM - (_BOTTOM - _TOP) * ((value - low) / (high - low) if high > low else 0.5)

    parts: List[str] = [
        '<svg viewBox="0 0 720 210" role="img" aria-label="the old and the new values at each step">',
        f'<path d="M{_LEFT} {_TOP}V{_BOTTOM}H{_RIGHT}" fill="none" stroke="#d5dae2"/>',
        _label(_LEFT - 6, _TOP + 4, f"{high:.5g}", "end") + _label(_LEFT - 6, _BOTTOM, f"{low:.5g}", "end"),
        _label(_LEFT, _BOTTOM + 18, "step 0") + _label(_RIGHT, _BOTTOM + 18, str(last), "end"),
    ]
    for place, (side, curve) in enumerate((("old", result.old), ("new", result.new))):
        points = [f"{x(step):.1f},{y(value):.1f}" for step, value in enumerate(curve) if np.isfinite(value)]
        line = " ".join(points[:1] + points)  # twice, so that a lone value is a dot
        parts.append(f'<polyline points="{line}" fill="none" stroke-linecap="round" {_STYLES[side]}/>')
        parts.append(f'<path d="M{560 + 75 * place} 10h28" {_STYLES[side]}/>' + _label(594 + 75 * place, 14, side))
    return "".join([*parts, "</svg>"])
