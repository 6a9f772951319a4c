"""``resize-convention``: one picture, sampled on two grids.

A recording holds no source picture, so the evidence is geometry. With ``s`` source pixels to an output pixel,
TF2 samples ``d = (1 - 1/s) / 2`` output pixels further on than TF1. Shrinking thus moves the picture by under half
a pixel, and enlarging ``k`` times moves it back by ``(k - 1) / 2``, which must fit the ripple of period ``k`` that
interpolation leaves. ``align_corners`` tilts that shift across the picture. Any other shift is not this cause.
"""

import itertools
from typing import List, NamedTuple, Optional, Tuple

import numpy as np

from compat_io._types import Array
from compat_io.verify.compare.causes.finding import Finding
from compat_io.verify.compare.pictures import as_pictures

#: The shift at the first and last pixel of an axis, in units of d.
_TF1_TO_TF2 = (1.0, 1.0)
_CORNERS_TO_TF2 = (1.0, -1.0)
_CORNERS_TO_TF1 = (0.0, -2.0)


class _Fit(NamedTuple):
    tilt: Tuple[float, float]
    shifts: Array
    #: The share of the squared difference that the shift accounts for.
    explained: float
    convincing: bool


def _smooth(picture: Array) -> Array:
    """Blurs away the finest detail. Shrinking aliases it, so it says nothing about position."""
    for _ in range(2 if min(picture.shape[:2]) >= 24 else 1):
        picture = (picture[:-2] + 2 * picture[1:-1] + picture[2:]) / 4
        picture = (picture[:, :-2] + 2 * picture[:, 1:-1] + picture[:, 2:]) / 4
    return picture


def _moved(picture: Array, offsets: List[Array]) -> Array:
    for offset in offsets:
        last = len(picture) - 1
        position = np.clip(np.arange(last + 1) + offset, 0, last)
        low = np.minimum(position.astype(int), last - 1)
        weight = (position - low)[:, None, None]
        picture = (picture[low] * (1 - weight) + picture[low + 1] * weight).swapaxes(0, 1)
    return picture


def _solve(columns: List[Array], target: Array) -> Tuple[Array, Array]:
    """Least squares: the weights, and the squared error that is left at each pixel."""
    matrix = np.stack([column.ravel() for column in columns])
    weights = np.linalg.lstsq(matrix @ matrix.T, matrix @ target.ravel(), rcond=1e-12)[0]
    return weights, np.square(target - (weights @ matrix).reshape(target.shape)).sum(axis=2)


def _ninths(errors: Array) -> Array:
    return np.array([tile.sum() for band in np.array_split(errors, 3) for tile in np.array_split(band, 3, axis=1)])


def _fit(old: Array, new: Array, tilt: Tuple[float, float]) -> _Fit:
    """Estimates the shift by Lucas-Kanade, with terms that keep brightness or sharpness from passing for one."""
    ramps = [np.linspace(*tilt, size) for size in old.shape[:2]]
    inner = (slice(1, -1), slice(1, -1))
    shifts = np.zeros(2)
    for attempt in range(8):
        one = _moved(old, [ramp * shift / 2 for ramp, shift in zip(ramps, shifts)])
        other = _moved(new, [ramp * -shift / 2 for ramp, shift in zip(ramps, shifts)])
        mean, difference = (one + other) / 2, (other - one)[inner]
        up, down, left, right, centre = mean[:-2, 1:-1], mean[2:, 1:-1], mean[1:-1, :-2], mean[1:-1, 2:], mean[inner]
        slopes = [(down - up) / 2 * ramps[0][1:-1, None, None], (right - left) / 2 * ramps[1][1:-1, None]]
        others = [np.ones_like(centre), centre, up + down - 2 * centre, left + right - 2 * centre]
        if not attempt:
            before = _solve(others, difference)[1]
        weights, after = _solve(slopes + others, difference)
        shifts += weights[:2]
        if np.abs(weights[:2]).max() < 0.02:
            break
    if np.abs(weights[:2]).max() > 0.1 or before.sum() <= 0.12 * np.square((new - old)[inner]).sum():
        return _Fit(tilt, shifts, 0.0, False)
    explained = 1 - after.sum() / before.sum()
    # A resize moves every part of the picture, so every part that differs much must agree.
    parts, remains = _ninths(before), _ninths(after)
    busy = parts > 0.02 * parts.sum()
    everywhere = busy.sum() >= 3 and (remains[busy] < 0.95 * parts[busy]).mean() >= 0.7
    alike = after.sum() < 0.25 * np.square(centre - centre.mean(axis=(0, 1))).sum()
    y, x = np.linspace(-1, 1, len(centre))[:, None, None], np.linspace(-1, 1, centre.shape[1])[:, None]
    turned = _solve([*slopes, *others, (down - up) * x, (right - left) * y], difference)[1].sum() < 0.6 * after.sum()
    beyond_chance = explained > 0.1 + 14 / after.size**0.75
    return _Fit(tilt, shifts, explained, bool(everywhere and alike and beyond_chance and not turned))


