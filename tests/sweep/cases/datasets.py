"""tf.data: its sources, methods and iterators."""

import collections
import gzip
import pathlib
import zlib

import numpy as np

from tests.sweep.cases.files import REFUSED, tree, write_records
from tests.sweep.table import ACCEPTS_MORE, different, excuse, last_bits, program, step

Pair = collections.namedtuple("Pair", "first second")
GRAPH = ["graph"]


FUSED = different("each release seeds the passes of a repeated shuffle in its own way", "Seeded `shuffle` directly")
#: In an eager program too the drop-in folds constants as 1.15's graphs did, and 1.15's eager mode did not.
FOLDED = last_bits(2e-7, ways=("eager",))
UNFOLDED = last_bits(2e-7, releases=("2.0", "2.7"))
TWO_GZIPS = different("1.15 lost the second member", "Two-member gzip text")


def steps(**makers):
    """A step for each function. A tuple is a function and what is expected of it."""
    for label, maker in makers.items():
        function, *expected = maker if isinstance(maker, tuple) else [maker]
        yield step(label.replace("_", " "), function).expect(*expected)


def uneven(tf, count=7):
    return tf.data.Dataset.range(count).map(lambda n: tf.range(n * 3 % 5))


def with_a_fault(tf):
    return tf.data.Dataset.from_tensor_slices(["1", "2", "x", "4", "5"]).map(tf.string_to_number)


@program("data.Dataset.{range,from_tensors,from_tensor_slices,from_sparse_tensor_slices,zip,concatenate,enumerate}")
def _(tf, run):
    Dataset = tf.data.Dataset
    nested = {"b": (np.uint8([[1], [2]]), ["a", "b"]), "a": Pair([0.1, 2], np.float64([1, 2]))}

    def sparse():
        return tf.SparseTensor([[0, 1], [2, 0]], [1, 2], [3, 2])

    yield from steps(
        slices=lambda: Dataset.zip((Dataset.from_tensor_slices(nested), Dataset.range(9, 0, -4))).enumerate(5),
        whole=lambda: Dataset.from_tensors(nested),
        a_list=lambda: Dataset.from_tensor_slices([[1, 2], [3, 4]]),
        uneven=lambda: Dataset.from_tensor_slices(([1, 2], [3])),
        a_scalar=lambda: Dataset.from_tensor_slices(1),
        nothing=lambda: Dataset.from_tensor_slices([]),
        sparse=lambda: Dataset.from_tensor_slices(sparse()),
        sparse_parts=lambda: Dataset.from_sparse_tensor_slices(sparse()),
        ragged=lambda: Dataset.from_tensor_slices(tf.ragged.constant([[[1], []], [[2, 3]]])),
        ragged_rows=lambda: Dataset.from_tensor_slices(tf.ragged.constant([[1], [2, 3]])).batch(2),
        range_of_int32=lambda: Dataset.range(tf.constant(2)),
        range_of_a_float=lambda: Dataset.range(2.0),
        range_of_numpy=lambda: Dataset.range(np.int32(2)),
        range_by_zero=lambda: Dataset.range(0, 2, 0),
        zip_a_dict=lambda: Dataset.zip(datasets={"a": Dataset.range(2), "b": Dataset.range(3)}),
        zip_one=lambda: Dataset.zip((Dataset.range(2),)),
        zip_a_list=lambda: Dataset.zip([Dataset.range(2), Dataset.range(3)]),
        joined=lambda: Dataset.from_tensors([1]).concatenate(Dataset.from_tensors([2, 3])),
        joined_ranks=lambda: Dataset.from_tensors(1).concatenate(Dataset.from_tensors([2, 3])),
        joined_types=lambda: Dataset.from_tensors(1).concatenate(Dataset.range(1)),
    )


