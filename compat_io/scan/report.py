"""A survey as text, as JSON and as a patch."""

import collections
import difflib
import io
import json
import os
import shlex
from typing import Dict, Iterator, List, Sequence, Tuple, Union

from compat_io import _packages, legacy_names
from compat_io.legacy_names import DRIFTS, GRAPH_ONLY, NOT_COVERED, STATUSES, WORKS
from compat_io.scan.removals import NEEDS_RUN
from compat_io.scan.survey import Problem, Survey, Use

_HEADINGS = {
    WORKS: "Works as it is, through compat_io.v1",
    GRAPH_ONLY: "Needs graph mode or from_legacy",
    DRIFTS: "Would drift silently in a plain port",
    NOT_COVERED: "Not covered",
    NEEDS_RUN: "Needs compat-io run, or an edit",
}


def printable(text: str) -> str:
    """A file's name may hold anything, line ends and terminal escapes included."""
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}" + "s" * (number != 1)


def where(item: Union[Use, Problem]) -> str:
    cell = "" if item.cell is None else f":cell {item.cell}"
    return printable(item.file) + cell + ("" if item.line is None else f":{item.line}")


def counts(survey: Survey) -> Dict[str, int]:
    found = collections.Counter(use.status for use in survey.uses)
    return {status: found[status] for status in STATUSES}


def is_blocked(survey: Survey) -> bool:
    return bool(survey.problems or counts(survey)[NOT_COVERED])


def next_step(survey: Survey, paths: Sequence[str], fixed: Sequence[str]) -> str:
    names = {use.name for use in survey.uses if use.status != NOT_COVERED}
    install = _packages.install_command(filter(None, map(legacy_names.needs, names)))
    step = _step(survey, paths, fixed)
    if survey.needs_run:
        step += (
            " Start the program with `compat-io run`, even after `--fix`, until you have edited the removed names of "
            "Python, NumPy and SciPy."
        )
    return f"install the packages that this code uses, with `{install}`. Then {step}" if install else step


def _step(survey: Survey, paths: Sequence[str], fixed: Sequence[str]) -> str:
    found = counts(survey)
    if survey.problems:
        return "mend what was not scanned (Python 2 code must be converted to Python 3), then scan again."
    if found[NOT_COVERED]:
        return (
            "replace what is not covered. It fails only when it is used, so where it is all model code, "
            "the pipeline can already feed a new model through `compat_io.from_legacy(input_fn)`."
        )
    if not survey.uses and not survey.changes:
        return "none; this code does not use TensorFlow."
    verify = "`compat-io verify --old-python TF1_PYTHON -- SCRIPT ARGS`"
    if len(fixed) < len(survey.changes):
        named = " ".join(shlex.quote(os.path.join(".", path) if path.startswith("-") else path) for path in paths)
        return (
            f"run it unedited with `compat-io run SCRIPT ARGS`, and check the numbers with {verify}. "
            f"To start it with `python` again, rewrite its imports: `compat-io scan --fix {printable(named)}`."
        )
    if found[GRAPH_ONLY]:
        return f"check the numbers with {verify}. To feed an eager model, use `compat_io.from_legacy(input_fn)`."
    return f"check the numbers with {verify}."


def _section(status: str, uses: List[Use]) -> Iterator[str]:
    yield f"{_HEADINGS[status]} ({len(uses)})"
    groups: Dict[Tuple[str, ...], List[Use]] = {}
    for use in uses:
        groups.setdefault((use.name,) if status == WORKS else (use.why, use.use), []).append(use)
    if status == WORKS:  # Most uses, and the least to say: one line a name.
        for (name,), group in sorted(groups.items()):
            yield f"  {printable(name)}  " + " ".join(dict.fromkeys(map(where, group)))
    else:
        for (why, instead), group in groups.items():
            yield from (f"  {where(use)}  {printable(use.name)}" for use in group)
            yield from (f"      {label}: {note}" for label, note in (("why", why), ("use", instead)) if note)
    yield ""


def text(survey: Survey, paths: Sequence[str], fixed: Sequence[str]) -> Iterator[str]:
    found = counts(survey)
    for status in filter(found.__getitem__, STATUSES):
        yield from _section(status, [use for use in survey.uses if use.status == status])
    if survey.needs_run:
        yield from _section(NEEDS_RUN, survey.needs_run)
    if survey.problems:
        yield f"Not scanned ({len(survey.problems)})"
        yield from (f"  {where(problem)}  {printable(problem.reason)}" for problem in survey.problems)
        yield ""
    if fixed:
        yield f"Imports rewritten to compat_io.v1 ({len(fixed)})"
        yield from ("  " + printable(path) for path in fixed)
        yield ""
    yield (
        f"{_count(len(survey.files), 'file')}, {_count(len(survey.uses), 'use')} of TensorFlow: {found[WORKS]} work, "
        f"{found[GRAPH_ONLY]} need graph mode or from_legacy, {found[DRIFTS]} would drift, "
        f"{found[NOT_COVERED]} not covered." + (f" {len(survey.problems)} not scanned." if survey.problems else "")
    )
    yield "Next step: " + next_step(survey, paths, fixed)


def as_json(survey: Survey, paths: Sequence[str], fixed: Sequence[str]) -> str:
    document = {
        "files": len(survey.files),
        "summary": counts(survey),
        "uses": [use._asdict() for use in survey.uses],
        "needs_run": [
            {key: value for key, value in use._asdict().items() if key not in ("status", "differs")}
            for use in survey.needs_run
        ],
        "not_scanned": [problem._asdict() for problem in survey.problems],
        "fixable": [path for path in survey.changes if path not in fixed],
        "fixed": list(fixed),
        "next_step": next_step(survey, paths, fixed),
    }
    return json.dumps(document, indent=2)


def patch(survey: Survey) -> Iterator[bytes]:
    """A unified diff of the files' own bytes, for ``patch -p0 --binary``."""
    for path, change in survey.changes.items():
        name = os.fsencode(printable(path)) + b"\t" * (" " in path)  # the tab tells patch where the name ends
        before, after = (list(io.BytesIO(contents)) for contents in change)
        for line in difflib.diff_bytes(difflib.unified_diff, before, after, name, name):
            yield line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n"
