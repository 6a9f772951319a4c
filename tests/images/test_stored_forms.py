"""Files that keep their samples, colours or orientation in a less usual way."""

import os
import struct

import numpy as np
import PIL
import pytest
import tensorflow as tf
from PIL import Image

import compat_io as cio
from tests.images import made
from tests.support import RELEASE, assert_same, elements, message_of

IDS = made.RGB[..., 0] % 2
COLORS = [(0, 0, 0), (128, 0, 0), (0, 128, 255)]


def gray_of(contents, dtype=tf.uint8):
    return cio.decode_image(contents, 1, dtype)[..., 0]


def with_palette(ids, colours, kind):
    image = Image.frombytes("P", ids.shape[::-1], ids.tobytes())
    image.putpalette([level for colour in colours for level in colour])
    return made.saved(image, kind)


def test_a_bmp_whose_palette_looks_like_another_depth():
    both = cio.function(lambda contents: (gray_of(contents), cio.decode_mask(contents)[..., 0]))
    grays = made.RGB[..., 0] % 16
    four_bits = bytearray(made.palette_bmp(grays, 4))
    four_bits[54:118] = bytes(level for n in range(16) for level in (n, n, n, 0))
    cases = [
        (with_palette(IDS, [(0, 0, 0), (255, 255, 255)], "BMP"), IDS * 255, IDS),
        (made.saved(Image.fromarray(IDS * 255).convert("1"), "BMP"), IDS * 255, IDS),
        (made.saved(made.RGB[..., 0], "BMP"), made.RGB[..., 0], made.RGB[..., 0]),
        (bytes(four_bits), grays, grays),
    ]
    for contents, pixels, ids in cases:
        assert_same(both(contents), (pixels, ids.astype("int32")))


def tiff(row, width, bits, photometric):
    tags = {256: width, 257: 1, 258: bits, 259: 1, 262: photometric, 273: 8, 277: 1, 278: 1, 279: len(row)}
    entries = b"".join(struct.pack("<HHII", tag, 3, 1, value) for tag, value in tags.items())
    return b"II*\0" + struct.pack("<I", 8 + len(row)) + row + struct.pack("<H", len(tags)) + entries + bytes(4)


@pytest.mark.slow
def test_tiffs_where_white_is_zero_or_that_have_12_bits():
    read = cio.function(lambda data: (gray_of(data), gray_of(data, tf.uint16), cio.decode_mask(data)))
    cases = [
        (tiff(b"\x40\0", 2, 1, 0), [255, 0], [0, 1]),
        (tiff(b"\x0f\0", 2, 4, 0), [255, 0], [0, 15]),
        (tiff(b"\0\xfe", 2, 8, 0), [255, 1], [0, 254]),
        (tiff(b"\0\0\xfe\xfe", 2, 16, 0), [255, 1], [0, 0xFEFE]),
        (tiff(b"\x55\x5f\xff\0", 2, 12, 1), [85, 255], [0x555, 0xFFF]),
    ]
    if PIL.__version__.startswith("8."):  # It does not open the 16-bit one.
        with pytest.raises(tf.errors.InvalidArgumentError, match="Pillow cannot read this kind"):
            read(cases.pop(3)[0])
    for contents, pixels, ids in cases:
        assert [part.ravel().tolist() for part in read(contents)] == [pixels, [257 * n for n in pixels], ids]


def test_upright_finds_exif_that_comes_late():
    block = made.exif_block(6)
    scan = made.JPEG.index(b"\xff\xda")
    after_frame = made.JPEG[:scan] + made.with_segment(b"  ", b"\xff\xe1", b"Exif\0\0" + block)[2:] + made.JPEG[scan:]
    after_pixels = made.PNG[:-12] + made.chunk(b"eXIf", block) + made.PNG[-12:]
    upright = cio.function(lambda contents: cio.decode_image(contents, dct="accurate", upright=True))
    for contents in (after_frame, after_pixels):
        assert_same(upright(contents), np.rot90(made.as_pillow_sees(contents), -1))


def test_a_mask_of_colours(tmp_path):
    ids = made.RGB[..., 0] % 3
    rgb = np.uint8(COLORS)[ids]
    files = [made.saved(rgb, "PNG"), made.saved(rgb, "BMP"), with_palette(2 - ids, COLORS[::-1], "PNG")]
    load = cio.function(lambda path: cio.load_mask(path, colors=COLORS))
    for contents in files:
        assert_same(load(str(made.write(tmp_path, "mask", contents))), ids[..., None].astype("int32"))
    rgb[3, 4] = (128, 1, 0)
    with pytest.raises(tf.errors.InvalidArgumentError) as error:
        load(str(made.write(tmp_path, "stray.png", made.saved(rgb, "PNG"))))
    assert "stray.png: it has the colour (128, 1, 0)" in message_of(error)


