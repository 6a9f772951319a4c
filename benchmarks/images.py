"""The image datasets against hand-written pipelines, and against Keras."""

import concurrent.futures
import functools
import os
import pathlib
from typing import Any, Callable, Iterator, List

import numpy as np
import tensorflow as tf
from PIL import Image

import compat_io as cio
from benchmarks import photos
from benchmarks.legacy import session_loop
from benchmarks.timing import Contest, Work, drain

v1 = tf.compat.v1
AUTOTUNE = tf.data.experimental.AUTOTUNE
SIZE, BATCH = (224, 224), 32
LARGE, SMALL = ((2048, 1536), 256), ((500, 375), 3072)
#: The two tf.data pipelines, both with AUTOTUNE and prefetch. The first gives compat_io's bits.
RESIZES_FIRST, CONVERTS_FIRST = "tf.data, resizing first", "tf.data, converting to float first"


def one_pass(dataset: Any) -> Work:
    """From the start of an iterator to its end, the way each mode's users would write it."""
    if tf.executing_eagerly():
        return lambda: drain(dataset)
    iterator = v1.data.make_initializable_iterator(dataset)
    element, session = iterator.get_next(), v1.Session()

    def run() -> None:
        session.run(iterator.initializer)
        try:
            while True:
                session.run(element)
        except tf.errors.OutOfRangeError:
            pass

    return run


def decoded(path: Any) -> Any:
    return tf.image.decode_jpeg(tf.io.read_file(path), 3)


def converted_and_resized(path: Any) -> Any:
    return tf.image.resize(tf.image.convert_image_dtype(decoded(path), tf.float32), SIZE)


def resized_and_scaled(path: Any) -> Any:
    """The fastest plain way to compat_io's own bits."""
    return tf.squeeze(v1.image.resize_bilinear(tf.expand_dims(decoded(path), 0), SIZE), 0) * (1 / 255)


def require_same_bits(ours: Any, peer: Any) -> None:
    one, other = (next(cio.iterate(dataset)) for dataset in (ours, peer))
    np.testing.assert_equal(one, other)


def tuned(paths: Any, load: Callable[..., Any] = resized_and_scaled) -> Any:
    return tf.data.Dataset.from_tensor_slices(paths).map(load, AUTOTUNE).batch(BATCH).prefetch(AUTOTUNE)


def queue_runners(paths: List[str]) -> Work:
    def input_fn() -> Any:
        path = v1.train.string_input_producer(paths, num_epochs=1, shuffle=False).dequeue()
        return v1.train.batch([resized_and_scaled(path)], BATCH, num_threads=os.cpu_count(), capacity=4 * BATCH)

    return session_loop(input_fn)


def with_pillow(path: str) -> np.ndarray:
    return np.asarray(Image.open(path).resize(SIZE, Image.BILINEAR), np.float32) * np.float32(1 / 255)


def with_opencv(path: str) -> np.ndarray:
    import cv2

    return cv2.resize(cv2.imread(path, cv2.IMREAD_COLOR_RGB), SIZE).astype(np.float32) * np.float32(1 / 255)


def thread_pool(paths: List[str], load: Callable[[str], np.ndarray]) -> Work:
    def batch(start: int) -> np.ndarray:
        return np.stack([load(path) for path in paths[start : start + BATCH]])

    def run() -> None:
        with concurrent.futures.ThreadPoolExecutor(os.cpu_count()) as pool:
            drain(pool.map(lambda start: batch(start).shape, range(0, len(paths), BATCH)))

    return run


def in_a_function(make: Callable[[], Any]) -> Work:
    @tf.function
    def count() -> Any:
        return make().reduce(0, lambda batches, _: batches + 1)

    return count


def pairs(paths: List[str], folder: pathlib.Path) -> Contest:
    masks = photos.write_masks(paths, folder / "masks")

    def load(path: Any, mask: Any) -> Any:
        ids = v1.image.resize_images(tf.image.decode_png(tf.io.read_file(mask), 1), SIZE, "nearest")
        return resized_and_scaled(path), tf.cast(ids, tf.int32)

    ours = cio.image_dataset(paths, masks=masks, size=SIZE, batch_size=BATCH, dtype=tf.float32)
    return Contest(
        "image_dataset, 500x375, with masks",
        RESIZES_FIRST,
        one_pass(ours),
        one_pass(tuned((paths, masks), load)),
        1,
    )


def class_folders(folder: pathlib.Path, photo: str) -> Iterator[Contest]:
    loaders = (
        lambda root: cio.image_folder(root, size=SIZE, dtype=tf.float32),
        lambda root: tf.keras.utils.image_dataset_from_directory(root, image_size=SIZE, seed=0, verbose=False),
    )
    peer = "Keras image_dataset_from_directory"
    yield Contest("image_folder, 500x375", peer, *(one_pass(load(folder)) for load in loaders), 1.25)
    many = functools.lru_cache(None)(lambda: photos.link(photo, folder.with_name("many"), 200, 1000))

    def start(load: Callable[[pathlib.Path], Any]) -> Any:
        batches = iter(load(many()))
        return next(batches), batches

    yield Contest(
        "image_folder, first batch of 200,000 files", peer, *(functools.partial(start, load) for load in loaders), 1
    )


def contests(pictures: List[Image.Image], scratch: pathlib.Path) -> Iterator[Contest]:
    is_tf2 = tf.__version__.startswith("2")
    for size, count in (LARGE, SMALL):
        large, folder = size == LARGE[0], scratch / str(size[0])
        paths = photos.write(pictures, folder, size, count)
        ours = functools.partial(cio.image_dataset, paths, size=SIZE, batch_size=BATCH, dtype=tf.float32)
        work, exact = "image_dataset, {}x{}".format(*size), one_pass(ours())
        require_same_bits(ours(), tuned(paths))
        same_bits = one_pass(tuned(paths))
        yield Contest(work, RESIZES_FIRST, exact, same_bits, 1)
        yield Contest(work, CONVERTS_FIRST, exact, one_pass(tuned(paths, converted_and_resized)), 2 if large else 1)
        if not is_tf2:
            continue
        limit = one_pass(tuned(paths, lambda path: tf.shape(decoded(path))))
        yield Contest(work, "tf.data that only reads and decodes", exact, limit, 0.85 if large else 0.8)
        if large:
            yield Contest(work + ", fast_decode", RESIZES_FIRST, one_pass(ours(fast_decode=True)), same_bits)
        else:
            traced = in_a_function(ours), in_a_function(functools.partial(tuned, paths))
            yield Contest(work + ", in tf.function", RESIZES_FIRST, *traced, 1)
            yield pairs(paths, scratch)
            yield from class_folders(folder, paths[0])
        yield Contest(work, "queue runners", exact, queue_runners(paths))
        yield Contest(work, "OpenCV on a thread pool", exact, thread_pool(paths, with_opencv))
        yield Contest(work, "Pillow on a thread pool", exact, thread_pool(paths, with_pillow))