@program("data.Dataset.from_generator")
def _(tf, run):
    def generate(items, *args, **kwargs):
        return tf.data.Dataset.from_generator(lambda *given: iter([*items, *given]), *args, **kwargs)

    yield step("nested", generate, [({"a": 1}, [0.1, 2])], ({"a": tf.int32}, tf.float32), ({"a": []}, [None]))
    yield step("converted", generate, [1.9, np.float64(-1.9), True, np.int64(2**32 + 1), "7"], tf.int32)
    yield step("beyond uint8", generate, [255, 256, -1, [300]], tf.uint8)
    yield step("strings", generate, ["é", b"a\x00", np.array(["x", "yz"])], tf.string)
    yield step("arguments", generate, [], tf.string, args=("a", ["b"]))
    yield step("wrong shape", generate, [[1], [1, 2]], tf.int32, [1])
    yield step("wrong structure", generate, [(1, 2, 3)], (tf.int32, tf.int32))
    yield step("a list for a tuple", generate, [[1, 2]], (tf.int32, tf.int32))
    yield step("uneven", generate, [[[1], [1, 2]]], tf.int32)
    yield step("None", generate, [None], tf.float32)
    yield step("raises", lambda: tf.data.Dataset.from_generator(lambda: (1 // n for n in (1, 0)), tf.int32))


@program("data.Dataset.{batch,padded_batch,unbatch,window,take,skip,repeat,shard,prefetch}")
def _(tf, run):
    def numbers():
        return tf.data.Dataset.range(7)

    def windows(*args, **kwargs):
        return numbers().window(*args, **kwargs).flat_map(lambda window: window.batch(9))

    def mixed():
        return uneven(tf).map(lambda x: {"x": x, "s": tf.as_string(x), "n": tf.size(x)})

    yield from steps(
        chain=lambda: numbers().skip(1).repeat(2).shard(2, 1).take(5).batch(2).prefetch(1),
        padded=lambda: mixed().padded_batch(3, {"x": [None], "s": [5], "n": []}),
        padded_with=lambda: uneven(tf).padded_batch(3, [-1], np.int64(-1), True),
        padded_to_a_tensor=lambda: uneven(tf).padded_batch(3, tf.constant([6], tf.int64)),
        padded_too_short=lambda: uneven(tf).padded_batch(3, [2]),
        padded_with_int32=lambda: uneven(tf).padded_batch(3, [None], tf.constant(0)),
        padded_with_a_number=lambda: uneven(tf).padded_batch(3, [None], 0),
        padded_wrong_rank=lambda: uneven(tf).padded_batch(3, []),
        whole_batches=lambda: numbers().batch(3, True),
        by_a_tensor=lambda: numbers().batch(tf.constant(3, tf.int64), tf.constant(True)),
        by_int32=lambda: numbers().batch(tf.constant(3)),
        by_zero=lambda: numbers().batch(0),
        uneven=lambda: uneven(tf).batch(2),
        a_fault_in_a_batch=lambda: with_a_fault(tf).batch(2),
        sparse=lambda: uneven(tf).map(tf.sparse.from_dense).batch(4),
        unbatched=lambda: mixed().map(lambda d: (d["x"], d["s"])).unbatch(),
        unbatched_scalars=lambda: numbers().unbatch(),
        windows=lambda: windows(3),
        sliding=lambda: windows(3, 1, 2, drop_remainder=True),
        leaping=lambda: windows(2, shift=3),
        everything=lambda: numbers().take(-1).prefetch(-1).repeat(1),
        nothing=lambda: (numbers().skip(-1), numbers().take(0).repeat(), numbers().repeat(0), numbers().prefetch(0)),
        no_such_shard=lambda: numbers().shard(2, 2),
    )


@program(
    "data.Dataset.{map,filter,flat_map,interleave,apply,reduce,map_with_legacy_function,filter_with_legacy_function}"
)
def _(tf, run):
    Dataset = tf.data.Dataset

    def woven(*args, **kwargs):
        return Dataset.range(5).interleave(lambda n: Dataset.from_tensors(n).repeat(n), *args, **kwargs)

    def branching(n):
        if n > 1:
            n = -n
        return n

    yield from steps(
        chain=lambda: Dataset.range(9).filter(lambda n: n > 5).map(lambda n: [n, {"x": n / 255}], 2),
        pixels=(
            lambda: Dataset.from_tensors(np.float32(range(256))).map(lambda x: (x / 255.0 - 0.5) * 2),
            FOLDED,
            UNFOLDED,
        ),
        python_values=lambda: Dataset.range(1).map(lambda n: (1, 0.5, "a", np.ones(2), ([1, 2],))),
        a_named_tuple=lambda: Dataset.from_tensors(Pair(1, 2)).map(lambda pair: pair.second),
        a_shape=lambda: Dataset.from_tensors([1, 2]).map(lambda x: x.shape[0].value),
        equality=lambda: Dataset.range(3).filter(lambda n: n == 1),
        not_a_bool=lambda: Dataset.range(3).filter(lambda n: n),
        returns_None=(lambda: Dataset.range(1).map(lambda n: None), ACCEPTS_MORE),
        autograph=lambda: Dataset.range(3).map(branching),
        cond=lambda: Dataset.range(3).map(lambda n: tf.cond(n > 0, lambda: [n], lambda: [-n - 1])),
        py_func=lambda: Dataset.from_tensors("a").map(lambda s: tf.py_func(lambda s: s + b"!", [s], tf.string)),
        seeded_draws=lambda: Dataset.range(2).map(lambda n: tf.random_uniform([], seed=3)).repeat(2),
        a_fault=lambda: with_a_fault(tf),
        flat=lambda: uneven(tf).flat_map(Dataset.from_tensor_slices),
        flat_of_a_tensor=(lambda: Dataset.range(1).flat_map(lambda n: n), ACCEPTS_MORE),
        woven=lambda: woven(2, 2),
        woven_in_parallel=lambda: woven(3, num_parallel_calls=2),
        woven_automatically=lambda: woven(3, num_parallel_calls=-1),
        applied=lambda: Dataset.range(3).apply(lambda dataset: dataset.batch(2)),
        reduced=lambda: Dataset.range(4).reduce((np.int64(0), 0.0), lambda state, n: (state[0] + n, state[1] + 0.1)),
        legacy=lambda: (
            Dataset.range(5).map_with_legacy_function(tf.square).filter_with_legacy_function(lambda n: n > 2)
        ),
    )


@program("data.Dataset.{shuffle,cache,list_files}")
def _(tf, run):
    def numbers():
        return tf.data.Dataset.range(10)

    def twice(dataset):
        return run.elements(dataset.batch(99)), run.elements(dataset.batch(99))

    def same_twice(dataset):
        return run.elements(dataset), run.elements(dataset)

    def under_a_graph_seed():
        tf.set_random_seed(7)
        return numbers().shuffle(10, seed=1).batch(99)

    def files(*args, **kwargs):
        tree()
        return tf.data.Dataset.list_files(*args, **kwargs)

    def cached_in_a_file():
        return twice(numbers().cache("kept").repeat(2)), sorted(path.name for path in pathlib.Path().iterdir())

    yield from steps(
        two_passes=lambda: same_twice(numbers().shuffle(10, seed=3).batch(99)),
        a_split=lambda: twice(numbers().shuffle(4, seed=3).skip(5)),
        seed_zero=lambda: numbers().shuffle(10, 0).batch(99),
        seed_tensor=lambda: numbers().shuffle(10, tf.constant(3, tf.int64), None).batch(99),
        graph_seed=under_a_graph_seed,
        one_order=lambda: twice(numbers().shuffle(10, 3, reshuffle_each_iteration=False)),
        one_order_repeated=lambda: numbers().shuffle(10, 3, False).repeat(2).batch(10),
        repeated=(lambda: numbers().shuffle(10, 3).repeat(3).batch(10), FUSED),
        batched_and_repeated=lambda: same_twice(numbers().shuffle(10, 3).batch(10).repeat(3)),
        repeated_first=lambda: numbers().repeat(2).shuffle(5, 3).batch(20),
        inside_a_function=lambda: numbers().take(2).flat_map(lambda n: numbers().shuffle(10, 3).batch(10)),
        no_buffer=lambda: numbers().shuffle(0, 1),
        cached=lambda: same_twice(numbers().shuffle(10, 3).cache().repeat(2).batch(10)),
        cached_first=lambda: same_twice(numbers().cache().shuffle(10, 3).batch(10)),
        cached_in_a_file=cached_in_a_file,
        files=lambda: same_twice(files(["top/*.*", "top/sub/*.txt"], seed=2)),
        files_in_order=lambda: files("top/*/*", shuffle=False),
        files_repeated=(lambda: files("top/*.*", seed=2).repeat(3).batch(9), FUSED),
        no_files=lambda: files("top/none*"),
        no_folder=(lambda: files("none/*"), REFUSED),
    )


@program("data.{TextLineDataset,FixedLengthRecordDataset,TFRecordDataset}")
def _(tf, run):
    data = tf.data

    def written(*contents):
        for name, content in zip("abc", contents):
            pathlib.Path(name).write_bytes(content)
        return list("abc"[: len(contents)])

    def records(kind=None, end=None):
        return pathlib.Path(write_records(tf, "r", kind)).read_bytes()[:end]

    text = b"\xef\xbb\xbfone\r\n\nt\rw\x00o\n\xff"
    yield from steps(
        lines=lambda: data.TextLineDataset(written(text, b"", b"\n")),
        zipped_lines=lambda: data.TextLineDataset(written(gzip.compress(text))[0], "GZIP", 4),
        deflated_lines=lambda: data.TextLineDataset(written(zlib.compress(text)), "ZLIB"),
        cut_gzip=lambda: data.TextLineDataset(written(gzip.compress(b"a\nb\n")[:-9]), "GZIP"),
        two_gzips=(lambda: data.TextLineDataset(written(gzip.compress(b"a\n") * 2), "GZIP"), TWO_GZIPS),
        lines_in_parallel=lambda: data.TextLineDataset(written(b"1\n2\n3", b"4\n5"), num_parallel_reads=2),
        lines_of_a_dataset=lambda: data.TextLineDataset(data.Dataset.from_tensor_slices(written(b"1", b"2"))),
        a_grid_of_names=lambda: data.TextLineDataset([written(b"1", b"2")]),
        no_names=lambda: data.TextLineDataset([]),
        missing=lambda: data.TextLineDataset("none"),
        fixed=lambda: data.FixedLengthRecordDataset(written(bytes(range(9))), 3, 1, 2),
        fixed_with_a_rest=lambda: data.FixedLengthRecordDataset(written(bytes(range(8))), 3),
        fixed_and_zipped=lambda: data.FixedLengthRecordDataset(written(gzip.compress(text)), 3, 1, 2, None, "GZIP"),
        records=lambda: data.TFRecordDataset(written(records(), b"", records()), num_parallel_reads=2),
        zipped_records=lambda: data.TFRecordDataset(written(records("GZIP")), "GZIP"),
        cut_in_a_record=lambda: data.TFRecordDataset(written(records(end=-9))),
        cut_in_a_header=lambda: data.TFRecordDataset(written(records(end=25))),
        not_records=lambda: data.TFRecordDataset(written(text * 3)),
        no_such_compression=lambda: data.TFRecordDataset(written(records()), "gzip"),
    )


def _names(tf, classes):
    return tf.nest.map_structure(lambda kind: kind is tf.Tensor, classes)


@program(
    "data.Dataset.{output_types,output_shapes,output_classes,make_one_shot_iterator} "
    "data.{get_output_types,get_output_shapes,get_output_classes,make_one_shot_iterator}"
)
def _(tf, run):
    data = tf.data
    dataset = uneven(tf).map(lambda x: {"x": x, "s": tf.sparse.from_dense(x)}).batch(1)
    found = [dataset.output_types, dataset.output_shapes, _names(tf, dataset.output_classes)]
    found += [data.get_output_types(dataset), data.get_output_shapes(dataset)]
    found += [_names(tf, data.get_output_classes(dataset)), dataset.element_spec["x"].shape]
    return found, run(dataset.make_one_shot_iterator().get_next()), run(data.make_one_shot_iterator(dataset).get_next())


excuse("data.Dataset.element_spec", "abstract: the case of output_types reads it from a dataset")


@program("data.Dataset.__iter__")
def _(tf, run):
    return run(list(tf.data.Dataset.__iter__(tf.data.Dataset.range(3))))


@program("data.Dataset")
def _(tf, run):
    class Doubled(tf.data.Dataset):
        def __init__(self, source):
            self._source = source.map(lambda n: n * 2)
            super().__init__()

        def _as_variant_tensor(self):
            return self._source._variant_tensor

        def _inputs(self):
            return [self._source]

        element_spec = property(lambda self: self._source.element_spec)

    return Doubled(tf.data.Dataset.range(3)).batch(2)


@program(
    "data.Iterator data.Iterator.{element_spec,from_string_handle,from_structure,get_next,initializer,make_initializer,"
    "output_classes,output_shapes,output_types,string_handle} data.make_initializable_iterator "
    "data.Dataset.make_initializable_iterator",
    ways=GRAPH,
)
def _(tf, run):
    data = tf.data

    def switched():
        iterator = data.Iterator.from_structure(tf.int64, [None])
        found = [iterator.output_types, iterator.output_shapes, iterator.output_classes is tf.Tensor]
        found += [iterator.element_spec.shape, run.attempt(lambda: iterator.initializer)]
        element = iterator.get_next(name="next")
        found += [
            element.name,
            run.attempt(run, element),
            run.attempt(iterator.make_initializer, data.Dataset.range(1)),
        ]
        for size in (2, 3):
            run(iterator.make_initializer(data.Dataset.range(9).batch(size)))
            found.append(run(element))
        return found

    def by_handle():
        handle, start = tf.placeholder(tf.string, []), tf.placeholder(tf.int64, [])
        element = data.Iterator.from_string_handle(handle, tf.int64).get_next()
        iterators = [data.Dataset.range(start, 9).make_initializable_iterator("shared")]
        iterators.append(data.make_initializable_iterator(data.Dataset.range(3)))
        run([each.initializer for each in iterators], {start: 5})
        handles = run([each.string_handle() for each in iterators])
        return element.shape, [run(element, {handle: each}) for each in handles * 2]

    def by_hand():
        first = data.Dataset.range(3).make_one_shot_iterator()
        return data.Iterator(first._iterator_resource, None, tf.int64, tf.TensorShape([]), tf.Tensor).get_next()

    def capturing(make):
        captured = make()
        dataset = data.Dataset.range(2).map(lambda n: n + captured)
        run.tables()
        return run.elements(dataset), run.attempt(lambda: run(dataset.make_one_shot_iterator().get_next()))

    yield from steps(switched=switched, by_handle=by_handle, by_hand=by_hand)
    yield step("a variable", capturing, lambda: tf.Variable(np.int64(5)))
    yield step("a resource", capturing, lambda: tf.Variable(np.int64(5), use_resource=True))
    yield step("a placeholder", capturing, lambda: tf.placeholder_with_default(np.int64(5), []))
    yield step("a draw", capturing, lambda: tf.random_uniform([], 0, 99, tf.int64, seed=1))
