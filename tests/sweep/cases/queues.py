"""Queues, readers, and the batching of tf.train. They need a graph."""

import gzip
import pathlib

import numpy as np

from tests.sweep.cases.files import write_records
from tests.sweep.table import excuse, program, step

GRAPH = ["graph"]


def until_the_end(tf, run, tensors):
    found = []
    while True:
        try:
            found.append(run(tensors))
        except tf.errors.OpError as error:
            return [*found, type(error).__name__]


def _shapes(tf, tensors):
    return [tensor.shape for tensor in tf.nest.flatten(tensors)]


def drain(tf, run, tensors):
    """Everything that the queue runners give. Each runner ends before the next starts, so timing has no say."""
    run.tables()
    for runner in tf.get_collection(tf.GraphKeys.QUEUE_RUNNERS):
        for thread in runner.create_threads(run.session, daemon=True, start=True):
            thread.join()
    return _shapes(tf, tensors), until_the_end(tf, run, tensors)


@program(
    "queue.{FIFOQueue,QueueBase} queue.QueueBase.{close,dequeue,dequeue_many,dequeue_up_to,dtypes,enqueue,enqueue_many,"
    "from_list,is_closed,name,names,queue_ref,shapes,size}",
    ways=GRAPH,
)
def _(tf, run):
    def usual():
        queue = tf.queue.FIFOQueue(9, [tf.int32, tf.string], [[2], []], ["x", "s"])
        run(queue.enqueue({"x": [1, 2], "s": "a"}))
        run(queue.enqueue_many({"x": np.arange(8).reshape(4, 2), "s": list("bcde")}))
        twin = tf.queue.QueueBase(queue.dtypes, queue.shapes, queue.names, queue.queue_ref)
        found = [queue.name, queue.dtypes, queue.shapes, queue.names, run(twin.size()), run(queue.is_closed())]
        taken = [queue.dequeue(), queue.dequeue_many(2), queue.dequeue_up_to(5)]
        run(queue.close())
        return found, _shapes(tf, taken), [run(each) for each in taken], run.attempt(run, taken[0]), queue.is_closed()

    def chosen():
        queues = [tf.queue.FIFOQueue(2, tf.int32, []) for _ in range(2)]
        run([queue.enqueue(number) for number, queue in enumerate(queues)])
        return tf.queue.QueueBase.from_list(1, queues).dequeue()

    def misuse(use):
        queue = tf.queue.FIFOQueue(2, tf.int32, [[2]])
        run(queue.close())
        return run(use(queue))

    yield step("usual", usual)
    yield step("from a list", chosen)
    yield step("closed", misuse, lambda queue: queue.enqueue([[1, 2]]))
    yield step("wrong shape", misuse, lambda queue: queue.enqueue([[1, 2, 3]]))
    yield step("too few", misuse, lambda queue: queue.dequeue_many(2))
    yield step("none", misuse, lambda queue: queue.dequeue_many(0))


def _filled(tf, run, queue, rows, take):
    for row in rows:
        run(queue.enqueue(row))
    run(queue.close())
    taken = take(queue)
    return _shapes(tf, taken), until_the_end(tf, run, taken)


@program("queue.PaddingFIFOQueue", ways=GRAPH)
def _(tf, run):
    queue = tf.queue.PaddingFIFOQueue(9, [tf.float32, tf.string], [[None], [None]])
    rows = [([0.5] * size, ["a"] * (4 - size)) for size in (1, 3, 2)]
    return _filled(tf, run, queue, rows, lambda queue: queue.dequeue_up_to(2))


@program("queue.PriorityQueue", ways=GRAPH)
def _(tf, run):
    queue = tf.queue.PriorityQueue(9, [tf.string], [[]])
    return _filled(tf, run, queue, zip([3, -1, 3, 0, 3], "abcde"), lambda queue: queue.dequeue())


@program("queue.RandomShuffleQueue", ways=GRAPH)
def _(tf, run):
    def shuffled(seed, graph_seed):
        tf.set_random_seed(graph_seed)
        queue = tf.queue.RandomShuffleQueue(20, 3, tf.int32, [[]], seed=seed)
        return _filled(tf, run, queue, range(12), lambda queue: queue.dequeue_up_to(5))

    for seeds in ((4, None), (4, 9), (0, 0)):
        yield step(ascii(seeds), shuffled, *seeds)


def _names(tf, run, *names):
    queue = tf.FIFOQueue(9, tf.string, [[]])
    run(queue.enqueue_many([names]))
    run(queue.close())
    return queue


def _read(tf, run, reader, contents, count=None):
    for name, content in zip("abc", contents):
        pathlib.Path(name).write_bytes(content)
    names = _names(tf, run, *"abc"[: len(contents)])
    pair = reader.read(names) if count is None else reader.read_up_to(names, count)
    return _shapes(tf, pair), until_the_end(tf, run, pair), reader.num_records_produced()


@program("TextLineReader", ways=GRAPH)
def _(tf, run):
    texts = [b"h\none\r\n\nt\rwo", b"", b"\xef\xbb\xbfh\n\xff\n"]
    for skip, count in ((None, None), (1, 2), (9, None)):
        yield step(ascii((skip, count)), lambda s, c: _read(tf, run, tf.TextLineReader(s), texts, c), skip, count)


@program("WholeFileReader IdentityReader", each=True, ways=GRAPH)
def _(f, tf, run):
    yield step("files", lambda: _read(tf, run, f(), [b"\x00one", b""]))
    yield step("missing", lambda: f().read(_names(tf, run, "none")))


