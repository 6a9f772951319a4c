"""from_legacy gives what the pipeline's own Session loop gives. That loop, in plain TensorFlow, is the oracle."""

import collections
import gc
import itertools

import numpy as np
import pytest
import tensorflow as tf

import compat_io as cio
from compat_io.bridge.convert import elements
from tests.support import RELEASE, assert_same, v1

Dataset = v1.data.Dataset


def session_loop(input_fn, limit=None):
    """How TF1 programs ran a pipeline."""
    found = []
    with tf.Graph().as_default():
        outputs, init = input_fn(), []
        if hasattr(outputs, "make_initializable_iterator"):
            iterator = outputs.make_initializable_iterator()
            outputs, init = iterator.get_next(), [iterator.initializer]
        with v1.Session() as session:
            session.run([v1.global_variables_initializer(), v1.local_variables_initializer(), v1.tables_initializer()])
            session.run(init)
            coordinator = v1.train.Coordinator()
            threads = v1.train.start_queue_runners(session, coordinator)
            try:
                while len(found) != limit:
                    found.append(session.run(outputs))
            except tf.errors.OutOfRangeError:
                pass
            coordinator.request_stop()
            for thread in threads:
                thread.join()
    return found


def read(dataset, limit=None):
    return list(itertools.islice(cio.iterate(dataset), limit))


def numbers(dataset):
    return [element.tolist() for element in cio.iterate(dataset)]


def table_of(words):
    keys, ids = tf.constant(words), tf.constant(list(range(len(words))), tf.int64)
    if RELEASE >= (1, 14):
        return v1.lookup.StaticHashTable(v1.lookup.KeyValueTensorInitializer(keys, ids), -1)
    from tensorflow.python.ops import lookup_ops  # tf.contrib.lookup takes seconds to import

    return lookup_ops.HashTable(lookup_ops.KeyValueTensorInitializer(keys, ids), -1)


def vocabulary(path):
    from tensorflow.python.ops import lookup_ops  # which tf.contrib.lookup was

    return lookup_ops.index_table_from_file(str(path), num_oov_buckets=1)


def counted(count):
    """0 to count - 1, from a queue."""
    return v1.train.range_input_producer(count, num_epochs=1, shuffle=False).dequeue()


def as_dataset(dataset):
    return dataset


def as_iterator(dataset):
    return dataset.make_initializable_iterator()


def as_tensors(dataset):
    return dataset.make_initializable_iterator().get_next()


#: The first stays native, and the second runs in the private session.
both_routes = pytest.mark.parametrize("form", [as_dataset, as_tensors])


@pytest.mark.parametrize("form", [as_dataset, as_iterator, lambda d: d.make_one_shot_iterator()])
@pytest.mark.also_on("1.12")
@pytest.mark.slow
def test_values_structure_and_static_shapes(form):
    def pipeline():
        pixels = np.arange(256 * 3, dtype=np.uint8).reshape(4, 8, 8, 3)
        dataset = Dataset.from_tensor_slices((pixels, [b"a\0", b"", b"\xff", b"d"]))
        return dataset.map(lambda x, name: ({"image": tf.cast(x, tf.float32) / 255.0, "name": name}, x[0, 0, 0] > 9))

    dataset = cio.from_legacy(lambda: form(pipeline()))
    assert isinstance(dataset, tf.compat.v2.data.Dataset if RELEASE >= (1, 14) else tf.data.Dataset)
    assert cio.output_types(dataset) == ({"image": tf.float32, "name": tf.string}, tf.bool)
    assert cio.output_shapes(dataset)[0]["image"].as_list() == [8, 8, 3]
    expected = session_loop(pipeline)
    assert_same(read(dataset), expected)
    assert_same(list(elements(lambda: form(pipeline()))), expected)


@both_routes
@pytest.mark.slow
def test_seeds_give_the_same_draws_on_every_pass(form):
    def pipeline(first=None, second=None):
        v1.set_random_seed(7)
        dataset = Dataset.from_tensor_slices(v1.random_shuffle(tf.range(12), first)).shuffle(5, second)
        return dataset.map(lambda x: (x, v1.random_uniform([], seed=3)))

    # TensorFlow 1 seeds an op with the number of ops before it.
    expected = session_loop(lambda: pipeline(4, 7) if RELEASE >= (2, 0) else pipeline())
    assert [x for x, _ in expected] != list(range(12))
    dataset = cio.from_legacy(lambda: form(pipeline()))
    assert_same(read(dataset), expected)
    assert_same(read(dataset), expected)
    assert [x for x, _ in read(dataset.repeat(2))][:12] == [x for x, _ in expected]


