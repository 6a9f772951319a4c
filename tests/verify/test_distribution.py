"""``compare --distribution`` on recordings made with NumPy. benchmarks/ports.py measures the rates over many seeds."""

import collections
import itertools
import json
import tracemalloc
import xml.dom.minidom

import numpy as np
import pytest
from PIL import Image

from benchmarks import ports
from compat_io.verify.compare.distribution import chance, sample
from compat_io.verify.compare.distribution.comparison import DistributionComparison
from compat_io.verify.fields import flatten
from compat_io.verify.recording import Recording, writing
from tests.verify.helpers import SparseTensorValue, _refuse, command, save, scene

pytestmark = pytest.mark.no_tensorflow


def judged(old, new):
    """What ``--json`` says of two files."""
    status, out, err = command("compare", old, new, "--distribution", "--json")
    assert out, err
    result = json.loads(out, parse_constant=_refuse)
    assert status == ["consistent", "different", "undecided"].index(result["verdict"])
    assert result["consistent"] == (status == 0)
    return result


def drawn(make, seed, steps=16):
    draw = np.random.RandomState(seed)
    return [make(draw) for _ in range(steps)]


def files(folder, old, new=None, steps=16):
    """``old`` and ``new`` each make a step from a RandomState."""
    return [
        save(folder / name, drawn(make, seed, steps), ended=False)
        for seed, (name, make) in enumerate([("old.npz", old), ("new.npz", new or old)])
    ]


def labelled(draw, size=32):
    return draw.rand(size, 3).astype(np.float32), draw.randint(4, size=size)


@pytest.fixture(scope="module")
def data():
    return ports.cut([Image.fromarray(scene(seed, 60, 60)) for seed in range(5)], 1000)


@pytest.mark.parametrize(
    ("case", "said"),
    [
        ("pictures: two seeds", "Consistent: 384 old and 384 new examples"),
        ("pictures: brightness 0.2 doubled", "the spread of an example's mean"),
        ("pictures: brightness 255 times too strong", "standard deviation"),
        ("pictures: no flip", "lopsided"),
        ("pictures: 0 to 255 for 0 to 1", "the range is 0 to 1 in old and 0 to 255 in new"),
        ("pictures: one class of 10 dropped", "the number of examples in class 9"),
        ("pictures: BGR for RGB", "channel 0"),
        ("pictures: labels shuffled apart", "more like its own class"),
        ("pictures: no longer shuffled", "in the class of the one before"),
        ("text: two seeds", "Consistent: 384 old and 384 new examples are spread alike in 5 fields."),
        ("text: not lowered", "share of capitals"),
        ("text: padded in front", "share of 0 in the first place"),
    ],
)
@pytest.mark.slow
def test_a_planted_fault_is_named_and_another_seed_is_none(data, tmp_path, case, said):
    comparison = ports.trial(data, case, 0, 12, 32, tmp_path)
    assert comparison.as_json()["verdict"] == ("consistent" if "two seeds" in case else "different")
    assert said in "\n".join([str(comparison), *map(str, comparison.found)])


@pytest.mark.parametrize("order", ["one brightness for each batch", "files of 400 of one class, buffer of 100"])
def test_examples_that_come_in_groups_need_more_steps(tmp_path, data, order):
    if "files" in order:
        data = tuple(np.repeat(part, 4, axis=0) for part in data)
    comparison = ports.trial(data, f"order: {order}: two seeds", 0, 12, 32, tmp_path)
    assert comparison.outcome == "undecided"
    assert "neighbouring examples are so alike" in str(comparison)


def _sparse(draw, rate=0.3, shift=0):
    indices = np.argwhere(draw.rand(32, 20) < rate)
    return SparseTensorValue(indices + np.array([0, shift]), draw.rand(len(indices)), [32, 40])


def _ragged(draw, mean=4):
    splits = np.r_[0, np.cumsum(draw.poisson(mean, 32))]
    return ports.Ragged(draw.choice([b"a", b"bc", b"\xff"], splits[-1]), [splits])


