import gzip
import zlib

import numpy as np
import pytest
import tensorflow as tf

import compat_io as cio
from tests.support import RELEASE, elements, message_of, v1

PAYLOADS = [b"one", b"", b"\0\xff\0", *(b"%d" % n for n in range(1200))]


def stored(folder, payloads=PAYLOADS):
    with v1.python_io.TFRecordWriter(str(folder / "plain")) as writer:
        for payload in payloads:
            writer.write(payload)
    return (folder / "plain").read_bytes()


def end_of(count):
    """The offset at which the first ``count`` records end. Each has a frame of 16 bytes."""
    return sum(len(payload) + 16 for payload in PAYLOADS[:count])


def until_the_error(dataset):
    found = []
    with pytest.raises(tf.errors.DataLossError) as error:
        for batch in cio.iterate(dataset):
            found.append(batch)
    return found, message_of(error)


@pytest.mark.slow
def test_whole_files_are_read_whole(tmp_path):
    raw = stored(tmp_path)
    for compression, data in [(None, raw), ("GZIP", gzip.compress(raw)), ("ZLIB", zlib.compress(raw))]:
        (tmp_path / "full").write_bytes(data)
        (tmp_path / "empty").write_bytes(b"")
        dataset = cio.records([tmp_path / name for name in ("full", "empty", "full")], compression=compression)
        assert elements(dataset.batch(10**4))[0].tolist() == PAYLOADS * 2


@pytest.mark.also_on("1.4", "1.12")
@pytest.mark.slow
def test_damage_is_named_after_the_records_before_it(tmp_path):
    raw, path = stored(tmp_path), tmp_path / "caf\u00e9 1.tfrecord"
    flipped = bytearray(raw)
    flipped[end_of(700) + 13] ^= 1
    dataset = cio.records(path)
    for data, good in [
        (raw[: end_of(2) + 14], 2),
        (raw[: end_of(2) + 5], 2),
        (raw[: end_of(512) + 1], 512),
        (flipped, 700),
    ]:
        path.write_bytes(data)
        found, message = until_the_error(dataset)
        assert found == PAYLOADS[:good]
        assert f"{path}: record {good + 1} is damaged or cut short" in message


@pytest.mark.slow
def test_the_wrong_compression_is_named(tmp_path):
    raw, path = stored(tmp_path, PAYLOADS[:3]), tmp_path / "data"
    for compression, data, cause in [
        (None, gzip.compress(raw), "set compression to GZIP"),
        (None, zlib.compress(raw), "set compression to ZLIB"),
        (None, b"path,label\ncat.jpg,1\n", "no TFRecord file"),
        ("GZIP", zlib.compress(raw), "set compression to ZLIB"),
        ("GZIP", raw, "leave compression out"),
    ]:
        path.write_bytes(data)
        found, message = until_the_error(cio.records(path, compression=compression))
        assert not found and str(path) in message and cause in message


@pytest.mark.slow
def test_a_compressed_file_that_is_cut_between_records_is_refused(tmp_path):
    packer = zlib.compressobj(wbits=31)
    (tmp_path / "cut").write_bytes(packer.compress(stored(tmp_path)[: end_of(2)]) + packer.flush(zlib.Z_FULL_FLUSH))
    found, message = until_the_error(cio.records(tmp_path / "cut", compression="GZIP"))
    assert found == PAYLOADS[:2] and "cut: the GZIP data is cut short" in message


@pytest.mark.parametrize("compression, pack", [("GZIP", gzip.compress), ("ZLIB", zlib.compress)])
@pytest.mark.also_on("1.12", "2.4", "2.8")
@pytest.mark.slow
def test_a_second_compressed_part_is_read_or_refused(tmp_path, compression, pack):
    (tmp_path / "two").write_bytes(pack(stored(tmp_path, PAYLOADS[:3])) * 2)
    dataset = cio.records(tmp_path / "two", compression=compression)
    if compression == "GZIP" and RELEASE >= (2, 8):
        assert elements(dataset) == PAYLOADS[:3] * 2
    else:
        with pytest.raises(tf.errors.OpError, match="two: it has several"):
            elements(dataset)


@pytest.mark.releases("2.8", "newest")
@pytest.mark.parametrize("compression", [None, "GZIP"])
@pytest.mark.slow
def test_a_pass_resumes_from_a_checkpoint(tmp_path, mode, compression):
    if mode == "graph":
        pytest.skip("tf.train.Checkpoint of an iterator is eager")
    raw = stored(tmp_path)
    (tmp_path / "data").write_bytes(gzip.compress(raw) if compression else raw)
    dataset = cio.records(tmp_path / "data", compression=compression).batch(600)
    first, second = iter(dataset), iter(dataset)
    next(first)
    tf.train.Checkpoint(at=second).read(tf.train.Checkpoint(at=first).write(str(tmp_path / "at")))
    assert np.concatenate([batch.numpy() for batch in second]).tolist() == PAYLOADS[600:]


@pytest.mark.releases("2.8", "newest")
@pytest.mark.also_on("2.8")
@pytest.mark.slow
def test_workers_can_share_out_the_files(tmp_path):
    from tensorflow.python.data.experimental.ops import distribute

    for name in "ab":
        (tmp_path / name).write_bytes(stored(tmp_path, [name.encode()] * 3))
    options = tf.data.Options()
    options.experimental_distribute.auto_shard_policy = tf.data.experimental.AutoShardPolicy.FILE
    dataset = cio.records([tmp_path / "a", tmp_path / "b"]).with_options(options)
    assert elements(distribute._AutoShardDataset(dataset, 2, 1)) == [b"b"] * 3
