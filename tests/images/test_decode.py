import io
import random
import re

import numpy as np
import pytest
import tensorflow as tf
from PIL import Image, ImageOps

import compat_io as cio
from tests.golden.inputs import picture
from tests.images import made
from tests.images.made import JPEG, PHOTO, PNG, RGB, as_pillow_sees, chunk, png, saved
from tests.support import RELEASE, ROOT, assert_same, elements, message_of, plain, python, samples


def decoder(*args, **options):
    return cio.function(lambda contents: cio.decode_image(contents, *args, **options))


def other_formats():
    frames = [Image.fromarray(RGB).quantize(16), Image.fromarray(255 - RGB).quantize(16)]
    return [
        saved(RGB, "WEBP", lossless=True),
        saved(PHOTO, "WEBP"),
        saved(RGB, "TIFF"),
        saved(RGB, "BMP"),
        saved(RGB[..., 0], "BMP"),
        saved(picture("uint8", (6, 10, 4)), "BMP"),
        saved(frames[0], "GIF", save_all=True, append_images=frames[1:]),
        saved(frames[0], "GIF", transparency=3),
        *(made.palette_bmp(RGB[..., 0] >> 8 - depth, depth) for depth in (1, 4, 8)),
    ]


@pytest.mark.slow
def test_any_format_in_one_dataset_gives_rank_3_and_its_first_frame():
    files = [*other_formats(), PNG, JPEG, PNG + b"trailer"]
    dataset = cio.from_arrays(files).map(lambda contents: cio.decode_image(contents, dct="accurate"))
    assert cio.output_shapes(dataset).as_list() == [None, None, 3]
    assert_same(elements(dataset), [as_pillow_sees(contents) for contents in files])


@pytest.mark.parametrize("channels", [1, 4])
def test_the_channels_asked_for(channels):
    decode = decoder(channels, dct="accurate")
    files = [*other_formats(), saved(PHOTO.convert("L"), "JPEG"), saved(RGB[..., 0], "PNG")]
    if channels == 4:
        gray = [png(RGB[..., 0] >> 8 - depth, depth, 0) for depth in (1, 2, 4)]
        colours = chunk(b"PLTE", made.palette(4).tobytes())
        indexed = [png(RGB[..., 0] % 4, 2, 3, colours, *alpha) for alpha in ([], [chunk(b"tRNS", b"\x00\x03\x80")])]
        files += [JPEG, *gray, *indexed]
    assert_same([decode(contents) for contents in files], [as_pillow_sees(contents, channels) for contents in files])


def test_jpegs_as_cameras_and_printers_save_them():
    expected = plain(lambda: tf.image.decode_jpeg(JPEG, 3))
    decode = decoder(native_only=True)
    for contents in (JPEG + b"\xff\xdaSEFT\0\xff\xd8", JPEG + JPEG[:99], made.THUMBNAILED + bytes(9)):
        assert_same(decode(contents), expected)
    at = JPEG.index(b"\xff\xdb")
    assert_same(decode(JPEG[:at] + b"\0junk\xff\xff" + JPEG[at:] + b"\0"), expected)
    cmyk = saved(PHOTO.convert("CMYK"), "JPEG")
    colour = plain(lambda: tf.image.decode_jpeg(cmyk, 3))
    assert_same(decoder(1)(cmyk)[..., 0], np.asarray(Image.fromarray(colour).convert("L")))


@pytest.mark.slow
def test_sixteen_bits_survive(tmp_path):
    deep, gray = picture("uint16", (6, 10, 3)), picture("uint16", (6, 10, 1))
    files = [png(deep, 16, 2), png(gray, 16, 0), saved(gray[..., 0], "TIFF"), PNG]
    stored = [deep, gray.repeat(3, 2), gray.repeat(3, 2), np.asarray(PHOTO).astype("uint16") * 257]
    assert_same(list(map(decoder(3, tf.uint16), files)), stored)
    assert_same(list(map(decoder(), files)), [(pixels >> 8).astype("uint8") for pixels in stored])
    assert_same(
        list(map(decoder(3, tf.float32), files[:3])), [p.astype("f") * np.float32(1 / 65535) for p in stored[:3]]
    )
    path = made.write(tmp_path, "deep.png", files[0])
    # TF1's bilinear to half the size picks every second pixel.
    half = cio.evaluate([cio.load_image(path, (3, 5), dtype=dtype) for dtype in (tf.uint16, tf.float32)])
    assert_same(half, [deep[::2, ::2], deep[::2, ::2].astype("f") * np.float32(1 / 65535)])


