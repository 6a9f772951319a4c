"""Queue threads and private sessions: they stop when a pass does, and their errors reach the caller."""

import gc
import threading

import numpy as np
import pytest
import tensorflow as tf

import compat_io as cio
from compat_io.bridge.convert import elements
from tests.bridge.test_from_legacy import Dataset, counted, numbers, read, table_of
from tests.support import RELEASE, plain, python, v1


def endless():
    return v1.train.batch([v1.train.range_input_producer(5, shuffle=False).dequeue()], 2, num_threads=2)


def open_sessions():
    return sum(not item._closed for item in gc.get_objects() if type(item) is v1.Session)


@pytest.fixture(autouse=True)
def no_threads_are_left():
    before = own_threads()
    yield
    assert own_threads() == before


def own_threads():
    """Python's threads, without the records that it keeps of TensorFlow's."""
    # These let go of an abandoned pass on their next call, and then a thread stops it.
    if RELEASE < (1, 12) or (RELEASE < (1, 15) and cio.mode() == "eager"):
        plain(lambda: tf.zeros([]))
        for thread in threading.enumerate():
            if thread.name == "compat_io-stop":
                thread.join()
    return sum(not isinstance(thread, threading._DummyThread) for thread in threading.enumerate())


def test_threads_stop_at_the_end():
    before = threading.enumerate()
    assert numbers(cio.from_legacy(lambda: v1.train.batch([counted(4)], 2))) == [[0, 1], [2, 3]]
    assert set(threading.enumerate()) <= set(before)


def test_threads_stop_on_break():
    before = own_threads()
    dataset = cio.from_legacy(endless)
    for _ in dataset if cio.mode() == "eager" else cio.iterate(dataset):
        assert own_threads() > before
        break
    assert own_threads() == before


def test_threads_stop_after_take_while_the_iterator_lives():
    before = own_threads()
    with cio.Iterator(cio.from_legacy(endless).take(3)) as iterator:
        assert len(list(iterator)) == 3
        assert own_threads() == before


def test_threads_stop_behind_a_prefetch():
    assert len(read(cio.from_legacy(endless).prefetch(4), 2)) == 2


@pytest.mark.once
def test_threads_stop_when_elements_is_dropped():
    before = own_threads()
    generator = elements(endless)
    next(generator)
    assert own_threads() > before
    del generator


def test_two_pipelines_at_once():
    dataset = cio.from_legacy(lambda: counted(50))
    assert read(tf.data.Dataset.zip((dataset, dataset.skip(1)))) == [(n, n + 1) for n in range(49)]


@pytest.mark.slow
def test_abandoned_passes_leave_nothing(mode):
    def native():
        return Dataset.from_tensors("a").repeat().map(table_of(["a"]).lookup).prefetch(2)

    datasets = [cio.from_legacy(endless), cio.from_legacy(native)]

    def abandon(times):
        for dataset in datasets * times:
            next(cio.iterate(dataset))
        gc.collect()
        return own_threads(), open_sessions(), mode == "graph" and v1.get_default_graph().version

    assert abandon(1) == abandon(5)


def failing(error_at):
    def check(n):
        if n == error_at:
            raise KeyError("sample 3 is bad")
        return n

    checked = v1.py_func(check, [counted(6)], tf.int32)
    checked.set_shape([])
    return v1.train.batch([checked], 1)


def test_an_error_in_a_thread_follows_the_good_elements_and_is_never_the_end():
    with cio.Iterator(cio.from_legacy(lambda: failing(3))) as iterator:
        assert [next(iterator).tolist() for _ in range(3)] == [[0], [1], [2]]
        for _ in range(2):
            with pytest.raises(tf.errors.OpError, match="sample 3 is bad") as caught:
                next(iterator)
            assert not isinstance(caught.value, tf.errors.OutOfRangeError)


@pytest.mark.once
def test_a_missing_file_is_named(tmp_path):
    def input_fn():
        files = v1.train.string_input_producer([str(tmp_path / "gone.png")], num_epochs=1)
        return v1.train.batch([v1.WholeFileReader().read(files)[1]], 1)

    with pytest.raises(tf.errors.OpError, match=r"NotFoundError.*gone\.png"):
        read(cio.from_legacy(input_fn))
    with pytest.raises(tf.errors.NotFoundError, match=r"gone\.png"):
        list(elements(input_fn))


def test_bad_data_in_a_thread_keeps_its_class():
    def input_fn():
        return v1.train.batch([v1.string_to_number(v1.train.string_input_producer(["1", "one"]).dequeue())], 4)

    with pytest.raises(tf.errors.InvalidArgumentError, match="one"):
        read(cio.from_legacy(input_fn))


def test_reading_goes_on_after_a_bad_element_outside_the_threads():
    def input_fn():
        return v1.string_to_number(v1.train.string_input_producer(["1", "x", "3"], 1, shuffle=False).dequeue())

    with cio.Iterator(cio.from_legacy(input_fn)) as iterator:
        assert next(iterator) == 1
        with pytest.raises(tf.errors.InvalidArgumentError):
            next(iterator)
        assert list(iterator) == [3]


