import bz2
import gzip
import zlib

import pytest
import tensorflow as tf

import compat_io as cio
from tests.support import RELEASE, elements, message_of

LINES = [b"name,label", "caf\u00e9 [1].jpg,0".encode(), b"b c.jpg,1"]
CLEAN = b"\n".join(LINES) + b"\n"
BOM = b"\xef\xbb\xbf"
LONG = b"".join(b"line %d\r\n" % number for number in range(9000))
WIDE = b"column," * 3000


def files(folder, *contents):
    paths = [folder / f"list {number}.txt" for number in range(len(contents))]
    for path, data in zip(paths, contents):
        path.write_bytes(data)
    return paths


def test_files_as_people_save_them_read_as_the_clean_one(tmp_path):
    crlf = CLEAN.replace(b"\n", b"\r\n")
    saved = [CLEAN, BOM + CLEAN, crlf, BOM + crlf[:-2], CLEAN[:-1], CLEAN.replace(b"\n", b"\r\r\n"), b"", BOM]
    assert elements(cio.text_lines(files(tmp_path, *saved))) == LINES * 6


@pytest.mark.slow
def test_skip_is_per_file_and_comes_before_skip_blank(tmp_path):
    paths = files(tmp_path, BOM + b"My title\n\n" + CLEAN + b" \t\r\n\n", b"\n\n" + CLEAN.replace(b"\n", b"\n\n"))
    assert elements(cio.text_lines(paths, skip=3, skip_blank=True)) == LINES[1:] * 2
    assert elements(cio.text_lines(paths[0], skip=3)) == [*LINES[1:], b" \t", b""]
    assert elements(cio.text_lines(cio.from_arrays(paths).take(1), skip_blank=True)) == [b"My title", *LINES]


def test_other_encodings_pass_as_bytes_and_long_files_whole(tmp_path):
    paths = files(tmp_path, b"caf\xe9\n\n\xe9\n", LONG)
    batches = elements(cio.text_lines(paths, skip_blank=True).batch(10**4))
    assert batches[0].tolist() == [b"caf\xe9", b"\xe9", *LONG.splitlines()]


def test_a_long_first_line_is_read(tmp_path):
    paths = files(tmp_path, WIDE, WIDE + b"\r\n", WIDE + b"\na\rb\n")
    assert elements(cio.text_lines(paths)) == [WIDE, WIDE, WIDE, b"ab"]


@pytest.mark.slow
def test_what_would_be_misread_is_refused_with_its_cause(tmp_path):
    cases = [
        (CLEAN.decode().encode("utf-16"), "UTF-16"),
        (CLEAN.decode().encode("utf-16-be"), "UTF-16"),
        (CLEAN.replace(b"\n", b"\r"), "CR alone"),
        (CLEAN.replace(b"\n", b"\r") + b"\n", "CR alone"),
        (LONG.replace(b"\n", b""), "CR alone"),
        (WIDE + b"\r1", "CR alone"),
        (BOM + (WIDE + b"\r") * 3 + b"\n", "CR alone"),
        *((pack(CLEAN), "set compression to GZIP or ZLIB") for pack in (gzip.compress, zlib.compress, bz2.compress)),
    ]
    path = tmp_path / "list.txt"
    dataset = cio.text_lines(path)
    for contents, words in cases:
        path.write_bytes(contents)
        with pytest.raises(tf.errors.InvalidArgumentError) as error:
            elements(dataset)
        assert str(path) in message_of(error) and words in message_of(error)


@pytest.mark.also_on("2.4")
@pytest.mark.slow
def test_compressed_text_is_read_whole_or_refused(tmp_path):
    packed = gzip.compress(BOM + CLEAN)
    whole, other, cut, unpacked, two = files(
        tmp_path, packed, zlib.compress(CLEAN), packed[:-12], CLEAN, packed + gzip.compress(b"more\n")
    )
    assert elements(cio.text_lines(whole, compression="gzip")) == LINES
    assert elements(cio.text_lines(other, compression="ZLIB")) == LINES
    mac = tmp_path / "mac"
    mac.write_bytes(gzip.compress((WIDE + b"\r") * 2))
    refused = [(cut, "cut short"), (unpacked, "not GZIP"), (mac, "CR alone")]
    if RELEASE >= (2, 8):
        for native_only in (False, True):
            assert elements(cio.text_lines(two, compression="GZIP", native_only=native_only)) == [*LINES, b"more"]
    else:
        refused.append((two, "several gzip members"))
        with pytest.raises(cio.UnsupportedError, match=r"2\.8"):
            cio.text_lines(two, compression="GZIP", native_only=True)
    for path, words in refused:
        with pytest.raises(tf.errors.InvalidArgumentError, match=f"{path.name}: .*{words}"):
            elements(cio.text_lines(path, compression="GZIP"))


@pytest.mark.parametrize("compression", [None, "GZIP"])
@pytest.mark.parametrize("read", [cio.text_lines, cio.records])
@pytest.mark.slow
def test_a_missing_file_is_named(tmp_path, read, compression):
    with pytest.raises(tf.errors.NotFoundError, match="nowhere"):
        elements(read(tmp_path / "nowhere", compression=compression))


def test_a_second_zlib_stream_is_not_dropped(tmp_path):
    (path,) = files(tmp_path, zlib.compress(CLEAN) * 2)
    with pytest.raises(tf.errors.InvalidArgumentError, match=f"{path.name}: .*several ZLIB streams"):
        elements(cio.text_lines(path, compression="ZLIB"))


def test_mistakes_raise_at_the_call():
    for error, options in [(ValueError, {"skip": -1}), (TypeError, {"skip": "1"}), (ValueError, {"compression": "xz"})]:
        with pytest.raises(error, match="text_lines"):
            cio.text_lines("list.txt", **options)
