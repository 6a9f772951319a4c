"""The words for what was found in the runs of two scripts."""

import math
from typing import Any, Dict, Iterator, List, Optional

from compat_io.verify.compare.causes.finding import Finding
from compat_io.verify.compare.results import GRADIENT_FACTOR, rounded_up
from compat_io.verify.compare.runs import Parting, Runs
from compat_io.verify.compare.updates import Variable
from compat_io.verify.recording import Recording, counted

#: How many results, and how many variables, a report lists.
_SHOWN = 8
_FIXES = {
    "results": ("the model was given the same and computed otherwise", "look at the model and the steps before it"),
    "updates": ("that step's results agree, and its updates do not", "look at the optimiser and its rate"),
    "variables": ("variables got other values", "look at initialisers, restored checkpoints and assignments"),
}
_LIMITS = {"disk": "--disk", "time": "--timeout"}


def _differing(runs: Runs) -> List[Variable]:
    """The weights come first, and among them those that differ earliest and most."""
    found = [each for each in runs.variables.values() if each.run is not None]
    return sorted(found, key=lambda each: (each.run, not each.about["trainable"], -each.strain))


def has_judged(runs: Runs, has_inputs: bool) -> bool:
    """Whether anything was shown. A script whose results are all NaN would match whatever it did."""
    results = runs.results.values()
    if any(each.void for each in results):
        return any(each.judged for each in results if each.largest or each.about["role"] != "choice")
    return has_inputs or any(each.judged for each in results) or bool(runs.variables)


def finding(runs: Runs, first: Parting, place: Optional[str]) -> Finding:
    if first.what == "runs":
        return Finding("source", "the old code {}, where the new {}".format(*first.keys), "check the script's loops")
    evidence, fix = _FIXES[first.what]
    names = [each.name for each in _differing(runs) if each.run == first.run]
    if first.what == "updates":
        fix += f", at {runs.variables[names[0]].about['where']}"
    if names:
        evidence += f" ({', '.join(names[:3])}{f' and {len(names) - 3} more' if len(names) > 3 else ''})"
    return Finding(first.what, evidence, f"the tensors first part at {place}" if place else fix)


def difference(first: Optional[Parting], place: Optional[str]) -> str:
    if not first or first.what == "runs":
        return "the scripts do not make the same runs"
    when = f"in training step {first.trained}" if first.trains else f"in run {first.run}, which does not train"
    when = f"after {counted(first.trained, 'training step')}" if first.trains is None else when
    return f"the {first.what} differ {when}" + (f", first at {place}" if place else "")


def agreement(runs: Runs, old: Recording, new: Recording) -> str:
    judged = [each for each in runs.results.values() if each.judged]
    updated = sum(each.updates > each.noisy for each in runs.variables.values())
    claims = []
    if judged:
        gap = max(each.largest for each in judged)
        verb = "agrees" if len(judged) == 1 else "agree"
        claims.append(f"{counted(len(judged), 'result')} {verb} {'within ' + rounded_up(gap) if gap else 'exactly'}")
    if updated:
        claims.append(f"the updates of {counted(updated, 'variable')} agree")
    others = counted(runs.count - runs.trained, "other run" if runs.trained else "run")
    span = [counted(runs.trained, "training step")] if runs.trained else []
    span += [others] if runs.count > runs.trained else []
    text = f"Over {' and '.join(span) or 'its first runs'}, {' and '.join(claims)}." if claims else "It has no result."
    limit = next((_LIMITS[side.header["stopped"]] for side in (old, new) if side.header["stopped"] in _LIMITS), None)
    if limit and runs.trained:
        return f"{text} Only {runs.trained} of {old.header['limit']} training steps could be judged within {limit}."
    if limit:
        return f"{text} No training was judged: the script had not trained when {limit} stopped it."
    return text if runs.trained else f"{text} The script did not train."


def not_judged(runs: Runs) -> Iterator[str]:
    yield from runs.remarks
    if runs.gradient_gap > GRADIENT_FACTOR * runs.rtol and not runs.first:
        yield f"the gradients, to better than {rounded_up(runs.gradient_gap)}, as this model amplifies rounding so far"
    noisy = [each.name for each in runs.variables.values() if each.run is None and 0 < each.updates == each.noisy]
    if noisy and not runs.first:
        yield f"the updates of {counted(len(noisy), 'variable')} whose gradient is only rounding, such as {noisy[0]}"
    for each in runs.results.values():
        if each.tied:
            yield f"{each}, in {counted(each.tied, 'run')} in which a near tie fell otherwise"
        if each.void:
            yield f"{each}, in {counted(each.void, 'run')} in which it holds no number"


def details(runs: Runs) -> Iterator[str]:
    results = sorted(runs.results.values(), key=lambda each: (not each.difference, -each.largest))
    variables = _differing(runs)
    yield from (f"{each}: {each.figures()}" for each in results[:_SHOWN])
    if len(results) > _SHOWN:
        yield f"and {counted(len(results) - _SHOWN, 'more result')}"
    yield from (f"the variable {each.name} ({each.about['where']}): {each.difference}" for each in variables[:_SHOWN])
    if len(variables) > _SHOWN:
        yield f"and {counted(len(variables) - _SHOWN, 'more variable')}"


def figures(runs: Runs) -> Dict[str, Any]:
    def finite(number: float) -> Optional[float]:
        return number if math.isfinite(number) else None

    variables = [
        {"variable": each.name, "where": each.about["where"], "match": each.run is None, "strain": finite(each.strain)}
        for each in runs.variables.values()
    ]
    return {
        "rtol": runs.rtol,
        "updates_judged": runs.trained,
        "runs_judged": runs.count,
        "gradient_difference": finite(runs.gradient_gap),
        "results": [each.as_json() for each in runs.results.values()],
        "variables": variables,
    }