def _frames(draw, mean=10):
    lengths = draw.geometric(1 / mean, 32)
    return draw.rand(32, lengths.max(), 6) * (np.arange(lengths.max()) < lengths[:, None])[..., None]


def _with_nan(draw):
    return np.where(draw.rand(32, 3) < 0.1, np.nan, draw.rand(32, 3))


def _masked(draw, together=True):
    picture = draw.rand(32, 1, 1, 1) * np.linspace(0, 1, 6)[:, None] + draw.rand(32, 6, 6, 1) / 4
    mask = (picture > 0.4).astype(np.uint8)
    flips = [draw.rand(32, 1, 1, 1) < 0.5 for _ in range(2)]
    return np.where(flips[0], picture[:, :, ::-1], picture), np.where(flips[not together], mask[:, :, ::-1], mask)


#: The old side, a faulty port, and the cause that it is given.
KINDS = {
    "dtype": (lambda d: d.rand(32, 3), lambda d: d.rand(32, 3).astype(np.float32), "dtype"),
    "width": (lambda d: d.rand(32, 3), lambda d: d.rand(32, 4), "shape"),
    "batch size": (labelled, lambda d: labelled(d, 64), "shape"),
    "axes": (lambda d: d.rand(32, 1), lambda d: d.rand(32), "shape"),
    "columns": (lambda d: d.rand(32, 2) * [1, 2], lambda d: d.rand(32, 2) * [2, 1], "spread"),
    "one-hot": (lambda d: np.eye(5)[d.randint(5, size=32)], lambda d: np.eye(5)[d.randint(4, size=32)], "class"),
    "bool": (lambda d: d.rand(32) < 0.2, lambda d: d.rand(32) < 0.8, "class"),
    "string label": (lambda d: d.choice(["a", "b", "c"], 32), lambda d: d.choice(["a", "b", "d"], 32), "class"),
    "sparse density": (_sparse, lambda d: _sparse(d, rate=0.4), "spread"),
    "sparse columns": (_sparse, lambda d: _sparse(d, shift=5), "spread"),
    "ragged": (_ragged, lambda d: _ragged(d, 6), "spread"),
    "padded frames": (_frames, lambda d: _frames(d, 20), "spread"),
    "nan": (lambda d: d.rand(32, 3), _with_nan, "nan"),
    "nan on both": (_with_nan, lambda d: _with_nan(d) * 2, "spread"),
    "complex": (lambda d: d.rand(32, 3) * 1j, lambda d: d.rand(32, 3) * 2j, "spread"),
    "mask": (_masked, lambda d: _masked(d, together=False), "link"),
    "emptied": (lambda d: d.rand(32, 3), lambda d: d.rand(32, 0), "shape"),
    "text for numbers": (lambda d: d.randint(3, size=32), lambda d: d.choice(["0", "1"], 32), "dtype"),
    "lost field": (labelled, lambda d: labelled(d)[:1], "field"),
}


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_of_field(tmp_path, kind):
    old, faulty, cause = KINDS[kind]
    assert judged(*files(tmp_path, old))["verdict"] == "consistent"
    assert cause in judged(*files(tmp_path, old, faulty))["causes"]


def test_steps_that_are_single_examples(tmp_path):
    def example(draw, scale=1):
        return draw.rand(draw.randint(1, 9)) * scale, draw.randint(3), b"ab" * draw.randint(3)

    assert judged(*files(tmp_path, example, steps=256))["verdict"] == "consistent"
    result = judged(*files(tmp_path, example, lambda draw: example(draw, 2), steps=256))
    assert {each["field"] for each in result["differences"]} == {"element[0]"}


def test_named_tuples_are_paired_by_name(tmp_path):
    old, new = collections.namedtuple("Old", "small large"), collections.namedtuple("New", "large small")
    paths = files(tmp_path, lambda d: old(d.rand(32), d.rand(32) * 2), lambda d: new(d.rand(32), d.rand(32) * 2))
    assert judged(*paths)["verdict"] == "different"