@pytest.mark.slow
def test_a_mask_whose_ids_would_be_lost_is_refused(tmp_path):
    ids = made.RGB[..., 0] % 2
    in_alpha = np.stack([0 * ids] * 3 + [255 * ids], -1)
    as_ids = cio.function(lambda path: cio.load_mask(path))
    as_colours = cio.function(lambda path: cio.load_mask(path, colors=[(0, 0, 0), (1, 1, 1)]))
    for load, contents, words in [
        (as_ids, made.saved(in_alpha, "PNG"), "alpha channel"),
        (as_ids, made.saved(in_alpha[..., 2:], "PNG"), "alpha channel"),
        (as_ids, made.saved(in_alpha, "TIFF"), "alpha channel"),
        (as_colours, made.saved(in_alpha, "PNG"), "alpha channel"),
        (as_colours, made.png(ids.astype("uint16"), 16, 0), "leave out colors"),
        (as_ids, made.saved(ids, "PPM"), "save it as a palette or gray PNG"),
    ]:
        with pytest.raises(tf.errors.InvalidArgumentError, match=words):
            load(str(made.write(tmp_path, "mask", contents)))
    for load, contents in [
        (as_ids, made.saved(in_alpha + ids[..., None] * np.uint8([1, 1, 1, 0]), "PNG")),
        (as_colours, made.png(ids.astype("uint16") * 257, 16, 0)),
    ]:
        assert_same(load(str(made.write(tmp_path, "mask", contents))), ids[..., None].astype("int32"))


@pytest.mark.parametrize("colors", [[], [(0, 0)], [(0, 0, 256)], [(0.5, 0, 0)], "red", [(1, 2, 3), (1, 2, 3)]])
def test_bad_colors_raise_at_the_call(colors):
    with pytest.raises(ValueError, match="colors"):
        cio.load_mask("a.png", colors=colors)


@pytest.mark.slow
def test_an_upright_mask(tmp_path):
    path = made.write(tmp_path, "mask.png", made.png(IDS, 8, 0, made.chunk(b"eXIf", made.exif_block(8))))
    stored, turned = cio.evaluate([cio.load_mask(path, upright=upright)[..., 0] for upright in (False, True)])
    assert_same([stored, turned], [IDS.astype("int32"), np.rot90(IDS).astype("int32")])


@pytest.mark.since("1.12")
@pytest.mark.parametrize("load", [cio.load_image, cio.load_mask], ids=["image", "mask"])
@pytest.mark.slow
def test_damage_inside_a_file_is_named(tmp_path, load):
    direct = cio.function(load)
    for name, contents in made.DAMAGED.items():
        path = str(made.write(tmp_path, name, contents))
        ways = [lambda path=path: direct(path)]
        if RELEASE >= (2, 0):
            ways.append(lambda path=path: elements(tf.data.Dataset.from_tensors(path).map(load)))
        for way in ways:
            with pytest.raises(tf.errors.InvalidArgumentError) as error:
                way()
            assert f"{path}: it is damaged" in message_of(error)


@pytest.mark.slow
def test_a_latin_1_path_is_read_and_is_named(tmp_path, caplog):
    good, bad, missing = (os.fsencode(str(tmp_path)) + b"/caf\xe9-" + name for name in (b"good", b"bad", b"missing"))
    for path, contents in ((good, made.PNG), (bad, b"text")):
        with open(path, "wb") as file:
            file.write(contents)
    load = cio.function(cio.load_image)
    assert_same(load(good), np.asarray(made.PHOTO))
    for path, kind in ((bad, tf.errors.InvalidArgumentError), (missing, tf.errors.NotFoundError)):
        for way in (load, lambda path: elements(cio.image_dataset([os.fsdecode(path)], size=(2, 2)))):
            with pytest.raises(kind) as error:
                way(path)
            assert "caf" in message_of(error) and path.rpartition(b"-")[2].decode() in message_of(error)
    assert len(elements(cio.image_dataset([bad, good], size=(2, 2), on_error="skip", batch_size=None))) == 1
    assert "caf\\xe9-bad" in caplog.text