def _is_enlarged(picture: Array, axis: int, factor: float) -> bool:
    """Whether the curvature along ``axis`` comes and goes about every ``factor`` pixels."""
    curvature = np.square(np.diff(picture, 2, axis)).sum(axis=(1 - axis, 2))
    total = curvature.sum()
    # Shrinking by a fraction leaves a short ripple too, but in a picture that is rough.
    if factor < 2.4 and total > 1.3 * np.square(np.diff(picture, 1, axis)).sum():
        return False
    frequencies = np.linspace(0.85, 1.18, 20 + 2 * len(curvature)) / factor
    waves = np.exp(2j * np.pi * np.outer(frequencies, np.arange(len(curvature))))
    # Less its local mean, so that one sharp edge is no ripple.
    window = np.ones(min(len(curvature), int(factor) * 2 + 1))
    local = np.convolve(curvature, window / len(window), "same")
    ripple = curvature / np.maximum(local, 0.05 * total / len(curvature) + 1e-300)
    ripple -= ripple.mean()
    # Noise would put about 1 at each frequency, and a pure wave half the length at its own.
    power = np.abs(waves @ ripple).max() ** 2 / (np.square(ripple).sum() + 1e-300)
    return bool(power > max(5.5, 0.07 * len(ripple)))


def _direction(old: Array, new: Array, axis: int, shift: float) -> Optional[bool]:
    """Returns True for a shift from TF1 to TF2, False if it may be the reverse, None if no resize gives it."""
    size = abs(shift)
    if size < 0.025:
        return None
    # Doubling by TF2's rule leaves no ripple.
    if (any if size < 0.6 else all)(_is_enlarged(each, axis, 1 + 2 * size) for each in (old, new)):
        return shift < 0
    return shift > 0 if size < 0.65 else None


def _whole_offset(old: Array, new: Array) -> Optional[Tuple[int, int]]:
    """Returns the whole pixels, down and across, by which ``new`` is ``old`` moved, as by another crop; or None."""
    reach = min(4, min(old.shape[:2]) // 3)
    height, width = old.shape[0] - 2 * reach, old.shape[1] - 2 * reach
    middle = new[reach:, reach:][:height, :width]
    for down, across in itertools.product(range(2 * reach + 1), repeat=2):
        if np.array_equal(old[down:, across:][:height, :width], middle):
            return down - reach, across - reach
    return None


def _judge(old: Array, new: Array) -> Optional[Tuple[_Fit, bool]]:
    # Enlarging by an odd factor moves the picture by whole pixels too.
    offset = _whole_offset(old, new)
    if offset and not all(step and _is_enlarged(old, axis, 1 + 2 * abs(step)) for axis, step in enumerate(offset)):
        return None
    one, other = (each.mean(axis=2, keepdims=True) if each.size > 2e4 else each for each in (old, new))
    one, other = (_smooth((each - old.mean()) / max(old.std(), new.std(), 1e-30)) for each in (one, other))
    if min(one.shape[:2]) < 5:
        return None
    plain, *tilted = (_fit(one, other, tilt) for tilt in (_TF1_TO_TF2, _CORNERS_TO_TF2, _CORNERS_TO_TF1))
    fit = max(tilted, key=lambda each: each.explained)
    if 1 - fit.explained > 0.95 * (1 - plain.explained):
        fit = plain
    if not fit.convincing:
        return None
    directions = [_direction(old, new, axis, float(shift)) for axis, shift in enumerate(fit.shifts)]
    # A tilt the other way is also what cropping a little more or less gives.
    if None in directions or (fit is not plain and not all(directions)):
        return None
    return fit, all(directions)


def explain(old: Array, new: Array) -> Optional[Finding]:
    olds, news = as_pictures(old), as_pictures(new)
    if olds is None or news is None:
        return None
    verdicts = [_judge(one, other) for one, other in zip(olds, news) if not np.array_equal(one, other)]
    found = [verdict for verdict in verdicts if verdict]
    if not found or 2 * len(found) < len(verdicts):
        return None
    tilts = [fit.tilt for fit, _ in found]
    if 2 * tilts.count(_TF1_TO_TF2) < len(tilts):
        return Finding(
            "resize-convention",
            "pixels are shifted by an amount that changes across the picture, as when align_corners is dropped",
            "use compat_io.resize(like='tf1', align_corners=True)",
        )
    size = np.median([np.abs(fit.shifts).mean() for fit, _ in found])
    evidence = f"pixels are shifted by half a pixel in the resize ({size:.1f} px in the result)"
    if 2 * sum(forward for _, forward in found) >= len(found):
        return Finding("resize-convention", evidence, "use compat_io.resize(like='tf1')")
    return Finding("resize-convention", evidence, "use compat_io.resize with the old side's like='tf1' or like='tf2'")