@pytest.mark.parametrize(("steps", "size", "advice"), [(15, 16, 32), (9, 64, 10), (1, 1000, 10)])
def test_too_few_steps_are_not_consistent_even_if_identical(tmp_path, steps, size, advice):
    path = save(tmp_path / "a.npz", drawn(lambda draw: labelled(draw, size), 0, steps), ended=False)
    status, out, _ = command("compare", path, path, "--distribution")
    assert status == 2
    assert "No verdict: too few steps to tell." in out
    assert f"--steps {advice} or more" in out
    assert "consistent" not in out.lower()


def test_a_wrong_dtype_needs_one_step(tmp_path):
    assert judged(*files(tmp_path, *KINDS["dtype"][:2], steps=1))["causes"] == ["dtype"]


@pytest.mark.parametrize("elements", [[], [np.zeros((32, 0))] * 16, [np.zeros((0, 3))] * 16])
def test_nothing_is_not_consistent(tmp_path, elements):
    path = save(tmp_path / "a.npz", elements)
    assert judged(path, path)["verdict"] == "undecided"


def test_one_class_of_a_hundred_is_doubted_and_then_missed(tmp_path):
    sides = [lambda draw, classes=classes: draw.randint(classes, size=64) for classes in (100, 99)]
    assert "no example of class 99" in judged(*files(tmp_path, *sides, steps=10))["doubts"][0]
    assert judged(*files(tmp_path, *sides, steps=50))["causes"] == ["class"]


def test_one_nan_in_new_alone_is_not_consistent(tmp_path):
    old, _ = files(tmp_path, labelled)
    steps = drawn(labelled, 1)
    steps[5][0][3, 1] = np.nan
    assert "only new has NaN" in judged(old, save(tmp_path / "new.npz", steps))["doubts"][0]


def test_a_port_that_raises_after_the_last_step_differs(tmp_path):
    old, new = files(tmp_path, labelled)
    with writing(str(new)) as writer:
        for element in drawn(labelled, 1):
            writer.add(flatten(element))
        writer.finish(False, raised="ValueError: bad row")
    assert judged(old, new)["causes"] == ["error"]


def script(path, elements, buffers=(), kind="iterator", **header):
    """The recording of a script that trains on one source. The keys of feeds are those of docs/recording-format.md."""
    fields = {"fields": {key: f"{key} at train.py:3" for each in elements for key in each}} if kind == "feed" else {}
    with writing(str(path)) as writer:
        stream = writer.stream(kind=kind, key="train.py#0", trains=True, where="train.py:3", **fields)
        for element in elements:
            stream.add(flatten(element))
        shuffles = [{"buffer": size, "where": "train.py:2"} for size in buffers]
        writer.finish(False, **{"limit": 16, "trained": 16, "stopped": "steps", "shuffles": shuffles, **header})
    return path


@pytest.mark.parametrize(
    ("old", "new", "causes"),
    [
        ([1000], [1000], []),
        ([1000], [5000], []),
        ([1000], [-1], []),
        ([1000, 100], [2000], []),
        ([1000], [999], ["shuffle"]),
        ([1000], [], ["shuffle"]),
        ([-1], [1000], ["shuffle"]),
        ([1024, 1000], [5000, 10], ["shuffle"]),
        ([1024, 1000], [1024], ["shuffle"]),
    ],
)
def test_a_smaller_shuffle_buffer_differs(tmp_path, old, new, causes):
    paths = [script(tmp_path / f"{seed}.npz", drawn(labelled, seed), each) for seed, each in enumerate((old, new))]
    result = judged(*paths)
    assert (result["causes"], result["consistent"]) == (causes, not causes)


def _fed(draw):
    return dict(zip(("x#0", "y#1"), labelled(draw)), **{"rate#2": np.float32(0.1)})


def _keyed(draw):
    return (np.array([b"key"] * 32), *labelled(draw))


