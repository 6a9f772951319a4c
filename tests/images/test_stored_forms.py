"""Files that keep their samples, colours or orientation in a less usual way."""

import io
import itertools
import os
import struct
import zlib

import numpy as np
import pytest
import tensorflow as tf
from PIL import Image, ImageOps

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


def test_a_run_length_bmp_is_read_rightly_or_refused():
    ids = np.uint8([[1, 2, 3, 4, 4, 4, 4, 4]])
    plain = made.palette_bmp(ids, 4)
    runs = plain[:30] + b"\2" + plain[31:118] + b"\0\3\x12\x30" + b"\5\x44" + b"\0\1"  # three as they are, five alike
    if made.PILLOW >= 13:
        assert_same(cio.evaluate(cio.decode_image(runs)), made.palette(16)[ids])
    else:
        with pytest.raises(tf.errors.InvalidArgumentError, match="BMP"):
            cio.evaluate(cio.decode_image(runs))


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
    if made.PILLOW == 8:  # It does not open the 16-bit one.
        with pytest.raises(tf.errors.InvalidArgumentError, match="Pillow cannot read this kind"):
            read(cases.pop(3)[0])
    for contents, pixels, ids in cases:
        assert [part.ravel().tolist() for part in read(contents)] == [pixels, [257 * n for n in pixels], ids]


def colour_tiff(samples, order="<", deflated=False, planar=False):
    """16 bits a sample, which Pillow cannot write."""
    height, width, count = samples.shape
    strips = [part.astype(order + "u2").tobytes() for part in (np.moveaxis(samples, 2, 0) if planar else samples)]
    strips = list(map(zlib.compress, strips)) if deflated else strips
    sizes = list(map(len, strips))
    tags = {256: [width], 257: [height], 258: [16] * count, 259: [8 if deflated else 1], 262: [2]}
    tags.update({273: 8 + np.cumsum([0, *sizes[:-1]]), 277: [count], 278: [height if planar else 1], 279: sizes})
    tags.update({284: [1 + planar], **({338: [2]} if count == 4 else {})})
    body, entries = b"".join(strips), b""
    for tag, numbers in tags.items():
        value = numbers[0] if len(numbers) == 1 else 8 + len(body)
        entries += struct.pack(order + "HHII", tag, 4, len(numbers), value)
        body += np.array(numbers, order + "u4").tobytes()
    head = (b"II" if order == "<" else b"MM") + struct.pack(order + "HI", 42, 8 + len(body))
    return head + body + struct.pack(order + "H", len(tags)) + entries + bytes(4)


@pytest.mark.slow
def test_a_colour_tiff_keeps_its_16_bits():
    deep = np.random.RandomState(0).randint(0, 65536, (3, 5, 4)).astype("uint16")
    kinds = [(4, tf.uint16), (3, tf.float32), (1, tf.uint16), (3, tf.uint8)]
    read = cio.function(lambda data: [cio.decode_image(data, *kind) for kind in kinds])
    rgb, opaque = deep[..., :3], deep | np.uint16([0, 0, 0, 65535])
    for order, deflated, count in itertools.product("<>", (False, True), (3, 4)):
        whole, floats, gray, high = read(colour_tiff(deep[..., :count], order, deflated))
        assert_same(whole, deep if count == 4 else opaque)
        assert_same([floats, high], [rgb.astype("f") * np.float32(1 / 65535), (rgb >> 8).astype("uint8")])
        assert np.abs(gray[..., 0] - rgb.dot([0.299, 0.587, 0.114])).max() < 1  # it and its weights are rounded
    for deflated, dtype, words in [(True, tf.float32, "only 8 of the 16 bits"), (False, tf.uint8, "a plane for each")]:
        with pytest.raises(tf.errors.InvalidArgumentError, match=words):
            cio.evaluate(cio.decode_image(colour_tiff(rgb, deflated=deflated, planar=True), 3, dtype))


def text_chunks(keyword, text):
    """The four ways in which a PNG can hold a text."""
    packed = zlib.compress(text)
    forms = [(b"tEXt", text), (b"zTXt", b"\0" + packed), (b"iTXt", bytes(4) + text), (b"iTXt", b"\1\0en\0x\0" + packed)]
    return [made.chunk(tag, keyword + b"\0" + body) for tag, body in forms]


