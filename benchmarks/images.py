"""image_dataset against hand-written pipelines."""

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


def tuned(paths: List[str], load: Callable[[Any], Any]) -> Work:
    return one_pass(tf.data.Dataset.from_tensor_slices(paths).map(load, AUTOTUNE).batch(BATCH).prefetch(AUTOTUNE))


def queue_runners(paths: List[str]) -> Work:
    def input_fn() -> Any:
        path = v1.train.string_input_producer(paths, num_epochs=1, shuffle=False).dequeue()
        return v1.train.batch([converted_and_resized(path)], BATCH, num_threads=os.cpu_count(), capacity=4 * BATCH)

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


def contests(pictures: List[Image.Image], scratch: pathlib.Path) -> Iterator[Contest]:
    is_tf2 = tf.__version__.startswith("2")
    for size, count in (LARGE, SMALL) if is_tf2 else (LARGE,):
        large, folder = size == LARGE[0], scratch / str(size[0])
        paths = photos.write(pictures, folder, size, count)
        ours = functools.partial(cio.image_dataset, paths, size=SIZE, batch_size=BATCH, dtype=tf.float32)
        work, exact = "image_dataset, {}x{}".format(*size), one_pass(ours())
        hand_tuned = tuned(paths, converted_and_resized)
        yield Contest(work, "hand-tuned tf.data", exact, hand_tuned, 2 if large else 1)
        if not is_tf2:
            return
        limit = tuned(paths, lambda path: tf.shape(decoded(path)))
        yield Contest(work, "tf.data that only reads and decodes", exact, limit, 0.85 if large else None)
        if large:
            yield Contest(work + ", fast_decode", "hand-tuned tf.data", one_pass(ours(fast_decode=True)), hand_tuned, 4)
        else:
            keras = tf.keras.utils.image_dataset_from_directory(folder, None, image_size=SIZE, shuffle=False)
            yield Contest(work, "Keras image_dataset_from_directory", exact, one_pass(keras), 1)
        yield Contest(work, "queue runners", exact, queue_runners(paths))
        yield Contest(work, "OpenCV on a thread pool", exact, thread_pool(paths, with_opencv))
        yield Contest(work, "Pillow on a thread pool", exact, thread_pool(paths, with_pillow))
