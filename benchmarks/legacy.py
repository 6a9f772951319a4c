"""What the drop-in and from_legacy cost beside the code that they carry."""

import os
from typing import Any, Callable, Iterator, List

import tensorflow as tf

import compat_io as cio
from benchmarks.timing import Contest, Work, drain

v1 = tf.compat.v1


def picture(api: Any, contents: Any) -> Any:
    image = api.image.central_crop(api.image.decode_jpeg(contents, 3), 0.875)
    return api.image.resize_images(image, (128, 128)) / 255.0


def dataset_pipeline(api: Any, paths: List[str]) -> Any:
    files = api.data.Dataset.from_tensor_slices(paths)
    return files.map(lambda path: picture(api, api.read_file(path)), os.cpu_count()).batch(32).prefetch(2)


def queue_pipeline(api: Any, paths: List[str]) -> Any:
    _, contents = api.WholeFileReader().read(api.train.string_input_producer(paths, num_epochs=1, shuffle=False))
    return api.train.batch([picture(api, contents)], 32, num_threads=os.cpu_count(), capacity=128)


def session_loop(input_fn: Callable[[], Any]) -> Work:
    """One whole run of a TF1 program: a graph, a session, its threads, and every batch."""

    def run() -> None:
        with tf.Graph().as_default(), v1.Session() as session:
            batch = input_fn()
            if isinstance(batch, tf.data.Dataset):
                batch = v1.data.make_one_shot_iterator(batch).get_next()
            session.run(v1.local_variables_initializer())
            coordinator = v1.train.Coordinator()
            threads = v1.train.start_queue_runners(session, coordinator) if v1.get_collection("queue_runners") else []
            try:
                while True:
                    session.run(batch)
            except tf.errors.OutOfRangeError:
                coordinator.request_stop()
                drain(thread.join() for thread in threads)  # Coordinator.join polls, which would slow the peer

    return run


def contests(paths: List[str]) -> Iterator[Contest]:
    cio.set_mode("eager")
    import compat_io.v1 as shim

    def bridged(pipeline: Callable[[Any, List[str]], Any]) -> Work:
        return lambda: drain(cio.from_legacy(lambda: pipeline(v1, paths)))

    datasets, queues = (
        session_loop(lambda: dataset_pipeline(v1, paths)),
        session_loop(lambda: queue_pipeline(v1, paths)),
    )
    through_shim = session_loop(lambda: dataset_pipeline(shim, paths))
    yield Contest("a pipeline through compat_io.v1", "tf.compat.v1", through_shim, datasets, 0.97)
    yield Contest("from_legacy, dataset pipeline", "its Session loop", bridged(dataset_pipeline), datasets, 0.95)
    yield Contest("from_legacy, queue pipeline", "its Session loop", bridged(queue_pipeline), queues, 0.85)