@both_routes
@pytest.mark.since("1.14")
def test_a_seed_set_outside_gives_tf115s_split(form):
    v1.set_random_seed(1)
    try:
        dataset = cio.from_legacy(lambda: form(Dataset.range(10).shuffle(10)))
    finally:
        v1.set_random_seed(None)
    # 1.15 seeds the shuffle with the number of ops before it: three constants, the range, and the buffer's size.
    expected = session_loop(lambda: (v1.set_random_seed(1), Dataset.range(10).shuffle(10, seed=5))[1])
    assert read(dataset.take(3)) + read(dataset.skip(3)) == expected


@both_routes
@pytest.mark.once
def test_an_unseeded_shuffle_differs_between_passes(form):
    dataset = cio.from_legacy(lambda: form(Dataset.range(40).shuffle(40).batch(40)))
    (first,), (second,) = numbers(dataset), numbers(dataset)
    assert first != second and sorted(first) == sorted(second) == list(range(40))


@both_routes
@pytest.mark.slow
def test_tables_placeholders_and_local_variables(form, tmp_path):
    (tmp_path / "vocab").write_bytes(b"a\nb\nc\n")

    def input_fn():
        words, offset = v1.placeholder(tf.string, [None]), v1.placeholder(tf.int64, [])
        from_file, from_keys = vocabulary(tmp_path / "vocab"), table_of(["c", "z"])
        files = tf.size(v1.train.match_filenames_once(str(tmp_path / "voc*")), out_type=tf.int64)
        dataset = Dataset.from_tensor_slices(words)
        dataset = dataset.map(lambda word: tf.stack([from_file.lookup(word) + offset, from_keys.lookup(word), files]))
        return cio.LegacyInput(form(dataset), feed_dict={words: ["c", "a", "z"], offset: 10})

    dataset = cio.from_legacy(input_fn)
    expected = [[12, 0, 1], [10, -1, 1], [13, 1, 1]]
    assert numbers(dataset) == expected
    assert numbers(dataset.repeat(2)) == expected * 2


@both_routes
def test_a_table_is_not_shared_with_an_earlier_pipeline(form, tmp_path):
    def input_fn():
        return form(Dataset.from_tensors("b").map(vocabulary(tmp_path / "vocab").lookup))

    (tmp_path / "vocab").write_bytes(b"a\nb\n")
    first = cio.from_legacy(input_fn)
    assert numbers(first) == [1]
    (tmp_path / "vocab").write_bytes(b"b\na\n")
    assert numbers(cio.from_legacy(input_fn)) == numbers(first) == [0]


@pytest.mark.since("1.15")
def test_passes_at_the_same_time_have_their_own_variables():
    def input_fn():
        total = v1.get_variable("total", initializer=np.int64(100), use_resource=True)
        return Dataset.range(1, 4).map(lambda x: tf.identity(total.assign_add(x)))

    dataset = cio.from_legacy(input_fn)
    assert read(tf.data.Dataset.zip((dataset, dataset)).repeat(2)) == [(101, 101), (103, 103), (106, 106)] * 2


@both_routes
def test_init_ops_run_in_order_after_the_variables_and_before_the_iterator(form):
    def input_fn():
        start = v1.placeholder(tf.int64, [])
        count = v1.Variable(np.int64(1))
        init = [v1.assign_add(count, start), v1.assign(count, count * 2), v1.tables_initializer()]
        return cio.LegacyInput(form(Dataset.range(count)), init, {start: 1})

    dataset = cio.from_legacy(input_fn)
    assert numbers(dataset) == numbers(dataset) == [0, 1, 2, 3]


@both_routes
def test_from_arrays_is_fed_and_stays_out_of_the_graph(form, mode):
    rows = np.arange(300000, dtype=np.float32).reshape(3, -1)

    def input_fn():
        dataset = cio.from_arrays(rows).map(lambda row: row[-1])
        return dataset if form is as_dataset else initializable(dataset).get_next()

    assert numbers(cio.from_legacy(input_fn)) == rows[:, -1].tolist()
    if mode == "graph":
        assert v1.get_default_graph().as_graph_def().ByteSize() < 100000


def initializable(dataset):
    return v1.data.make_initializable_iterator(dataset) if RELEASE >= (1, 14) else as_iterator(dataset)


