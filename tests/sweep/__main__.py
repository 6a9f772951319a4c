"""The sweep's command line. Each mode runs in a process of its own; this one imports no TensorFlow."""

import argparse
import collections
import importlib
import json
import logging
import os
import pathlib
import subprocess
import sys
import tempfile

from tests import matrix, sweep
from tests.sweep import arithmetic, names, outcomes, sweeping, table
from tests.sweep.sweeping import KINDS

HARMLESS = {each.reason for each in (*arithmetic.HARMLESS, arithmetic.WAS_INFINITE)}


def _cases(module, options):
    return [case for case in table.cases(module) if options.only in case.title]


def _on_115(options):
    tf = importlib.import_module("tensorflow")
    if options.mode == "eager":
        tf.enable_eager_execution()
    logging.getLogger("tensorflow").setLevel(logging.CRITICAL)
    found = {"names": names.generate(tf), "goldens": {}, "verdicts": []}
    for module in options.modules:
        old, new, used = outcomes.load(module), found["goldens"].setdefault(module, {}), {}
        for result in sweeping.results(tf, _cases(module, options), old, used=used):
            trials = new.setdefault(result.case.title, {"trials": {}})["trials"]
            trials.setdefault(result.key, {})[result.way] = result.outcome
            if options.check:
                found["verdicts"].append(sweeping.verdict(result, old, matrix.RELEASE))
            if options.verbose and "raises" in result.outcome:
                print(f"{result.case.title}({result.key}) [{result.way}] raises {result.trial.error!r:.200}")
        for title in new:
            new[title]["names"] = sorted(used.get(title, ()))
    return found


def _on_the_drop_in(options):
    tf = importlib.import_module("compat_io.v1")
    logging.getLogger("tensorflow").setLevel(logging.CRITICAL)
    verdicts = []
    for module in options.modules:
        goldens = outcomes.load(module)
        results = sweeping.results(tf, _cases(module, options), goldens, options.quick)
        verdicts += [sweeping.verdict(result, goldens, matrix.RELEASE) for result in results]
    return {"verdicts": verdicts, "false twins": [] if options.only else list(names.false_twins(tf))}


def _each_mode(options):
    for mode in [options.mode] if options.mode else ["graph", "eager"]:
        with tempfile.TemporaryDirectory() as folder:
            path = pathlib.Path(folder, "found.json")
            command = [sys.executable, "-m", "tests.sweep", *sys.argv[1:], "--mode", mode, "--into", str(path)]
            subprocess.run(command, env={**os.environ, "COMPAT_IO_MODE": mode}, check=True)
            yield json.loads(path.read_text())


def _merged(module, found):
    goldens = {}
    for each in found:
        for title, golden in each["goldens"][module].items():
            merged = goldens.setdefault(title, {"names": [], "trials": {}})
            merged["names"] = sorted({*merged["names"], *golden["names"]})
            for key, ways in golden["trials"].items():
                merged["trials"].setdefault(key, {}).update(ways)
    return goldens


def _refusals(case, golden):
    if all("raises" in outcome for ways in golden["trials"].values() for outcome in ways.values()):
        yield f"{case.title}: every trial raises on 1.15; see why with --verbose"
    yield from (
        f"{case.title}: it lists {name}, and never calls it" for name in case.names if name not in golden["names"]
    )


def _keys(goldens):
    return {(title, key, way) for title in goldens for key, ways in goldens[title]["trials"].items() for way in ways}


def _make(options, found):
    problems = []
    for module in options.modules:
        new, old = _merged(module, found), outcomes.load(module)
        for case in _cases(module, options):
            problems += _refusals(case, new.get(case.title, {"names": [], "trials": {}}))
        if options.make:
            outcomes.save(module, {**old, **new} if options.only else new)
        elif not options.only and _keys(old) != _keys(new):
            problems.append(f"{module}: the goldens are of other trials; run --make")
        print(f"{module}: {len(new)} cases, {len(_keys(new))} outcomes")
    if options.make:
        names.FILE.write_text(found[0]["names"])
    elif names.FILE.read_text() != found[0]["names"]:
        problems.append("names.txt is out of date; run --make")
    return problems


