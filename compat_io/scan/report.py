"""A survey as text, as JSON and as a patch."""

import difflib
import io
import itertools
import json
import os
import shlex
from typing import Dict, Iterable, Iterator, List, Sequence, Tuple, Union

from compat_io import _packages, store
from compat_io.legacy_names import DRIFTS, GRAPH_ONLY, NOT_COVERED, WORKS
from compat_io.scan.removals import NEEDS_RUN
from compat_io.scan.rules import hub_module, standalone_keras
from compat_io.scan.source.code import PYTHON_2
from compat_io.scan.survey import ON_TOP, Change, Problem, Survey, Use

_DIFFERS, _GUARDED, _TPU_ONLY, _NOT_REACHED = "differs", "guarded", "tpu_only", "not_reached"
#: In the order of the report: the worst first.
_HEADINGS = {
    NOT_COVERED: "Not covered",
    _DIFFERS: "Differs even through the drop-in",
    NEEDS_RUN: "Needs compat-io run, or an edit",
    GRAPH_ONLY: "Needs graph mode or from_legacy",
    DRIFTS: "Would drift silently in a plain port",
    _GUARDED: "Missing, but the code has a way round",
    _TPU_ONLY: "Not covered, but only a run on a TPU needs it",
    _NOT_REACHED: "Not covered, but the script never reaches it",
    WORKS: "Works as it is, through compat_io.v1",
}
#: The kinds with the least to say: one line a name.
_BRIEF = (_GUARDED, _TPU_ONLY, _NOT_REACHED, WORKS)
#: The most imported files that the next step names one by one.
_MAX_NAMED = 8


def printable(text: str) -> str:
    """Escapes what is not printable. A file's name may hold anything, line ends and terminal escapes included."""
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}" + ("" if number == 1 else "s")


def where(item: Union[Use, Problem]) -> str:
    cell = "" if item.cell is None else f":cell {item.cell}"
    return printable(item.file) + cell + ("" if item.line is None else f":{item.line}")


def is_blocked(survey: Survey) -> bool:
    return bool(survey.problems or survey.counts()[NOT_COVERED])


def next_step(survey: Survey, paths: Sequence[str], fixed: Sequence[str]) -> str:
    step = _step(survey, paths, fixed)
    if any(use.differs for use in survey.uses):
        step += " `compat-io verify` says what the uses that differ even through the drop-in do to your program."
    libraries = {use.name.partition(".")[0] for use in survey.needs_run}
    if libraries & set(standalone_keras.PACKAGES):
        step += " Standalone Keras needs `compat-io run`, even after `--fix`."
    if hub_module.PACKAGE in libraries:
        step += f" TensorFlow Hub needs `compat-io run --package {hub_module.PACKAGE}`, even after `--fix`."
    if libraries.difference(ON_TOP):
        step += (
            " Start the program with `compat-io run`, even after `--fix`, until you have edited the removed names of "
            "Python and its libraries."
        )
    if survey.needs_setup and not store.import_path() and not _packages.has_tensorflow_1():
        return f"fetch the Python files of TensorFlow 1.15 and Keras, with `{store.COMMAND}`. Then {step}"
    return step


def _step(survey: Survey, paths: Sequence[str], fixed: Sequence[str]) -> str:
    found = survey.counts()
    if any(problem.reason.endswith(PYTHON_2) and problem.cell is None for problem in survey.problems):
        return (
            "convert the Python 2 files with `python -m pip install fissix` and `python -m fissix -w FILE`, "
            "change `/` to `//` where it divides integers, then scan again."
        )
    if survey.problems:
        return "fix what was not scanned, then scan again."
    if any(use.missing for use in survey.uses):
        return "replace what is not covered, then scan again. A missing name stops the program where it is reached."
    if any(use.status == NOT_COVERED and not use.name.startswith("tf.") for use in survey.uses):
        return "do what the report says for each use that is not covered, then scan again."
    if found[NOT_COVERED]:
        return (
            "replace what is not covered. It fails only when it is used, so where it is all model code, "
            "the pipeline can already feed a new model through `compat_io.from_legacy(input_fn)`."
        )
    verify = "`compat-io verify --old-python TF1_PYTHON -- SCRIPT ARGS`"
    run = f"run it unedited with `compat-io run SCRIPT ARGS`, and check the numbers with {verify}."
    if any(use.name.partition(".")[0] in ON_TOP for use in survey.needs_run):
        return run
    if len(fixed) < len(survey.changes) or survey.fixable_imports:
        whose = "its imports and those of the files that it imports" if survey.fixable_imports else "its imports"
        return f"{run} To start it with `python` again, rewrite {whose}: `{_fix_command(survey, paths)}`."
    if not any(found.values()) and not any(_remarks(survey).values()) and not survey.changes:
        return "none; this code does not use TensorFlow."
    if found[GRAPH_ONLY]:
        return f"check the numbers with {verify}. To feed an eager model, use `compat_io.from_legacy(input_fn)`."
    return f"check the numbers with {verify}."


