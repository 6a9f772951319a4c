"""The list of real names is current. ``tools/list_names.py --check`` compares all of it; this, the main part."""

import runpy

import pytest

from compat_io.legacy_names import inventory
from tests.processes import ROOT

pytestmark = [pytest.mark.once, pytest.mark.releases("newest")]
PRIVATE = ["python.framework.ops", "python.ops", "python.ops.rnn_cell_impl", "python.training", "python.util.nest"]


@pytest.fixture
def disagreements():
    return runpy.run_path(str(ROOT / "tools" / "list_names.py"))["disagreements"]


@pytest.mark.slow
def test_the_list_agrees_with_the_drop_in(disagreements):
    import tensorflow

    listed = inventory.load()
    public = [path for path in listed.has if "." not in path and path not in ("python", "core", "compiler", "tools")]
    contrib = ["contrib.data", "contrib.slim", "contrib.layers", "contrib.framework", "contrib.rnn", "contrib.learn"]
    assert tensorflow.__version__.startswith(listed.newest + ".")
    assert list(disagreements([*public, *contrib, *PRIVATE, "data.experimental", "data.Dataset"])) == []


def test_a_list_that_is_out_of_date_is_noticed(disagreements, monkeypatch, request):
    has = inventory.load().has
    monkeypatch.setitem(has, "nn", has["nn"].replace(" relu6 ", " relu7 "))
    inventory._names.cache_clear()
    request.addfinalizer(inventory._names.cache_clear)
    assert list(disagreements(["nn"])) == ["tf.nn.relu6: the drop-in has it", "tf.nn.relu7: the drop-in lacks it"]
