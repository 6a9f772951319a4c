"""The recorder pins every seed, so the seeds that a script would get by itself are compared apart."""

import os
import re
import subprocess
import sys

import pytest

from tests.scripts.helpers import OLD_PYTHON, PROGRAMS, needs_tf115, place, report
from tests.verify.helpers import command

SEEDED = PROGRAMS / "seeded.py"
pytestmark = [pytest.mark.once, pytest.mark.slow, pytest.mark.releases("newest"), needs_tf115]


def held_out(*words):
    # Importing TensorFlow 2 sets this variable, and 1.15 obeys it.
    environment = {name: value for name, value in os.environ.items() if name != "TF2_BEHAVIOR"}
    printed = subprocess.check_output(list(map(str, words)), env=environment, encoding="utf-8")
    return re.search(r"held out .*", printed).group()


def test_the_same_split_matches_and_other_weights_and_orders_are_a_line():
    status, out, _ = command("verify", "--old-python", OLD_PYTHON, "--", SEEDED, "dataset", "same")
    (line,) = [each for each in out.splitlines() if "own seeds" in each]
    assert status == 0 and "the same draws for 1 of 3 seeded ops" in line, out
    assert re.search(rf"other initial weights \(1 op, first at \S*{place(SEEDED, 'weight')}\)", line)
    assert re.search(rf"another order within an epoch \(1 op, first at \S*{place(SEEDED, 'order')}\)", line)


@pytest.mark.parametrize("way, line", [("dataset", "shuffle"), ("indices", "indices")])
def test_another_split_is_a_difference_and_the_seed_that_is_named_ends_it(way, line):
    words = [SEEDED, way, "more"]
    status, result = report("verify", "--old-python", OLD_PYTHON, "--", *words)
    assert (status, result["causes"]) == (1, ["split"])
    seed, where = re.match(r"pass seed=(\d+) at (\S+),", result["findings"][0]["fix"]).groups()
    assert where.endswith(place(SEEDED, line))
    assert held_out(sys.executable, "-m", "compat_io", "run", *words, seed) == held_out(OLD_PYTHON, *words)