def _fix_command(survey: Survey, paths: Sequence[str]) -> str:
    named = [*paths, *survey.fixable_imports]
    if len(survey.fixable_imports) > _MAX_NAMED:
        named = [os.path.relpath(os.path.commonpath([os.path.abspath(path) for path in named]))]
    words = (shlex.quote(os.path.join(".", path) if path.startswith("-") else path) for path in named)
    return printable("compat-io scan --fix " + " ".join(words))


def _remarks(survey: Survey) -> Dict[str, List[Use]]:
    """The uses that do not work, and still block nothing."""
    return {_GUARDED: survey.guarded, _TPU_ONLY: survey.tpu_only, _NOT_REACHED: survey.not_reached}


def _section(kind: str, uses: List[Use]) -> Iterator[str]:
    if not uses:
        return
    yield f"{_HEADINGS[kind]} ({len(uses)})"
    groups: Dict[Tuple[str, ...], List[Use]] = {}
    for use in uses:
        groups.setdefault((use.name,) if kind in _BRIEF else _notes(use), []).append(use)
    if kind in _BRIEF:
        for (name,), group in sorted(groups.items()):
            yield f"  {printable(name)}  " + " ".join(dict.fromkeys(map(where, group)))
    else:
        for notes, group in groups.items():
            yield from (f"  {where(use)}  {printable(use.name)}" for use in group)
            yield from ("      " + printable(note) for note in notes)
    yield ""


def _notes(use: Use) -> Tuple[str, ...]:
    notes = (("differs even through the drop-in", use.differs), ("why", use.why), ("use", use.use))
    return tuple(f"{label}: {note}" for label, note in notes if note)


def text(survey: Survey, paths: Sequence[str], fixed: Sequence[str]) -> Iterator[str]:
    if survey.problems:
        yield f"Not scanned ({len(survey.problems)})"
        yield from (f"  {where(problem)}  {printable(problem.reason)}" for problem in survey.problems)
        yield ""
    kinds: Dict[str, List[Use]] = {kind: [] for kind in _HEADINGS}
    kinds.update({NEEDS_RUN: survey.needs_run, **_remarks(survey)})
    for use in survey.uses:
        kinds[_DIFFERS if use.differs and use.status != NOT_COVERED else use.status].append(use)
    for kind, uses in kinds.items():
        yield from _section(kind, uses)
    found = survey.counts()
    if found[WORKS] and not survey.list_working:
        yield f"{_HEADINGS[WORKS]} ({found[WORKS]}): --all lists them"
        yield ""
    if fixed:
        yield f"Imports rewritten to compat_io.v1 ({len(fixed)})"
        yield from ("  " + printable(path) for path in fixed)
        yield ""
    yield (
        f"{_count(len(survey.files), 'file')}, {_count(sum(found.values()), 'use')} of TensorFlow: "
        f"{found[WORKS]} work, {found[GRAPH_ONLY]} need graph mode or from_legacy, {found[DRIFTS]} would drift, "
        f"{found[NOT_COVERED]} not covered."
        + (f" Of these, {len(kinds[_DIFFERS])} would differ even through the drop-in." if kinds[_DIFFERS] else "")
        + (f" {len(survey.problems)} not scanned." if survey.problems else "")
    )
    yield "Next step: " + next_step(survey, paths, fixed)


def _fields(use: Use, *without: str) -> Dict[str, object]:
    """Returns a use as a dict for JSON, leaving out ``without``, and ``differs`` and ``missing`` if they are empty."""
    left_out = {*without, *(key for key in ("differs", "missing") if not getattr(use, key))}
    return {key: value for key, value in use._asdict().items() if key not in left_out}


def _json_list(key: str, items: Iterable[object]) -> Iterator[str]:
    """Yields the JSON text of a list item by item, because a large code base has hundreds of thousands."""
    previous = None
    for item in items:
        yield f'  "{key}": [' if previous is None else previous + ","
        previous = "    " + json.dumps(item, indent=2).replace("\n", "\n    ")
    yield f'  "{key}": [],' if previous is None else previous + "\n  ],"


def as_json(survey: Survey, paths: Sequence[str], fixed: Sequence[str]) -> Iterator[str]:
    yield "{"
    yield f'  "files": {len(survey.files)},'
    yield f'  "summary": {json.dumps(survey.counts())},'
    yield from _json_list("uses", map(_fields, survey.uses))
    yield from _json_list("needs_run", (_fields(use, "status") for use in survey.needs_run))
    for kind, uses in _remarks(survey).items():
        yield from _json_list(kind, (_fields(use, "status") for use in uses))
    yield from _json_list("not_scanned", (problem._asdict() for problem in survey.problems))
    yield from _json_list("fixable", itertools.filterfalse(set(fixed).__contains__, survey.changes))
    yield from _json_list("fixable_imports", survey.fixable_imports)
    yield from _json_list("fixed", fixed)
    yield f'  "next_step": {json.dumps(next_step(survey, paths, fixed))}'
    yield "}"


def patch(path: str, change: Change) -> Iterator[bytes]:
    """A unified diff of the file's own bytes, for ``patch -p0 --binary``."""
    name = os.fsencode(printable(path)) + (b"\t" if " " in path else b"")  # the tab tells patch where the name ends
    before, after = (list(io.BytesIO(contents)) for contents in change)
    for line in difflib.diff_bytes(difflib.unified_diff, before, after, name, name):
        yield line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n"