@pytest.mark.parametrize(("kind", "make"), [("feed", _fed), ("queue", _keyed)])
def test_an_old_script_against_a_function(tmp_path, kind, make):
    old = script(tmp_path / "script.npz", drawn(make, 0), [100], kind)

    def against(change):
        return judged(old, save(tmp_path / "new.npz", [change(*each) for each in drawn(labelled, 1)], ended=False))

    result = against(lambda x, y: {"label": y, "image": x})
    assert result["consistent"]
    assert len(result["left_out"]) == 1
    assert "the sizes of shuffle buffers" in result["not_judged"]
    assert against(lambda x, y: (x * 2, y))["verdict"] == "different"
    for half in (lambda x, y: x, lambda x, y: y):
        assert "has no partner" in against(half)["doubts"][0]


def test_a_placeholder_that_is_first_fed_later_is_compared(tmp_path):
    def runs(seed, scale):
        steps = drawn(lambda draw: {"z#0": draw.rand(32, 2), "x#1": draw.rand(32, 3) * scale}, seed)
        return script(tmp_path / f"{seed}.npz", [{"z#0": steps[0]["z#0"]}, *steps[1:]], kind="feed")

    assert {each["field"] for each in judged(runs(0, 1), runs(1, 2))["differences"]} == {
        "the feed of x#1 at train.py:3"
    }


@pytest.mark.parametrize(("header", "said"), [({"stopped": "timeout"}, "timeout"), ({"trained": 0}, "only one side")])
def test_a_script_that_was_cut_short_is_not_consistent(tmp_path, header, said):
    old, new = script(tmp_path / "a.npz", drawn(labelled, 0)), script(tmp_path / "b.npz", drawn(labelled, 1), **header)
    assert said in judged(old, new)["doubts"][0]


@pytest.mark.parametrize(("scale", "steps", "status"), [(1, 16, 0), (3, 16, 1), (1, 2, 2)])
def test_no_report_says_match_and_text_stays_text(tmp_path, scale, steps, status):
    def make(draw, scale=1):
        return {"<b>key": draw.choice(["<script>x</script>", "a & b"], 32), "x": draw.rand(32) * scale}

    paths = files(tmp_path, make, lambda draw: make(draw, scale), steps)
    text = command("compare", *paths, "--distribution", "--html", tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert text[0] == status
    assert "match" not in (text[1] + page + json.dumps(judged(*paths))).lower()
    assert "&lt;b&gt;key" in page
    assert ("&lt;script&gt;" in page) == (status != 2)
    body = xml.dom.minidom.parseString("<html>" + page.partition("</style>")[2])
    assert not body.getElementsByTagName("script")
    assert body.getElementsByTagName("h1")[0].firstChild.data in text[1]


@pytest.mark.parametrize("option", ["--atol", "--rtol"])
def test_a_tolerance_is_refused(tmp_path, option):
    status, _, err = command("compare", *files(tmp_path, labelled), "--distribution", option, "1")
    assert status == 2
    assert f"{option} is for comparing values" in err


def test_memory_is_bounded_in_the_steps(tmp_path, monkeypatch):
    monkeypatch.setattr(sample, "LIMIT", 640)

    def peak(steps):
        ids = itertools.count()
        paths = files(tmp_path, lambda draw: (draw.rand(128, 200), np.arange(128) + 128 * next(ids)), steps=steps)
        tracemalloc.start()
        try:
            DistributionComparison(*(Recording(str(path)) for path in paths))
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(72) < peak(36) + 1e6  # the further steps hold 7 MB on each side


@pytest.mark.parametrize(
    ("probability", "freedom", "value"), [(0.05, 1, 12.706), (0.01, 10, 3.169), (0.001, 1000, 3.3)]
)
def test_critical_values_are_those_of_students_table(probability, freedom, value):
    assert chance.critical(probability, freedom) == pytest.approx(value, rel=1e-3)  # the table has four figures
