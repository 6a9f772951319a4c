"""The sweep is whole, and its comparison can fail. No TensorFlow is imported."""

import numpy as np
import pytest

from tests.processes import ROOT
from tests.sweep import names, outcomes, table

pytestmark = [pytest.mark.once, pytest.mark.releases("newest")]


def test_every_name_has_a_case_or_a_reason():
    assert names.missing() == []


def test_a_reason_is_for_a_listed_name_that_has_no_case():
    listed = {name for group in names.groups() for name in group}
    assert sorted(set(names.excused()) - (listed - names.claimed())) == []


@pytest.mark.parametrize("module", table.MODULES)
def test_each_case_was_seen_to_call_its_names_on_tf115(module):
    seen = {title: golden["names"] for title, golden in outcomes.load(module).items()}
    assert seen == {case.title: sorted(set(case.names)) for case in table.cases(module)}


def test_each_difference_has_a_row_among_the_known_differences():
    names.claimed()
    lines = (ROOT / "docs" / "known-differences.md").read_text(encoding="utf-8").splitlines()
    cells = [line.split(" | ")[0] for line in lines if line.startswith("| ")]
    assert sorted({each.row for each in table.DIFFERENCES if not any(each.row in cell for cell in cells)}) == []


def test_the_goldens_stay_small():
    assert sum(path.stat().st_size for path in (table.HERE / "goldens").iterdir()) < 2 * 2**20


def gap(one, other):
    found, wanted = ({"result": outcomes.leaf(each, outcomes.MANY)} for each in (one, other))
    return outcomes.gaps(found, wanted).get("result", 0)


def test_one_value_of_a_large_array_shows():
    floats, levels = table.picture(50, 50, dtype="float32"), table.picture(50, 50)
    at = np.arange(2500).reshape(50, 50) == 1234
    assert gap(floats, floats.copy()) == gap(levels, levels.copy()) == 0
    assert 0 < gap(np.where(at, np.nextafter(floats, 2), floats), floats) < 1e-7
    assert gap(np.where(at, floats + 0.1, floats), floats) > 1e-4
    assert gap(np.where(at, np.float32("nan"), floats), floats) == np.inf
    assert gap(levels ^ at, levels) == np.inf


def test_dtype_shape_and_exception_are_never_last_bits():
    ones = np.ones(4, np.float32)
    assert gap(ones.astype(np.float64), ones) == gap(ones.reshape(2, 2), ones) == gap(b"a", "a") == np.inf
    assert outcomes.gaps(outcomes.raised(TypeError()), outcomes.raised(ValueError())) == {"raises": np.inf}
