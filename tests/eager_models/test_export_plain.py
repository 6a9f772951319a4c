"""What a serving function may use goes through a plain ``tf.saved_model.save``: with no Python op, or not at all."""

import itertools

import numpy as np
import pytest
import tensorflow as tf
from PIL import Image

import compat_io as cio
import compat_io.v1 as legacy
from tests.images import made
from tests.images.made import JPEG, PHOTO, PNG, RGB, chunk, png, saved
from tests.support import assert_same, message_of, plain, v1

pytestmark = [pytest.mark.since("2.4"), pytest.mark.also_on("2.8"), pytest.mark.slow]

if not hasattr(tf, "TensorSpec"):
    pytest.skip("this release has no TensorSpec", allow_module_level=True)

TEXT, LINES = tf.TensorSpec([], tf.string), tf.TensorSpec([None], tf.string)
TURNED = made.with_segment(JPEG, b"\xff\xe1", b"Exif\0\0" + made.exif_block(6))
DEEP = png(RGB.astype(np.uint16) * 251, 16, 2)
MASK = png(RGB[..., 0] % 4, 2, 3, chunk(b"PLTE", made.palette(4).tobytes()))
BMP, GIF = saved(RGB, "BMP"), saved(Image.fromarray(RGB).quantize(16), "GIF", transparency=3)


@pytest.fixture(autouse=True)
def eager(mode):
    if mode != "eager":
        pytest.skip("tf.saved_model.save is for eager programs")


def module(fn, spec=TEXT, **parts):
    root = tf.Module()
    for name, part in parts.items():
        setattr(root, name, part)
    root.serve = tf.function(lambda value: fn(value), input_signature=[spec], autograph=False)
    return root


def reloaded(root, folder):
    tf.saved_model.save(root, str(folder))
    assert b"PyFunc" not in (folder / "saved_model.pb").read_bytes()
    return tf.saved_model.load(str(folder))


def arrays(value):
    return [each.numpy() for each in tf.nest.flatten(value, expand_composites=True)]


def test_a_function_that_has_read_a_bmp_is_saved_without_pillow_and_still_reads_one(tmp_path):
    root = module(cio.decode_image)
    assert_same(root.serve(BMP).numpy(), RGB)
    served = reloaded(root, tmp_path)
    assert_same(served.serve(JPEG).numpy(), plain(lambda: tf.image.decode_jpeg(JPEG, 3)))
    assert_same(served.serve(PNG).numpy(), made.as_pillow_sees(PNG))
    for contents in (BMP, GIF, saved(RGB, "TIFF"), saved(PHOTO, "WEBP")):
        with pytest.raises(tf.errors.InvalidArgumentError, match="a SavedModel reads only JPEG and PNG"):
            served.serve(contents)
    for name in ("empty.jpg", "cut.jpg", "huge.png"):
        with pytest.raises(tf.errors.InvalidArgumentError, match=made.BAD[name][1]):
            served.serve(made.BAD[name][0])
    assert_same(root.serve(BMP).numpy(), RGB)


def test_a_trace_that_holds_pillow_is_refused(tmp_path):
    root = module(cio.decode_image)
    with pytest.raises(ValueError, match="native_only=True"):
        tf.saved_model.save(root, str(tmp_path), root.serve.get_concrete_function())


def test_a_graph_of_tensorflow_1_never_calls_another_decoder():
    def token(**options):
        with tf.Graph().as_default() as graph:
            cio.decode_image(v1.placeholder(tf.string, []), **options)
        graph = graph.as_graph_def()
        nodes = itertools.chain(graph.node, *(function.node_def for function in graph.library.function))
        return next(node.attr["token"].s for node in nodes if node.op == "PyFunc").split(b" ", 1)[1]

    assert len({token(), token(channels=1), token(upright=True)}) == 3