@program("FixedLengthRecordReader", ways=GRAPH)
def _(tf, run):
    def read(data, **options):
        return _read(tf, run, tf.FixedLengthRecordReader(3, **options), [data])

    data = bytes(range(14))
    for options in ({}, {"header_bytes": 1}, {"footer_bytes": 3}, {"hop_bytes": 2}, {"hop_bytes": 5}):
        yield step(ascii(options), read, data, **options)
    yield step("gzip", read, gzip.compress(data), encoding="GZIP")


@program("TFRecordReader", ways=GRAPH)
def _(tf, run):
    def read(kind, end=None):
        options = kind and tf.python_io.TFRecordOptions(kind)
        data = pathlib.Path(write_records(tf, "r", options)).read_bytes()
        return _read(tf, run, tf.TFRecordReader(options=options), [data, data[:end]])

    for args in ((None,), ("GZIP",), ("ZLIB",), (None, -9), (None, 25)):
        yield step(ascii(args), read, *args)


@program(
    "ReaderBase ReaderBase.{num_records_produced,num_work_units_completed,read,read_up_to,reader_ref,reset,"
    "restore_state,serialize_state,supports_serialize}",
    ways=GRAPH,
)
def _(tf, run):
    reader = tf.ReaderBase(tf.IdentityReader().reader_ref, supports_serialize=True)
    names = _names(tf, run, *"abcd")
    found = [reader.supports_serialize, run(reader.read(names)), run(reader.read_up_to(names, 2))]
    state = run(reader.serialize_state())
    run(reader.reset())
    found += [state, run(reader.num_records_produced())]
    run(reader.restore_state(state))
    return found, reader.num_records_produced(), reader.num_work_units_completed()


excuse("LMDBReader", "TensorFlow 2 has no kernel for it, and the table of names says so")


@program("train.{string_input_producer,input_producer}", each=True, ways=GRAPH)
def _(f, tf, run):
    def produce(names, **options):
        return drain(tf, run, f(names, num_epochs=2, **options).dequeue())

    yield step("shuffled", produce, list("abcde"), seed=3)
    yield step("in order", produce, list("abc"), shuffle=False)
    yield step("no epochs", lambda: f(["a"], num_epochs=0))


@program("train.{range_input_producer,slice_input_producer,limit_epochs}", ways=GRAPH)
def _(tf, run):
    train = tf.train
    columns = [np.arange(10).reshape(5, 2), list("abcde")]
    yield step("range", lambda: drain(tf, run, train.range_input_producer(5, 2, seed=3).dequeue()))
    yield step("slices", lambda: drain(tf, run, train.slice_input_producer(columns, 2, seed=3)))
    yield step("slices in order", lambda: drain(tf, run, train.slice_input_producer(columns, 1, shuffle=False)))
    yield step("limit", lambda: drain(tf, run, train.limit_epochs(tf.constant(1), 2)))


def _example(tf, kind):
    """The tensors of one example, seven times over."""
    n = tf.data.make_one_shot_iterator(tf.data.Dataset.range(7)).get_next()
    return n, {
        "dict": lambda: {"n": n, "s": tf.as_string(n)},
        "many": lambda: [tf.stack([n, -n])],
        "uneven": lambda: [tf.range(n), n],
        "sparse": lambda: [tf.SparseTensor([[n]], [n], [n + 1]), n],
    }[kind]()


@program("train.{batch,batch_join,maybe_batch,maybe_batch_join}", each=True, ways=GRAPH)
def _(f, tf, run):
    yield from _batching(f, tf, run, {})
    yield step("padded", _batches, f, tf, run, "uneven", dynamic_pad=True)


@program("train.{shuffle_batch,shuffle_batch_join,maybe_shuffle_batch,maybe_shuffle_batch_join}", each=True, ways=GRAPH)
def _(f, tf, run):
    yield from _batching(f, tf, run, {"min_after_dequeue": 2, "seed": 5})


def _batches(f, tf, run, kind, **options):
    n, tensors = _example(tf, kind)
    if "maybe" in f.__name__:
        options["keep_input"] = tf.not_equal(n, 2)
    return drain(tf, run, f([tensors] if "join" in f.__name__ else tensors, batch_size=3, capacity=32, **options))


def _batching(f, tf, run, options):
    yield step("dict", _batches, f, tf, run, "dict", allow_smaller_final_batch=True, **options)
    yield step("many", _batches, f, tf, run, "many", enqueue_many=True, **options)
    yield step("sparse", _batches, f, tf, run, "sparse", **options)
    yield step("no shape", _batches, f, tf, run, "uneven", **options)


@program("train.{QueueRunner,add_queue_runner,start_queue_runners,Coordinator}", ways=GRAPH)
def _(tf, run):
    def fill(last):
        numbers = tf.data.Dataset.from_tensor_slices(["1", last]).map(tf.string_to_number)
        queue = tf.FIFOQueue(5, tf.float32, [[]])
        enqueue = queue.enqueue(tf.data.make_one_shot_iterator(numbers).get_next())
        tf.train.add_queue_runner(tf.train.QueueRunner(queue, [enqueue]))
        element, coordinator = queue.dequeue(), tf.train.Coordinator()
        threads = tf.train.start_queue_runners(run.session, coordinator)
        found = until_the_end(tf, run, element)
        coordinator.request_stop()
        return len(threads), found, run.attempt(coordinator.join, threads)

    yield step("to the end", fill, "2")
    yield step("an error", fill, "two")