@pytest.mark.once
def test_an_init_op_may_read_a_queue_but_not_run_out():
    def input_fn(count):
        queue = v1.train.range_input_producer(count, num_epochs=1, shuffle=False)
        return cio.LegacyInput(queue.dequeue(), init=queue.dequeue_many(2))

    assert numbers(cio.from_legacy(lambda: input_fn(4))) == [2, 3]
    with pytest.raises(tf.errors.InvalidArgumentError, match="ran out of data while starting"):
        read(cio.from_legacy(lambda: input_fn(1)))


def no_runner():
    return v1.FIFOQueue(4, tf.int32, [()], name="lonely").dequeue()


def unregistered_runner():
    queue = v1.FIFOQueue(4, tf.string, [()], name="lonely")
    v1.train.QueueRunner(queue, [queue.enqueue("a")])
    return v1.train.batch([v1.WholeFileReader().read(queue)[1]], 2)


def filled_from_itself():
    queue = v1.FIFOQueue(4, tf.int32, [()], name="lonely")
    v1.train.add_queue_runner(v1.train.QueueRunner(queue, [queue.enqueue(queue.dequeue())]))
    return queue.dequeue()


def read_inside_map():
    queue = v1.FIFOQueue(4, tf.int32, [()], name="lonely")
    return Dataset.range(3).map(lambda _: queue.dequeue())


@pytest.mark.parametrize("input_fn", [no_runner, unregistered_runner, filled_from_itself, read_inside_map])
@pytest.mark.once
def test_a_queue_that_nothing_fills_is_refused(input_fn):
    with pytest.raises(ValueError, match=r"nothing fills the queue .*'lonely'"):
        cio.from_legacy(input_fn)


@pytest.mark.once
def test_a_queue_that_init_fills_ends_when_it_is_empty():
    def input_fn():
        queue = v1.FIFOQueue(8, tf.int32, [()])
        return cio.LegacyInput(queue.dequeue(), init=queue.enqueue_many([[4, 5, 6]]))

    assert numbers(cio.from_legacy(input_fn)) == [4, 5, 6]


@pytest.mark.once
def test_runners_in_other_collections_and_conditional_enqueues():
    def input_fn():
        queue = v1.FIFOQueue(4, tf.int32, [()])
        v1.train.add_queue_runner(v1.train.QueueRunner(queue, [queue.enqueue(counted(8))]), collection="mine")
        n = queue.dequeue()
        return v1.train.maybe_batch([n], tf.equal(n % 2, 0), 2)

    assert numbers(cio.from_legacy(input_fn)) == [[0, 2], [4, 6]]


LEFT_RUNNING = """
import tensorflow as tf, compat_io as cio
from compat_io.bridge.convert import elements
v1 = getattr(tf.compat, "v1", tf)

def input_fn():
    n = v1.train.range_input_producer(5).dequeue()
    return v1.train.batch([tf.matmul(tf.ones([99, 99]), tf.fill([99, 99], tf.cast(n, tf.float32)))], 2, 3, 10 ** 4)

dataset = cio.from_legacy(input_fn)
kept = [cio.iterate(dataset.prefetch(10 ** 4)), cio.iterate(dataset), elements(input_fn)]
print([next(each).shape for each in kept])
raise SystemExit(3)
"""


@pytest.mark.releases("1.4", "1.14", "1.15", "newest")
@pytest.mark.slow
@pytest.mark.also_on("1.4", "1.14")
def test_a_program_may_exit_with_threads_running(mode):
    done = python("-c", LEFT_RUNNING, env={"COMPAT_IO_MODE": mode}, check=False, timeout=100)
    assert (done.returncode, done.stdout.count("(2, 99, 99)")) == (3, 3), done.stderr
    assert "Traceback" not in done.stderr


@pytest.mark.since("2.15")
@pytest.mark.skipif(cio.mode() == "graph", reason="Keras 3 has no graph mode")
@pytest.mark.parametrize("queue", [False, True])
def test_keras_trains_for_several_epochs(queue):
    xs = np.arange(8, dtype=np.float32).reshape(8, 1) / 8

    def input_fn():
        if not queue:
            return Dataset.from_tensor_slices(({"x": xs}, 2 * xs)).batch(4)
        x, y = v1.train.batch(v1.train.slice_input_producer([xs, 2 * xs], num_epochs=1, shuffle=False), 4)
        return {"x": x}, y

    def train(dataset):
        x = tf.keras.Input((1,), name="x")
        model = tf.keras.Model({"x": x}, tf.keras.layers.Dense(1, kernel_initializer="zeros")(x))
        model.compile("sgd", "mse")
        return model.fit(dataset, epochs=3, verbose=0, shuffle=False).history["loss"]

    losses = train(cio.from_legacy(input_fn))
    assert losses == train(tf.data.Dataset.from_tensor_slices(({"x": xs}, 2 * xs)).batch(4))
    assert losses[0] > losses[1] > losses[2]
