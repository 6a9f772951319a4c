import json
import pathlib
import random
import re
import zipfile

import numpy as np
import pytest

from compat_io.errors import CannotRun
from compat_io.verify.fields import NUMBERS
from compat_io.verify.recording import Recording
from tests.processes import ROOT
from tests.verify.helpers import command, save

pytestmark = pytest.mark.no_tensorflow

# Recorded on TensorFlow 1.15. Never make it again: users hold files like it.
VERSION_1 = pathlib.Path(__file__).with_name("version1.npz")


def test_a_recording_of_format_version_1_still_opens():
    recording = Recording(str(VERSION_1))
    assert (recording.steps, recording.ended) == (2, True)
    assert {"version": 1, "tensorflow": "1.15.5", "mode": "graph"}.items() <= recording.header.items()
    first, second = recording
    assert list(first) == [(0, "image"), (0, "ragged"), (0, "sparse"), (0, "text"), (1,)]
    assert first[0, "image"].dtype == "uint8"
    assert first[0, "image"].values.tolist() == np.arange(24).reshape(2, 2, 2, 3).tolist()
    assert first[0, "text"].values.tolist() == [b"a b", "caf\xe9 \0".encode()]
    kind, dtype, tokens, (indices, shape) = first[0, "sparse"]
    assert (kind, dtype, tokens.tolist()) == ("sparse", "string", [b"a", b"b", b"caf\xc3\xa9", b"\0"])
    assert (indices.tolist(), shape.tolist()) == ([[0, 0], [0, 1], [1, 0], [1, 1]], [2, 2])
    kind, dtype, numbers, (splits,) = first[0, "ragged"]
    assert (kind, dtype, numbers.tolist(), splits.tolist()) == ("ragged", "int32", [0, 0, 1], [0, 1, 3])
    assert first[1,].values.tolist() == [0.5, np.inf]
    assert second[0, "text"].values.tolist() == [b""] and np.isnan(second[1,].values).all()
    assert command("compare", VERSION_1, VERSION_1)[0] == 0


def test_the_reader_in_the_docs_reads_it():
    scope = {}
    exec(re.search(r"```python\n(.*?)```", (ROOT / "docs/recording-format.md").read_text("utf-8"), re.S)[1], scope)
    first, second = scope["read"](VERSION_1)
    assert first[0, "image"][0].tolist() == np.arange(24).reshape(2, 2, 2, 3).tolist()
    assert [part.tolist() for part in first[0, "ragged"]] == [[0, 0, 1], [0, 1, 3]]
    assert second[0, "text"][0].tolist() == [b""]


def test_every_dtype_and_shape_comes_back_bit_for_bit(tmp_path):
    draw = np.random.RandomState(0)
    arrays = [
        np.frombuffer(draw.bytes(int(np.prod(shape)) * np.dtype(dtype).itemsize), dtype).reshape(shape)
        for dtype in sorted(NUMBERS - {"bfloat16", "bool"})
        for shape in [(), (0,), (2, 0, 3), (3, 2)]
    ]
    arrays += [np.array([True, False]), np.arange(6).reshape(2, 3).T, np.arange(3, dtype=">i4")]
    (step,) = Recording(str(save(tmp_path / "r.npz", [arrays])))
    for position, array in enumerate(arrays):
        back = step[position,].values
        assert (back.dtype.name, back.shape) == (array.dtype.name, array.shape)
        assert back.tobytes() == array.astype(back.dtype).tobytes()


def test_strings_keep_their_zero_bytes_and_line_ends(tmp_path):
    texts = [b"", b"a\0\0", b"\n\xff\r\n"]
    (step,) = Recording(str(save(tmp_path / "r.npz", [{"all": np.array(texts, object), "k\ney\xe9": b"x\0"}])))
    assert step["all",].values.tolist() == texts
    assert step["k\ney\xe9",].values.tolist() == b"x\0"


