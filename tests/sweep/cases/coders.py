"""Decoding and encoding pictures and sound. Pillow made the files in pictures/ from noise."""

import io
import wave

import numpy as np

from tests.sweep.cases._pictures import batch, small
from tests.sweep.cases.seeds import EARLY
from tests.sweep.table import ACCEPTS_MORE, HERE, KNOWS_MORE, call, calls, fed, picture, program

_PATHS = [*(HERE / "pictures").iterdir(), *(HERE.parent / "golden").glob("*.[jp][pn]g")]
FILES = {path.name: path.read_bytes() for path in _PATHS}
FILES.update(text=b"no picture at all", empty=b"", cut=FILES["420.jpg"][:900], cut_png=FILES["rgb.png"][:400])
FILES["padded.bmp"] = FILES["rgb.bmp"] + bytes(2)  # as Photoshop saves it
JPEGS = ("420.jpg", "444.jpg", "440.jpg", "gray.jpg", "cmyk.jpg", "progressive.jpg")
PNGS = ("rgb.png", "rgba.png", "gray.png", "gray16.png", "palette.png")
GIFS = ("still.gif", "moving.gif", "transparent.gif", "commented.gif", "moving_transparent.gif")
BMPS = ("rgb.bmp", "rgba.bmp", "gray.bmp", "padded.bmp")
BROKEN = ("text", "empty", "cut", "cut_png")
#: A file's contents are a scalar, so the other ways tell nothing new.
WAYS = ("static", "map", "eager")


def decoding(name, *args, **kwargs):
    trial = call(fed(FILES[name]), *args, **kwargs)
    trial.label = f"{name} {call(*args, **kwargs).label}".strip()
    return trial


@calls("image.decode_jpeg", ways=WAYS)
def _(tf):
    for name in (*JPEGS, *PNGS, *GIFS, "rgb.bmp", *BROKEN):
        for channels in (0, 1, 3):
            yield decoding(name, channels)
    for name in JPEGS[:2]:
        for ratio in (2, 8, 3):
            yield decoding(name, ratio=ratio)
        for method in ("INTEGER_FAST", "INTEGER_ACCURATE"):
            yield decoding(name, dct_method=method)
        yield decoding(name, fancy_upscaling=False)
    yield decoding("420.jpg", 4)
    yield decoding("rgba.png", 4)
    yield decoding("cut", try_recover_truncated=True, acceptable_fraction=0.1)
    yield call(fed([FILES["420.jpg"]]))


@calls("image.decode_png", ways=WAYS, expect=ACCEPTS_MORE)
def _(tf):
    for name in (*PNGS, "420.jpg", "still.gif", "transparent.gif", "rgb.bmp", *BROKEN):
        for channels in (0, 1, 3, 4):
            yield decoding(name, channels)
        yield decoding(name, dtype=tf.uint16)
    yield decoding("rgba.png", 2)


@calls("image.decode_gif", ways=WAYS)
def _(tf):
    for name in (*GIFS, "420.jpg", "rgb.png", "rgb.bmp", *BROKEN):
        yield decoding(name)


@calls("image.decode_bmp", ways=WAYS, expect=ACCEPTS_MORE)
def _(tf):
    yield decoding("gray.bmp", channels=1)
    for name in (*BMPS, "420.jpg", "text", "empty"):
        for channels in (0, 1, 3, 4):
            yield decoding(name, channels)


@calls("image.decode_image", ways=WAYS, expect=KNOWS_MORE)
def _(tf):
    for name in (*JPEGS, *PNGS, *GIFS, *BMPS, *BROKEN):
        for channels, animated in ((None, True), (1, True), (3, True), (4, True), (3, False)):
            trial = decoding(name, channels) if animated else decoding(name, channels, expand_animations=False)
            yield trial.only(*(WAYS if channels == 3 and animated else ("static", "eager")))
    for name in ("420.jpg", "rgb.png", "gray16.png", "transparent.gif", "rgba.bmp"):
        for dtype in (tf.float32, tf.uint16, tf.float16, tf.float64, tf.int32):
            yield decoding(name, dtype=dtype).only("static", "eager")
    yield decoding("444.jpg", dtype=tf.float64).quick()
    yield decoding("420.jpg", 2)


@calls("image.decode_{image,gif,jpeg,png}", ways=WAYS)
def transparent(tf):
    yield decoding("commented.gif")


@calls("image.decode_image", ways=WAYS)
def of_32_bits(tf):
    yield decoding("rgba.bmp", channels=3)