@pytest.mark.slow
def test_the_eight_orientations():
    steps = {2: 0, 3: 3, 4: 1, 5: 5, 6: 4, 7: 6, 8: 2}  # Pillow's flips and rotations
    as_stored, upright = decoder(dct="accurate"), decoder(dct="accurate", upright=True)
    for turn in range(10):
        blocks = [made.exif_block(turn), made.exif_block(turn, ">", kind=4)]
        jpegs = [made.with_segment(JPEG, b"\xff\xe1", b"Exif\0\0" + block) for block in blocks]
        files = [(made.with_segment(jpeg, b"\xff\xe1", b"<xmp/>"), as_pillow_sees(JPEG)) for jpeg in jpegs]
        files.append((png(RGB, 8, 2, chunk(b"eXIf", blocks[0])), RGB))
        files.append((saved(RGB, "WEBP", lossless=True, exif=b"Exif\0\0" + blocks[0]), RGB))
        files.append(
            (saved(RGB, "TIFF", tiffinfo={0x0112: turn}, compression="tiff_lzw" if 0 < turn < 9 else None), RGB)
        )
        for contents, stored in files:
            image = Image.fromarray(stored)
            assert_same(as_stored(contents), stored)
            assert_same(upright(contents), np.asarray(image.transpose(steps[turn]) if turn in steps else image))
    assert_same([upright(JPEG), upright(PNG)], [as_pillow_sees(JPEG), np.asarray(PHOTO)])


@pytest.mark.slow
def test_masks_give_the_stored_ids(tmp_path):
    ids = np.array([0, 1, 15, 255])[RGB[..., 0] % 4]
    colours = chunk(b"PLTE", made.palette(256).tobytes())
    indexed = Image.frombytes("P", (10, 6), ids.astype("uint8").tobytes())
    indexed.putpalette(made.palette(256).tobytes())
    cases = [
        (png(ids, 8, 3, colours), ids),
        (png(ids, 8, 3, chunk(b"tEXt", b"k\0IDAT"), colours, chunk(b"tRNS", b"\0\x80"), interlaced=True), ids),
        (png(ids % 4, 2, 3, chunk(b"PLTE", made.palette(4).tobytes())), ids % 4),
        *((png(ids % 2**depth, depth, 0), ids % 2**depth) for depth in (1, 2, 4, 8)),
        (png(ids * 200, 16, 0), ids * 200),
        (png(np.stack([ids, ids * 0 + 9], -1), 8, 4), ids),
        (png(np.stack([ids] * 3, -1), 8, 2), ids),
        (made.palette_bmp(ids, 8), ids),
        (saved(indexed, "GIF", optimize=False), ids),
        (saved(indexed, "TIFF"), ids),
        (saved((ids * 70000).astype("int32"), "TIFF"), ids * 70000),
    ]
    decode = cio.function(cio.decode_mask)
    for contents, expected in cases:
        assert_same(decode(contents), expected[..., None].astype("int32"))
    load = cio.function(lambda path: cio.load_mask(path, (3, 5), like="tf2"))
    assert_same(load(made.write(tmp_path, "ids.png", cases[0][0])), ids[1::2, 1::2, None].astype("int32"))
    for name, contents in (("colour.png", PNG), ("colour.bmp", saved(RGB, "BMP"))):
        with pytest.raises(tf.errors.InvalidArgumentError, match=f"{name}: it is a colour"):
            load(made.write(tmp_path, name, contents))


@pytest.mark.parametrize("inside_map", [False, True])
@pytest.mark.also_on("1.4")
@pytest.mark.slow
def test_a_bad_file_is_named_with_what_is_wrong(tmp_path, inside_map):
    bad = [(made.write(tmp_path, name, contents), words) for name, (contents, words) in made.BAD.items()]
    if RELEASE >= (1, 12):  # 1.4 escapes other alphabets in errors
        bad.append((made.write(tmp_path, "\u7167\u7247's [1].jpg", b""), "empty"))
    bad.append((tmp_path / "missing.jpg", "No such file"))
    paths = [path for path, _ in bad]
    if inside_map:
        iterator = cio.Iterator(cio.from_arrays(paths).map(lambda path: cio.load_image(path, (4, 4))))
    load = cio.function(lambda path: cio.load_image(path, (4, 4)))
    for path, words in bad:
        with pytest.raises(tf.errors.InvalidArgumentError if path.exists() else tf.errors.NotFoundError) as error:
            next(iterator) if inside_map else load(path)
        assert str(path) in message_of(error) and words in message_of(error)


def test_the_pixel_limit_is_adjustable():
    tight, loose = decoder(max_pixels=40 * 24 - 1), decoder(max_pixels=40 * 24)
    for contents in (JPEG, JPEG + b"trailer", PNG, saved(PHOTO, "BMP")):
        assert loose(contents).shape == (24, 40, 3)
        with pytest.raises(tf.errors.InvalidArgumentError, match="claims 40x24 pixels, over the limit of 959"):
            tight(contents)


def test_samples_without_a_standard_range_are_refused():
    with pytest.raises(tf.errors.InvalidArgumentError, match="floating-point samples"):
        decoder()(saved(RGB[..., 0].astype("f"), "TIFF"))


@pytest.mark.parametrize(
    "contents, options, error",
    [
        (3, {}, TypeError),
        ([PNG, PNG], {}, ValueError),
        (PNG, {"channels": 2}, ValueError),
        (PNG, {"dtype": tf.int32}, ValueError),
        (PNG, {"dct": "slow"}, ValueError),
    ],
    ids=["number", "vector", "channels", "dtype", "dct"],
)
def test_mistakes_raise_at_the_call(contents, options, error):
    with pytest.raises(error, match="decode_image"):
        cio.decode_image(contents, **options)