@both_routes
def test_python_functions_outlive_the_dataset_object(form):
    def input_fn():
        dataset = Dataset.from_generator(lambda: iter([b"a", b"bc"]), tf.string, [])
        return form(dataset.map(lambda text: v1.py_func(lambda raw: raw.upper(), [text], tf.string)))

    if cio.mode() == "eager":
        iterator = iter(cio.from_legacy(input_fn))
        gc.collect()
        assert [text.numpy() for text in iterator] == [b"A", b"BC"]
    else:
        iterator = initializable(cio.from_legacy(input_fn))
        text = iterator.get_next()
        gc.collect()
        with v1.Session() as session:
            session.run(iterator.initializer)
            assert [session.run(text), session.run(text)] == [b"A", b"BC"]


def test_input_fn_sees_tf1_and_the_program_keeps_its_own():
    def habits():
        x = tf.zeros([2, 3])
        return type(x.shape[0]), tf.cond(tf.constant(True), lambda: x, lambda: -x).shape.as_list()

    def input_fn():
        x = v1.placeholder_with_default(tf.zeros([2, 3]), [None, 3])
        assert x.shape[0].value is None and x.get_shape()[1].value == 3
        assert (x == x) is True and {x: 1}[x] == 1
        assert not getattr(v1, "control_flow_v2_enabled", bool)()
        assert v1.Variable(0).dtype.name == "int32_ref"
        return Dataset.range(3).filter(lambda n: n == 1).concatenate(Dataset.from_tensors(np.int64(9)))

    before = habits()
    assert numbers(cio.from_legacy(input_fn)) == [9]
    with pytest.raises(ZeroDivisionError):
        cio.from_legacy(lambda: 1 / 0)
    assert habits() == before


@pytest.mark.parametrize("text", [False, True])
@pytest.mark.once
def test_reader_queues(tmp_path, text):
    for index in range(5):
        (tmp_path / f"{index}.txt").write_bytes(b"%d,1\n%d,2\n" % (index, index))

    def input_fn():
        files = v1.train.string_input_producer(sorted(map(str, tmp_path.iterdir())), num_epochs=2, seed=1)
        _, value = (v1.TextLineReader() if text else v1.WholeFileReader()).read(files)
        fields = v1.decode_csv(value, [[0], [0.0]]) if text else [value]
        return v1.train.batch([*fields, tf.ones([2])], 3, allow_smaller_final_batch=text)

    dataset = cio.from_legacy(input_fn)
    assert cio.output_shapes(dataset)[-1].as_list() == [None if text else 3, 2]
    expected = session_loop(input_fn)
    assert len(expected) == (7 if text else 3)
    assert_same(read(dataset), expected)
    assert_same(read(dataset.repeat(2)), expected * 2)


@pytest.mark.once
def test_a_graph_seed_orders_a_queue():
    def input_fn(seed=None):
        v1.set_random_seed(5)
        return v1.train.string_input_producer(list("abcdefgh"), seed=seed).dequeue()

    # On 1.15, eight ops come before its shuffle.
    expected = session_loop(lambda: input_fn(8 if RELEASE >= (2, 0) else None), 20)
    assert read(cio.from_legacy(input_fn), 20) == expected


@both_routes
def test_odd_dtypes_and_shapes_that_change_or_are_empty(form):
    def pipeline():
        sizes = Dataset.from_tensor_slices([1, 1, 0, 0, 2, 2, 1]).map(lambda n: (tf.fill([n], "a"), tf.ones([n, 2])))
        return Dataset.zip((sizes, Dataset.from_tensors((np.float16(1.5), np.uint16(60000), True)).repeat()))

    assert_same(read(cio.from_legacy(lambda: form(pipeline()))), session_loop(pipeline))


@pytest.mark.parametrize(("size", "count"), [(1, 300), (300000, 3)])
@pytest.mark.once
def test_many_small_elements_and_a_few_large_ones(size, count):
    found = read(cio.from_legacy(lambda: tf.fill([size], counted(count))))
    assert_same(found, [np.full(size, n, np.int32) for n in range(count)])


@pytest.mark.parametrize("loop", [False, True])
@pytest.mark.releases("1.4", "1.15", "newest")
@pytest.mark.also_on("1.4")
def test_control_flow_outside_the_dataset(loop):
    def input_fn():
        zero, table = tf.zeros([], tf.int64), table_of(["a", "b", "c"])
        if loop:
            return Dataset.range(tf.while_loop(lambda n, _: n < 2, lambda n, m: (n + 1, m), [zero, zero])[0])
        return Dataset.range(tf.cond(zero < 1, lambda: table.lookup(tf.constant("c")), lambda: zero))

    assert numbers(cio.from_legacy(input_fn)) == [0, 1]