def _count(options, verdicts):
    """Prints how many names are of each kind. A name is as bad as its worst outcome, and a twin counts with it."""
    worst, reasons, harmed = {}, {}, set()
    for each in verdicts:
        for name in each["names"]:
            worst[name] = max(worst.get(name, 0), KINDS.index(each["kind"]))
        harmed.update(each["names"] if set(each["reasons"]) - HARMLESS else ())
    for module in options.modules:
        reasons.update(table.excuses(module))
    kinds = collections.defaultdict(list)
    for group in names.groups():
        twins = [worst[name] for name in group if name in worst]
        harmed.update(() if harmed.isdisjoint(group) else set(group) - set(worst))
        for name in group:
            if name in worst or (twins and name not in reasons):
                kinds[KINDS[worst.get(name, max(twins))]].append(name)
            elif not options.only and not set(group).isdisjoint(reasons):
                kinds["excused"].append(name)
    for kind in ("last bits", "different", "excused") if options.verbose else ():
        print(f"{kind}: {' '.join(kinds[kind])}")
    print(
        f"TensorFlow {matrix.dotted(matrix.RELEASE)}, {len(verdicts)} outcomes, {sum(map(len, kinds.values()))} names: "
        f"{len(kinds['identical'])} identical, {len(kinds['last bits'])} within the last bits, "
        f"{len(kinds['different'])} different, {len(kinds['excused'])} excused with a reason, "
        f"{len(kinds['failed'])} failed. Of the different, {len(set(kinds['different']) - harmed)} only take a call "
        "that 1.15 refused, know more of a static shape, or differ where its result was not finite."
    )


def _stale(verdicts):
    """A difference that is expected on the newest release must show there."""
    expected = {reason for each in verdicts for reason in each["expected"]} - HARMLESS
    seen = {reason for each in verdicts for reason in each["reasons"]}
    return [f"expected to differ, and does not: {reason}" for reason in sorted(expected - seen)]


def main():
    parser = argparse.ArgumentParser("python -m tests.sweep", description=sweep.__doc__.partition("\n")[0])
    parser.add_argument("modules", nargs="*", metavar="MODULE", default=table.MODULES)
    for flag in ("--make", "--check", "--missing", "--quick", "--verbose"):
        parser.add_argument(flag, action="store_true")
    parser.add_argument("--only", default="", metavar="TEXT")
    parser.add_argument("--mode", choices=("graph", "eager"))
    parser.add_argument("--into", help=argparse.SUPPRESS)
    options = parser.parse_args()
    making = options.make or options.check
    if options.missing:
        print("\n".join(map(" ".join, names.missing())))
        return 0
    if (matrix.RELEASE != (1, 15)) if making else (matrix.RELEASE < (2, 0)):
        parser.error("--make and --check need TensorFlow 1.15, and the sweep itself needs TensorFlow 2")
    if options.into:
        pathlib.Path(options.into).write_text(json.dumps((_on_115 if making else _on_the_drop_in)(options)))
        return 0
    if making and (options.mode or options.quick):
        parser.error("the goldens are made whole, in both modes")
    found = list(_each_mode(options))
    verdicts = [verdict for each in found for verdict in each["verdicts"]]
    if options.verbose:
        print(sweeping.report(each for each in verdicts if each["kind"] in ("last bits", "different")))
    # On 1.15 itself no difference is expected. Its last bits may follow the processor.
    failed = [each for each in verdicts if each["kind"] == "failed" or (making and each["kind"] == "different")]
    problems = [sweeping.report(failed)] if failed else []
    if making:
        problems += _make(options, found)
    else:
        problems += [f"{name} is not its twin in the drop-in: give it a case" for name in found[0]["false twins"]]
        if matrix.RELEASE == matrix.NEWEST and not (options.quick or options.mode or options.only):
            problems += _stale(verdicts)
    print("\n".join(problems), end="\n" * bool(problems))
    if not making:
        _count(options, verdicts)
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