def test_steps_share_blocks_and_numpy_opens_them_without_pickle(tmp_path):
    path = save(tmp_path / "r.npz", (np.full(10000, step, np.int32) for step in range(60)))
    with np.load(str(path), allow_pickle=False) as archive:
        assert {name: archive[name].dtype for name in archive.files} == dict.fromkeys(
            ["block0", "block1", "block2", "header"], np.uint8
        )
    assert [step[()].values[-1] for step in Recording(str(path))] == list(range(60))


def test_a_failed_run_leaves_the_earlier_file_whole(tmp_path):
    path = save(tmp_path / "r.npz", [1, 2])
    before = path.read_bytes()
    with pytest.raises(CannotRun, match=r"element\['x'\] is of type object"):
        save(path, [np.zeros(1 << 20), {"x": object()}])
    assert path.read_bytes() == before and list(tmp_path.iterdir()) == [path]


def _with_header(source, path, **changes):
    with np.load(str(source)) as archive:
        members = dict(archive)
    header = {**json.loads(members["header"].tobytes()), **changes}
    np.savez_compressed(str(path), **{**members, "header": np.frombuffer(json.dumps(header).encode(), np.uint8)})


class _Trap:
    def __init__(self, path):
        self.path = str(path)

    def __reduce__(self):
        return open, (self.path, "w")


@pytest.mark.parametrize(
    "make, message",
    [
        (lambda path: None, "cannot read"),
        (lambda path: path.mkdir(), "cannot read"),
        (lambda path: path.write_bytes(b""), "is empty"),
        (lambda path: path.write_bytes(b"version https://git-lfs.github.com/spec/v1\n"), "is not a recording"),
        (lambda path: np.savez(str(path), x=np.arange(3)), "is not a recording"),
        (lambda path: path.write_bytes(VERSION_1.read_bytes()[:-30]), "cut short or damaged"),
        (lambda path: _with_header(VERSION_1, path, version=4), "upgrade compat_io"),
        (lambda path: _with_header(VERSION_1, path, steps=3), "holds 2 of 3 steps"),
        (lambda path: np.savez(str(path), header=np.array([_Trap(path.with_name("unpickled"))])), "damaged"),
    ],
)
def test_a_cut_or_foreign_file_cannot_be_compared(tmp_path, make, message):
    make(tmp_path / "bad.npz")
    for pair in [(VERSION_1, tmp_path / "bad.npz"), (tmp_path / "bad.npz", VERSION_1)]:
        status, out, err = command("compare", *pair, "--json")
        assert (status, out) == (2, "") and message in err and "bad.npz" in err and "Traceback" not in err
    assert not (tmp_path / "unpickled").exists()


def test_a_recording_may_be_compressed_and_carry_more_keys(tmp_path):
    _with_header(VERSION_1, tmp_path / "r.npz", comment="from a later release")
    assert zipfile.ZipFile(str(tmp_path / "r.npz")).infolist()[0].compress_type == zipfile.ZIP_DEFLATED
    assert command("compare", VERSION_1, tmp_path / "r.npz")[0] == 0


def test_a_recording_that_inflates_past_the_limit_is_refused_unread(tmp_path):
    _with_header(VERSION_1, tmp_path / "r.npz")
    with zipfile.ZipFile(str(tmp_path / "r.npz"), "a", zipfile.ZIP_DEFLATED) as archive:
        for number in range(17):
            archive.writestr(f"block{number + 1}.npy", bytes(16 << 20))
    status, _, err = command("compare", VERSION_1, tmp_path / "r.npz")
    assert status == 2 and "would inflate to 272 MiB, and the limit is 256 MiB" in err


def test_damage_is_never_read_as_data(tmp_path):
    def contents(path):
        return repr(list(Recording(str(path))))

    whole, expected, draw, refused = VERSION_1.read_bytes(), contents(VERSION_1), random.Random(0), 0
    for _ in range(200):
        data = bytearray(whole)
        data[draw.randrange(len(data))] ^= 1 << draw.randrange(8)
        (tmp_path / "r.npz").write_bytes(data)
        try:
            assert contents(tmp_path / "r.npz") == expected  # a zip has bytes that nothing reads
        except CannotRun:
            refused += 1
    assert refused > 150
