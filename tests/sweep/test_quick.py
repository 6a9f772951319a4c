"""The quick part of the sweep: the drop-in gives what real 1.15 gave."""

import pytest

from tests import matrix
from tests.sweep import names, outcomes, sweeping, table
from tests.v1.conftest import tf as tf

pytestmark = pytest.mark.since("2.0")


@pytest.mark.parametrize("module", table.MODULES)
@pytest.mark.slow
def test_the_drop_in_gives_tf115s_outcomes(tf, module):
    goldens = outcomes.load(module)
    results = sweeping.results(tf, table.cases(module), goldens, quick=True)
    verdicts = [sweeping.verdict(result, goldens, matrix.RELEASE) for result in results]
    failed = [each for each in verdicts if each["kind"] == "failed"]
    assert not failed, sweeping.report(failed)


@pytest.mark.once
def test_a_spelling_without_a_case_is_the_same_object_as_one_with(tf):
    assert list(names.false_twins(tf)) == []