def test_the_options_of_the_decoders(tmp_path):
    def decode(path):
        contents = cio.read_file(path)
        return [
            cio.decode_image(contents, 1, tf.float32, dct="accurate"),
            cio.load_image(path, (5, 7), channels=4, dtype=tf.uint16, upright=True, fast_decode=True, fit="pad"),
        ]

    served = reloaded(module(decode), tmp_path / "model")
    for contents in (TURNED, DEEP, MASK):
        path = str(made.write(tmp_path, "picture", contents))
        assert_same(arrays(served.serve(path)), arrays(decode(path)))


def test_masks(tmp_path):
    served = reloaded(module(cio.decode_mask), tmp_path)
    assert_same(served.serve(MASK).numpy(), np.int32(RGB[..., :1] % 4))
    with pytest.raises(tf.errors.InvalidArgumentError) as error:
        served.serve(GIF)
    assert "a SavedModel reads only" in message_of(error)


def test_resizing_and_splitting(tmp_path):
    def prepare(lines):
        first, second = cio.split_columns(cio.tap(lines, len), ",", [tf.string, tf.float32])
        picture = second[:, None, None] * np.float32(RGB[0])
        return [
            [cio.split(first, like=like, output=form) for like in ("tf1", "tf2") for form in ("sparse", "ragged")],
            [cio.resize(picture, (5, 7), method, fit="crop") for method in ("bilinear", "nearest", "bicubic", "area")],
            cio.convert_dtype(cio.resize(picture / 512, (5, 7), "lanczos3", like="tf2"), tf.uint8),
        ]

    lines = tf.constant(["a  b,0.5", "c,2"])
    assert_same(arrays(reloaded(module(prepare, LINES), tmp_path).serve(lines)), arrays(prepare(lines)))


def test_the_drop_ins_decoders_read_each_format_when_served(tmp_path):
    image = legacy.image
    root = module(lambda contents: image.decode_image(contents, 3))
    cases = {"decode_jpeg": JPEG, "decode_png": PNG, "decode_gif": GIF, "decode_bmp": BMP + b"\0\0"}
    for name in cases:
        setattr(root, name, module(getattr(image, name)).serve)
    served = reloaded(root, tmp_path)
    for name, contents in cases.items():
        assert_same(getattr(served, name)(contents).numpy(), getattr(image, name)(contents).numpy())
        assert_same(served.serve(contents).numpy(), image.decode_image(contents, 3).numpy())


def test_each_sort_of_table_takes_its_vocabulary_along(tmp_path):
    words = made.write(tmp_path, "words.txt", b"a\nb\n")
    lookup, path, listed = legacy.contrib.lookup, str(words), ["a", "b"]
    changed = lookup.MutableHashTable(tf.string, tf.int64, -1)
    changed.insert(listed, np.int64([0, 1]))
    # One bucket, so a word that is not listed gets the next id.
    tables = [
        (lookup.index_table_from_file(path), -1),
        (lookup.index_table_from_file(path, num_oov_buckets=1), 2),
        (lookup.string_to_index_table_from_file(path, num_oov_buckets=1, vocab_size=2), 2),
        (lookup.index_table_from_tensor(listed, num_oov_buckets=1), 2),
        (lookup.IdTableWithHashBuckets(lookup.HashTable(lookup.TextFileIdTableInitializer(path), -1), 1), 2),
        (legacy.lookup.StaticVocabularyTable(lookup.TextFileIdTableInitializer(path), 1), 2),
        (changed, -1),
    ]
    back = lookup.index_to_string_table_from_file(path)

    def ids(text):
        return [table.lookup(text) for table, _ in tables], back.lookup(tf.constant([1, 5], tf.int64))

    tf.saved_model.save(module(ids, LINES, tables=[table for table, _ in tables], back=back), str(tmp_path / "model"))
    words.unlink()
    found, names = tf.saved_model.load(str(tmp_path / "model")).serve(["b", "z"])
    assert [each.tolist() for each in arrays(found)] == [[1, other] for _, other in tables]
    assert names.numpy().tolist() == [b"b", b"UNK"]
