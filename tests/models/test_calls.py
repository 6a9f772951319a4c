"""Each family of model names that the table calls working is called, and gives what real 1.15 gave."""

import re

import numpy as np
import pytest

from compat_io import legacy_names
from compat_io.launch.redirect import Redirect
from compat_io.legacy_names import models, moved
from tests.matrix import RELEASE
from tests.models import calls

pytestmark = [pytest.mark.once, pytest.mark.releases("1.15", "2.8", "2.15", "newest"), pytest.mark.slow]
LONG_ON_TF115 = [pytest.mark.long] if RELEASE == (1, 15) else []


def cases(file):
    with Redirect([calls.CASES]):
        return calls.cases(file)[1]


def difference(found, wanted):
    """Floats get a tolerance, because the kernels add in another order on each release: see the known differences."""
    if len(found) != len(wanted):
        return f"{len(found)} values, not {len(wanted)}"
    for number, (one, other) in enumerate(zip(found, wanted)):
        same = (one.dtype, one.shape) == (other.dtype, other.shape) and (
            np.allclose(one, other, 1e-4, 1e-5, equal_nan=True) if one.dtype.kind == "f" else np.array_equal(one, other)
        )
        if not same:
            return f"value {number} is {one!r}, not {other!r}"
    return None


# On 1.15 the drop-in hands out the very code that made the expected values.
@pytest.mark.parametrize("file", [pytest.param(file, marks=LONG_ON_TF115) for file in calls.FILES])
def test_each_call_gives_tf115s_variables_and_values(tf, file):
    if file == "keras_alone" and RELEASE < (2, 0):
        pytest.skip("on TensorFlow 1, standalone Keras is whichever the user has installed")
    golden = {}
    with np.load(str(calls.CASES / (file + ".npz"))) as saved:
        for key in saved:
            golden.setdefault(key.partition("/")[0], []).append(saved[key])
    assert sorted(golden) == sorted(cases(file))
    failures = []
    for name, case in cases(file).items():
        try:
            failure = difference(calls.run(tf, name, case), golden[name])
        except Exception as error:
            failure = repr(error)
        if failure:
            failures.append(f"{name}: {failure[:600]}")
    assert not failures, "\n".join(failures)


@pytest.mark.since("2.0")
def test_every_working_model_name_or_family_has_a_case(tf):
    def working(table):
        return [name for row in table.ROWS if row.status != "not-covered" for name in legacy_names.expand(row.names)]

    called = {name for file in calls.FILES for name in cases(file)}
    called |= {name.rsplit(".", cut)[0] + ".*" for name in called for cut in (1, 2, 3)}
    # The private modules are those behind the public ones, nest is TensorFlow's own, and test_keras.py calls v2.
    exempt = re.compile(r"python\.|compat\.v2\.keras|contrib\.framework\.nest")
    families = [name for name in working(models) if name.endswith("*") and not exempt.match(name)]
    assert [name for name in (*families, *working(moved)) if name not in called] == []