@pytest.mark.once
def test_a_dataset_that_reads_a_queue():
    def input_fn():
        queue = v1.train.range_input_producer(5, shuffle=False)
        return Dataset.range(3).map(lambda _: queue.dequeue())

    assert numbers(cio.from_legacy(input_fn)) == [0, 1, 2]


@pytest.mark.once
def test_feeds_reach_queue_threads_and_outputs():
    def input_fn():
        scale, shift = v1.placeholder(tf.int32, []), v1.placeholder(tf.int32, [])
        return cio.LegacyInput(v1.train.batch([counted(4) * scale], 2) + shift, feed_dict={scale: 10, shift: 1})

    assert numbers(cio.from_legacy(input_fn)) == [[1, 11], [21, 31]]


@pytest.mark.once
def test_string_handles():
    def input_fn():
        handle = v1.placeholder(tf.string, [])
        _, valid = as_iterator(Dataset.range(5)), as_iterator(Dataset.range(10, 13))
        iterator = v1.data.Iterator.from_string_handle(handle, tf.int64, [])
        return cio.LegacyInput(iterator, feed_dict={handle: valid.string_handle()})

    dataset = cio.from_legacy(input_fn)
    assert numbers(dataset) == numbers(dataset) == [10, 11, 12]


@pytest.mark.once
def test_only_what_the_outputs_need_is_started():
    def input_fn():
        v1.train.batch([v1.placeholder(tf.int32, [])], 2)
        as_iterator(Dataset.from_tensors(v1.placeholder(tf.int32)))
        vocabulary("no such file")
        return counted(2)

    assert numbers(cio.from_legacy(input_fn)) == [0, 1]


@pytest.mark.once
def test_lists_named_tuples_and_python_values():
    Batch = collections.namedtuple("Batch", "pair count")
    (element,) = read(cio.from_legacy(lambda: Batch([counted(1), tf.constant("x")], 7)))
    assert isinstance(element, Batch)
    assert_same(element, ((np.int32(0), b"x"), np.int32(7)))


@pytest.mark.once
@pytest.mark.also_on("2.4")
def test_none_for_labels():
    def input_fn():
        return counted(1), None

    assert list(elements(input_fn)) == [(0, None)]
    if RELEASE < (2, 8):
        with pytest.raises(cio.UnsupportedError, match="None"):
            cio.from_legacy(input_fn)
    else:
        assert read(cio.from_legacy(input_fn)) == [(0, None)]


@pytest.mark.also_on("1.4")
def test_sparse_tensors_from_a_queue():
    def input_fn():
        line = v1.train.string_input_producer(["a b", "", "c d e", "f"], 1, shuffle=False).dequeue()
        words = v1.string_split(v1.train.batch([line], 2))
        return {"words": words, "fixed": tf.SparseTensor([[0, 1]], [5], [2, 3])}

    expected = session_loop(input_fn)
    assert_same(list(elements(input_fn)), expected)
    if RELEASE < (1, 12):
        with pytest.raises(cio.UnsupportedError, match="SparseTensor"):
            cio.from_legacy(input_fn)
        return
    dataset = cio.from_legacy(input_fn)
    assert cio.output_shapes(dataset)["fixed"].as_list() == [2, 3]
    assert_same(read(dataset), expected)


@pytest.mark.since("1.15")
@both_routes
def test_sparse_and_ragged_tensors_from_a_dataset(form):
    def pipeline():
        lines = Dataset.from_tensor_slices(["a b", "", "c"]).batch(2)
        return lines.map(lambda x: (v1.string_split(x), v1.strings.split(x, result_type="RaggedTensor")))

    assert_same(read(cio.from_legacy(lambda: form(pipeline()))), session_loop(pipeline))


@pytest.mark.since("1.15")
def test_a_dataset_stays_native(monkeypatch):
    def input_fn():
        return Dataset.from_tensor_slices(["b", "a"]).map(table_of(["a", "b"]).lookup)

    dataset = cio.from_legacy(input_fn)
    monkeypatch.setattr("compat_io.bridge.session.Pass", None)
    assert numbers(dataset) == [1, 0]


@pytest.mark.since("2.8")
def test_the_length_is_known_unless_it_depends_on_files(tmp_path):
    assert cio.evaluate(cio.from_legacy(lambda: Dataset.range(10).batch(4)).cardinality()) == 3
    (tmp_path / "a").touch()
    files = cio.from_legacy(lambda: Dataset.list_files(str(tmp_path / "*")))
    (tmp_path / "b").touch()
    assert len(read(files)) == 2
