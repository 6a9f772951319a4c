"""What the drop-in and from_legacy cost beside the code that they carry."""

import os
import pathlib
from typing import Any, Callable, Iterator, List

import tensorflow as tf

import compat_io as cio
from benchmarks.timing import Contest, Work, drain

v1 = tf.compat.v1
Pipeline = Callable[[Any, List[str]], Any]
ROWS = 100_000


def picture(api: Any, contents: Any) -> Any:
    image = api.image.central_crop(api.image.decode_jpeg(contents, 3), 0.875)
    return api.image.resize_images(image, (128, 128)) / 255.0


def dataset_pipeline(api: Any, paths: List[str]) -> Any:
    files = api.data.Dataset.from_tensor_slices(paths)
    return files.map(lambda path: picture(api, api.read_file(path)), os.cpu_count()).batch(32).prefetch(2)


def queue_pipeline(api: Any, paths: List[str]) -> Any:
    _, contents = api.WholeFileReader().read(api.train.string_input_producer(paths, num_epochs=1, shuffle=False))
    return api.train.batch([picture(api, contents)], 32, num_threads=os.cpu_count(), capacity=128)


def text_pipeline(api: Any, paths: List[str]) -> Any:
    rows = api.data.TextLineDataset(paths).map(lambda line: api.decode_csv(line, [[0.0], [0], [""]]))
    return rows.shuffle(1000, seed=0).batch(32).prefetch(2)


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


def contests(paths: List[str], scratch: pathlib.Path) -> Iterator[Contest]:
    cio.set_mode("eager")
    import compat_io.v1 as shim

    def own_loop(pipeline: Pipeline, files: List[str], api: Any = v1) -> Work:
        return session_loop(lambda: pipeline(api, files))

    def bridged(kind: str, pipeline: Pipeline, files: List[str], target: float) -> Contest:
        def ours() -> Any:
            return drain(cio.from_legacy(lambda: pipeline(v1, files)))

        return Contest(f"from_legacy, {kind} pipeline", "its Session loop", ours, own_loop(pipeline, files), target)

    through_shim, plain = own_loop(dataset_pipeline, paths, shim), own_loop(dataset_pipeline, paths)
    yield Contest("a pipeline through compat_io.v1", "tf.compat.v1", through_shim, plain, 0.97)
    yield bridged("image dataset", dataset_pipeline, paths, 0.95)
    table = scratch / "rows.csv"
    table.write_text("".join(f"{n / 8},{n},row {n}\n" for n in range(ROWS)), encoding="utf-8")
    yield bridged("CSV dataset", text_pipeline, [str(table)], 0.95)
    yield bridged("queue", queue_pipeline, paths, 0.85)