def noted_files():
    """Yields files, each with its orientation."""

    def jpeg(*bodies, at=2):
        segments = b"".join(made.with_segment(b"  ", b"\xff\xe1", body)[2:] for body in bodies)
        return made.JPEG[:at] + segments + made.JPEG[at:]

    def png(*chunks, at=33):
        return made.PNG[:at] + b"".join(chunks) + made.PNG[at:]

    attribute, element = b'<x tiff:Orientation="6"/>', b"<tiff:Orientation>8</tiff:Orientation>"
    xmp, exif = b"http://ns.adobe.com/xap/1.0/\0", b"Exif\0\0"
    three, unturned = made.exif_block(3), made.exif_block(1)
    silent = three.replace(b"\x12\x01", b"\x13\x01")
    yield jpeg(exif + three, at=made.JPEG.index(b"\xff\xda")), 3
    yield jpeg(xmp + attribute), 6
    yield jpeg(xmp + attribute, xmp + element, exif + silent), 8
    yield jpeg(xmp + attribute, exif + unturned), 1
    yield jpeg(xmp + b"<x/>", b"another kind " + attribute), 1
    yield jpeg(xmp + attribute.replace(b"6", b"9")), 1
    digits = (exif + three).hex().encode()
    profiles = text_chunks(b"Raw profile type exif", b"\nexif\n      44\n%s\n%s\n" % (digits[:72], digits[72:]))
    xmps = text_chunks(b"XML:com.adobe.xmp", element)
    for at in (33, -12):
        yield from ((png(chunk, at=at), 3) for chunk in [*profiles, made.chunk(b"eXIf", three)])
        yield from ((png(chunk, at=at), 8) for chunk in xmps)
    yield png(made.chunk(b"tEXt", b"exif\0" + exif + three)), 3
    yield png(xmps[0], profiles[1]), 3
    yield png(xmps[0], profiles[1], made.chunk(b"eXIf", silent)), 8
    yield png(xmps[0], made.chunk(b"eXIf", unturned)), 1
    yield png(text_chunks(b"Comment", attribute)[0]) + png(xmps[0]), 1
    for text, turn in ((attribute, 6), (element, 8)):
        yield made.saved(made.PHOTO, "WEBP", lossless=True, xmp=text), turn
        yield made.saved(made.PHOTO, "TIFF", tiffinfo={700: text}), turn
        yield made.saved(made.PHOTO, "TIFF", tiffinfo={700: text, 0x0112: 3}), 3


def test_upright_finds_what_pillow_finds():
    upright = cio.function(lambda contents: cio.decode_image(contents, dct="accurate", upright=True))
    for contents, turn in noted_files():
        stored = made.as_pillow_sees(made.JPEG if contents.startswith(b"\xff") else made.PNG)
        expected = np.rot90(stored, {1: 0, 8: 1, 3: 2, 6: 3}[turn])
        assert_same(upright(contents), expected)
        if made.PILLOW >= 11:  # Earlier ones find less.
            assert_same(np.asarray(ImageOps.exif_transpose(Image.open(io.BytesIO(contents)))), expected)


@pytest.mark.slow
def test_a_lossy_mask_is_refused(tmp_path):
    image = Image.fromarray(IDS * 15)
    moving = {"save_all": True, "duration": 50, "append_images": [Image.fromarray(IDS)]}
    lossy = [("JPEG", {"quality": 100}), ("WEBP", {}), ("WEBP", {"xmp": b"odd"}), ("WEBP", moving)]
    lossy += [("TIFF", {"compression": "jpeg"}), *[(kind, {}) for kind in ("JPEG2000", "AVIF") if kind in Image.SAVE]]
    exact = [{}, {"icc_profile": b"VP8 x"}, moving]
    grays = [(level,) * 3 for level in range(256)]
    loaders = [cio.load_mask, lambda path: cio.load_mask(path, colors=grays)]
    loaders.append(lambda path: cio.decode_mask(cio.read_file(path)))
    for load in map(cio.function, loaders):
        for kind, options in lossy:
            with pytest.raises(tf.errors.InvalidArgumentError, match=f"(?i)it is .*{kind}.* ids that it never had"):
                load(str(made.write(tmp_path, "mask", made.saved(image, kind, **options))))
        for options in exact:
            path = made.write(tmp_path, "mask", made.saved(image, "WEBP", lossless=True, **options))
            assert_same(load(str(path)), IDS[..., None].astype("int32") * 15)
    path = made.write(tmp_path, "mask.jpg", made.saved(image, "JPEG"))
    with pytest.raises(tf.errors.InvalidArgumentError, match="the mask: it is a JPEG"):
        elements(cio.image_dataset([path], masks=[path], size=(2, 2)))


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
        if load is cio.load_mask and name.endswith(".jpg"):  # refused as a JPEG
            continue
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
