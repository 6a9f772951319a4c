"""Runs the cases of a module in this process's mode, and holds them against the goldens."""

import contextlib
import functools
import inspect
from typing import NamedTuple

from tests.models.calls import reach
from tests.sweep import claims, outcomes, running, table
from tests.sweep.table import CALL_WAYS, IDENTICAL, Case, Trial

KINDS = ("identical", "last bits", "different", "failed")
QUICK_WAYS = ("static", "map-dynamic", "eager", "graph")
#: How many calls share a graph.
BATCH = 16


class Result(NamedTuple):
    case: Case
    trial: Trial
    #: The trial's key in the goldens.
    key: str
    way: str
    outcome: dict


def _expectations(case, trial):
    return trial.expectations + case.expectations


def _count(case, trial):
    return outcomes.MANY if any(each.bound for each in _expectations(case, trial)) else outcomes.FEW


def _chosen(case, trials, quick):
    """The trials to run, each with its key. A program goes on only when its last step has run."""
    seen = {}
    for number, trial in enumerate(trials):
        seen[trial.label] = seen.get(trial.label, 0) + 1
        if not quick or trial.is_quick or (number == 0 and case.quick):
            yield trial.label + (f" ({seen[trial.label]})" if seen[trial.label] > 1 else ""), trial


def _runs(case, trial, way, quick):
    ways = [each for each in case.ways if trial.ways is None or each in trial.ways]
    return way in ways and (not quick or way in QUICK_WAYS or trial.ways is not None)


def _program(tf, case, mode, quick, used):
    run = running.Run(tf)
    watch = contextlib.nullcontext((tf, ())) if used is None else claims.watching(tf, case.names)
    with watch as (given, names):
        args = (reach(given, case.names[0]), given, run) if case.each else (given, run)
        is_generator = inspect.isgeneratorfunction(case.function)
        trials = case.function(*args) if is_generator else [table.step("", case.function, *args)]
        results = [
            Result(case, trial, key, mode, run.outcome(trial, _count(case, trial)))
            for key, trial in _chosen(case, trials, quick)
            if _runs(case, trial, mode, quick)
        ]
    if used is not None:
        used.setdefault(case.title, set()).update(names)
    return results


def _caller(tf, case, used):
    def function(*args, **kwargs):
        if used is not None:
            used.setdefault(case.title, set()).update(case.names)
        return reach(tf, case.names[0])(*args, **kwargs)

    return functools.partial(case.through, function, tf) if case.through else function


def _calls(tf, cases, mode, quick, goldens, used):
    trials = [(case, *each) for case in cases for each in _chosen(case, case.function(tf), quick)]
    for way in CALL_WAYS[mode]:
        alone, rest = [], []
        for case, key, trial in trials:
            if _runs(case, trial, way, quick):
                known = goldens.get(case.title, {}).get("trials", {}).get(key, {}).get(way, {})
                # An error while the graph runs would spoil the run for the rest.
                may_fail = known.get("raises", "").endswith("ArgumentError") or trial.error is not None
                (alone if may_fail else rest).append((case, key, trial))
        for batch in [[each] for each in alone] + [rest[at : at + BATCH] for at in range(0, len(rest), BATCH)]:
            jobs = [running.Job(_caller(tf, case, used), trial, _count(case, trial)) for case, _, trial in batch]
            for (case, key, trial), outcome in zip(batch, running.together(tf, jobs, way)):
                yield Result(case, trial, key, way, outcome)


def results(tf, cases, goldens, quick=False, used=None):
    """Runs ``cases``. ``used``, a dict, is given the names that each was seen to call."""
    mode = "eager" if tf.executing_eagerly() else "graph"
    yield from _calls(tf, [case for case in cases if not case.is_program], mode, quick, goldens, used)
    for case in cases:
        if case.is_program and mode in case.ways:
            yield from _program(tf, case, mode, quick, used)


def _judge(expectations, place, size, found, wanted):
    """The kind of one difference, and the reason that is given for it."""
    for each in expectations:
        if each is IDENTICAL:
            break
        if size <= each.bound or (each.kind == "different" and (each.when is None or each.when(place, found, wanted))):
            return each.kind, each.reason
    return "failed", ""


def verdict(result, goldens, release):
    """What was found, as a dict for JSON. Its ``kind`` is that of its worst place, and one of KINDS."""
    expected = [each for each in _expectations(result.case, result.trial) if each.applies(result.way, release)]
    wanted = goldens.get(result.case.title, {}).get("trials", {}).get(result.key, {}).get(result.way)
    judged = [("identical", 0, "", "") if wanted else ("failed", float("inf"), "no golden: run --make", "")]
    for place, size in outcomes.gaps(result.outcome, wanted).items() if wanted else ():
        one, other = result.outcome.get(place), wanted.get(place)
        kind, reason = _judge(expected, place, size, one, other)
        judged.append((kind, size, f"{place}: {str(one)[:260]}; on 1.15 {str(other)[:260]}", reason))
    kind, size, text, _ = max(judged, key=lambda each: (KINDS.index(each[0]), each[1]))
    if size and "raises" in result.outcome:
        text += f" ({str(result.trial.error)[:200]!r})"
    return {
        "kind": kind,
        "title": result.case.title,
        "names": result.case.names,
        "key": result.key,
        "way": result.way,
        "size": size,
        "text": text,
        "expected": [each.reason for each in expected if each.reason],
        "reasons": sorted({each[3] for each in judged if each[3]}),
    }


def report(verdicts):
    """A line for each trial, with all the ways in which it gave the same difference."""
    ways = {}
    for each in verdicts:
        ways.setdefault((each["title"], each["key"], each["size"], each["text"]), []).append(each["way"])
    return "\n".join(
        f"{title}({key}) [{' '.join(found)}] off by {size:.1e}\n    {text}"
        for (title, key, size, text), found in sorted(ways.items())
    )