def test_jpeg_and_png_never_reach_python(monkeypatch):
    monkeypatch.setattr(Image, "open", None)
    decode = decoder(4, tf.float32, upright=True)
    assert [decode(contents).shape for contents in (JPEG, JPEG + b"trailer", PNG)] == [(24, 40, 4)] * 3
    with pytest.raises(tf.errors.InvalidArgumentError, match="not callable"):
        decode(saved(RGB, "BMP"))


@pytest.mark.also_on("1.4")
def test_native_only_builds_no_python_op_and_says_what_it_lacks():
    with cio.graph_mode() as session:
        pixels = cio.decode_image(saved(RGB, "BMP"), native_only=True)
        if RELEASE >= (1, 12):  # 1.4 has no regular expressions of its own
            assert "PyFunc" not in str(session.graph.as_graph_def())
        with pytest.raises(tf.errors.InvalidArgumentError, match="native_only=True reads only JPEG and PNG"):
            session.run(pixels)


@pytest.mark.releases("newest")
@pytest.mark.once
@pytest.mark.slow
def test_a_saved_model_runs_without_compat_io(tmp_path):
    path = made.write(tmp_path, "photo.jpg", JPEG + b"trailer")
    export = f"""
import tensorflow as tf, compat_io as cio
module = tf.Module()
module.load = tf.function(lambda path: cio.load_image(path, (12, 20), upright=True, native_only=True),
                          input_signature=[tf.TensorSpec([], tf.string)])
tf.saved_model.save(module, {str(tmp_path / "model")!r})
"""
    serve = f"""
import sys, numpy as np, tensorflow as tf
sys.modules["compat_io"] = None
np.save({str(tmp_path / "out.npy")!r}, tf.saved_model.load({str(tmp_path / "model")!r}).load({str(path)!r}))
"""
    python("-c", export)
    python("-c", serve)
    assert_same(np.load(str(tmp_path / "out.npy")), plain(lambda: tf.image.decode_jpeg(JPEG, 3))[::2, ::2])


def mutants(seed, count):
    draw = random.Random(seed)
    originals = [made.THUMBNAILED, made.THUMBNAILED + b"x", png(RGB, 8, 2, chunk(b"eXIf", made.exif_block(6)))]
    originals += [png(RGB[..., 0] % 4, 2, 3, chunk(b"PLTE", made.palette(4).tobytes())), *other_formats()[::2]]
    for _ in range(count):
        contents = bytearray(draw.choice(originals[:4] if draw.random() < 0.7 else originals))
        for _ in range(draw.randint(1, 4)):
            at = draw.randrange(min(len(contents), draw.choice([40, 900])))
            contents[at : at + draw.choice([0, 1, 1, 1, 9])] = [draw.choice([0, 0xFF, 0x7F, draw.randrange(256)])]
        yield bytes(contents[: draw.choice([None, None, draw.randrange(len(contents))])])


@pytest.mark.slow
def test_mutated_bytes_give_an_image_or_an_error():
    readers = [decoder(4, upright=True, max_pixels=10**6), cio.function(lambda c: cio.decode_mask(c, max_pixels=10**6))]
    outcomes = set()
    for contents in mutants(0, 60):
        for read in readers:
            try:
                outcomes.add(read(contents).ndim)
            except tf.errors.InvalidArgumentError:
                outcomes.add("error")
    assert outcomes == {3, "error"}


@pytest.mark.once
def test_a_header_of_endless_segments_ends():
    with pytest.raises(tf.errors.InvalidArgumentError):
        decoder()(b"\xff\xd8" + b"\xff\xe0\0\x02" * 5000)


@pytest.mark.releases("1.15", "newest")
@pytest.mark.slow
def test_the_public_suites_read_as_pillow_reads_them():
    decode = decoder(dct="accurate")
    wrong, readable = [], 0
    for path in [path for suite in ("png", "jpeg", "bmp", "gif") for path in samples(suite + "suite")]:
        try:
            expected = as_pillow_sees(path.read_bytes())
        except OSError:
            continue
        readable += 1
        # libjpeg builds round differently in upsampling and in CMYK: see the known differences.
        levels = 2 if path.suffix == ".jpg" else 0
        try:
            if np.abs(decode(path.read_bytes()).astype(int) - expected).max() > levels:
                wrong.append(path.name)
        except tf.errors.InvalidArgumentError:
            wrong.append(path.name)
    (claimed,) = re.findall(r"all\s+(\d+)\s+files", (ROOT / "README.md").read_text(encoding="utf-8"))
    refused = ["pal4rle.bmp"] if made.PILLOW < 13 else []  # which those versions misread
    assert (readable, wrong) == (int(claimed), refused)


@pytest.mark.releases("1.15", "newest")
@pytest.mark.slow
def test_real_photos_come_upright():
    decode = decoder(dct="accurate", upright=True)
    for path in samples("exif"):
        expected = ImageOps.exif_transpose(Image.open(io.BytesIO(path.read_bytes())))
        assert_same(decode(path.read_bytes()), np.asarray(expected))