@calls("image.decode_and_crop_jpeg", ways=WAYS)
def _(tf):
    for name in JPEGS:
        yield decoding(name, [1, 3, 7, 5], channels=3)
    for window in (fed([2, 2, 9, 9]), fed([2, 2, 9, 9], "int64"), [0, 0, 900, 9], [0, 0, 0, 0]):
        yield decoding("420.jpg", window)
    for name in ("rgb.png", "transparent.gif"):
        yield decoding(name, fed([1, 3, 7, 5]))


@calls("image.{extract_jpeg_shape,is_jpeg}", ways=WAYS)
def _(tf):
    for name in (*JPEGS, "rgb.png", *BROKEN):
        yield decoding(name)


@calls("image.extract_jpeg_shape", ways=WAYS, quick=False)
def as_int64(tf):
    yield decoding("420.jpg", tf.int64)


@calls("image.encode_jpeg")
def _(tf):
    for image in (small("uint8"), small("uint8", 1), small("uint8", 4), small(), batch("uint8")):
        yield call(image)
    for options in (
        {"quality": 30},
        {"quality": 101},
        {"progressive": True},
        {"optimize_size": True, "chroma_downsampling": False},
        {"format": "grayscale"},
        {"format": "rgb", "density_unit": "cm", "x_density": 72, "xmp_metadata": "<x/>"},
    ):
        yield call(small("uint8"), **options)
    yield call(fed(picture(375, 500, 3)))


@calls("image.encode_png")
def _(tf):
    for channels in (3, 1, 2, 4, 5):
        yield call(small("uint8", channels))
    for image in (small("uint16"), small(), fed(picture(375, 500, 3) // 64)):
        yield call(image)
    yield call(batch("uint8")).expect(ACCEPTS_MORE)
    for compression in (0, 9):
        yield call(small("uint8"), compression)


def _then_decoded(f, tf, image, **options):
    return tf.image.decode_jpeg(f(image, **options))


@calls("image.encode_jpeg", through=_then_decoded, ways=WAYS, quick=False)
def and_decoded(tf):
    yield call(fed(picture(1080, 1920, 3)), quality=80)
    yield call(fed(picture(375, 500, 3)), progressive=True)


@program("get_seed", ways=["graph"], expect=EARLY)
def after_decoding(tf, run):
    """The ops that the drop-in adds leave the seeds of later ops as they were."""

    def calls_made():
        image, text, boxes = tf.image, tf.constant(""), tf.ones([1, 4])
        yield image.decode_gif(text), image.decode_bmp(b"BM"), image.decode_and_crop_jpeg(text, [0, 0, 1, 1])
        yield image.flip_left_right(image.decode_image(text)), image.decode_image(b"BM", dtype=tf.uint16)
        yield image.per_image_standardization(image.decode_image(text, 3, tf.float32, expand_animations=False))
        yield image.non_max_suppression(boxes, [1.0], 5), image.non_max_suppression_padded(boxes, [1.0], 5)
        yield image.non_max_suppression_with_scores(boxes, [1.0], 5, soft_nms_sigma=0.5)

    tf.set_random_seed(1)
    return [tf.get_seed(None) for _ in calls_made()]


def sound(channels, width=2):
    contents = io.BytesIO()
    with wave.open(contents, "wb") as file:
        file.setparams((channels, width, 16000, 0, "NONE", ""))
        file.writeframes(picture(50 * channels * width).tobytes())
    return contents.getvalue()


def _with_chunk(contents, tag):
    """A chunk before the samples, where editors keep their notes."""
    body = contents[8:36] + tag + (4).to_bytes(4, "little") + b"INFO" + contents[36:]
    return b"RIFF" + len(body).to_bytes(4, "little") + body


@calls("audio.decode_wav", ways=WAYS)
def _(tf):
    for channels in (1, 2):
        for options in ({}, {"desired_channels": 1, "desired_samples": 20}, {"desired_channels": 3}):
            yield call(fed(sound(channels)), **options)
    yield call(fed(sound(1)), desired_samples=80)
    for contents in (sound(1, 1), sound(1, 3), sound(1)[:70], b"", _with_chunk(sound(1), b"LIST")):
        yield call(fed(contents))
    for tag in (b"fact", b"JUNK", b"PEAK", b"cue "):
        yield call(fed(_with_chunk(sound(1), tag)))


@calls("audio.encode_wav", expect=ACCEPTS_MORE)
def _(tf):
    samples = picture(50, 2, dtype="float32") * 3 - 1.5
    for rate in (16000, fed(44100), fed(44100, "int64"), 0):
        yield call(fed(samples), rate)
    for other in (samples[:, :1], samples[:0], samples.astype(np.float64)):
        yield call(fed(other), 8000)
