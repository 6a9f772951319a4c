"""The transformations and sources of tf.data.experimental."""

import gzip
import pathlib
import sqlite3

import numpy as np

from tests.sweep.cases.datasets import FOLDED, FUSED, UNFOLDED, steps, uneven, with_a_fault
from tests.sweep.cases.files import REFUSED, write_records
from tests.sweep.cases.parsing import BLANK, FULL, PART, features
from tests.sweep.table import different, program, step

X = "data.experimental."
RESTORED = different("1.15 does not go on where it was saved", "An iterator restored")
SHAPE = different(
    "a sparse feature's batch size is known",
    "A static shape that 1.15 did not know",
    when=lambda place, found, wanted: (found, wanted) == ("'[2, 5]'", "'[None, 5]'"),
)


@program(
    X + "{map_and_batch,map_and_batch_with_legacy_function,dense_to_sparse_batch,unbatch,enumerate_dataset,unique,"
    "ignore_errors,take_while,scan,parallel_interleave,copy_to_device,prefetch_to_device,AUTOTUNE}"
)
def _(tf, run):
    x, Dataset = tf.data.experimental, tf.data.Dataset

    def on(transformation, source=None):
        return (Dataset.range(7) if source is None else source).apply(transformation)

    def scale(n):
        return tf.cast(n, tf.float32) * 37 / 255.0

    def repeated(n):
        return Dataset.from_tensors(n).repeat(n % 4)

    yield from steps(
        fused=(lambda: on(x.map_and_batch(scale, 3, num_parallel_calls=x.AUTOTUNE)), FOLDED, UNFOLDED),
        fused_whole=(lambda: on(x.map_and_batch(scale, 3, 2, True)), FOLDED, UNFOLDED),
        fused_legacy=lambda: on(x.map_and_batch_with_legacy_function(tf.negative, 3)),
        sparse=lambda: on(x.dense_to_sparse_batch(3, [5]), uneven(tf)),
        sparse_too_short=lambda: on(x.dense_to_sparse_batch(3, [2]), uneven(tf)),
        unbatched=lambda: on(x.unique(), on(x.unbatch(), uneven(tf))),
        counted=lambda: on(x.enumerate_dataset(2)),
        ignoring=lambda: on(x.ignore_errors(), with_a_fault(tf)),
        ignoring_batches=lambda: on(x.ignore_errors(), with_a_fault(tf).batch(2)),
        until=lambda: on(x.take_while(lambda n: n < 2)),
        scanned=lambda: on(x.scan(np.int64([0]), lambda seen, n: (tf.concat([seen, [n]], 0), seen))),
        woven=lambda: on(x.parallel_interleave(repeated, 3, 2)),
        woven_singly=lambda: on(x.parallel_interleave(repeated, 2, 1, False, 1, 1)),
        copied=lambda: on(x.copy_to_device("/cpu:0")),
        prefetched=lambda: on(x.prefetch_to_device("/cpu:0")),
    )


@program(
    X
    + "{group_by_window,bucket_by_sequence_length,group_by_reducer,Reducer} "
    + X
    + "Reducer.{init_func,reduce_func,finalize_func}"
)
def _(tf, run):
    x = tf.data.experimental

    def buckets(*args, **kwargs):
        return uneven(tf, 11).apply(x.bucket_by_sequence_length(tf.size, *args, **kwargs))

    def windows(**size):
        return tf.data.Dataset.range(11).apply(x.group_by_window(lambda n: -n % 3, lambda _, w: w.batch(9), **size))

    def reduced():
        first = x.Reducer(lambda key: np.int64(0), lambda total, n: total + n, lambda total: -total)
        reducer = x.Reducer(first.init_func, first.reduce_func, first.finalize_func)
        return tf.data.Dataset.range(9).apply(x.group_by_reducer(lambda n: -n % 4, reducer))

    yield from steps(
        buckets=lambda: buckets([2, 4], [3, 2, 2]),
        to_the_boundary=lambda: buckets([2, 6], [3, 2, 2], pad_to_bucket_boundary=True, drop_remainder=True),
        beyond_the_boundary=(lambda: buckets([2], [3, 2], pad_to_bucket_boundary=True), REFUSED),
        padded_with=lambda: buckets([2], [3, 2], [6], np.int64(-1)),
        too_few_sizes=lambda: buckets([2], [3]),
        windows=lambda: windows(window_size=3),
        windows_by_key=lambda: windows(window_size_func=lambda key: key + 1),
        reduced=reduced,
    )


@program(X + "{sample_from_datasets,choose_from_datasets,rejection_resample,shuffle_and_repeat,RandomDataset,Counter}")
def _(tf, run):
    x, Dataset = tf.data.experimental, tf.data.Dataset

    def three():
        return [Dataset.range(5), Dataset.range(10, 30), Dataset.range(40, 49)]

    def resampled(*args, **kwargs):
        transformation = x.rejection_resample(lambda n: tf.cast(n % 4 // 3, tf.int32), *args, **kwargs)
        return Dataset.range(60).apply(transformation).batch(999)

    yield from steps(
        sampled=lambda: x.sample_from_datasets(three(), seed=4).batch(99),
        weighted=lambda: x.sample_from_datasets(three(), [0.2, 0.7, 0.1], 4).batch(99),
        weighted_in_float64=lambda: x.sample_from_datasets(three(), np.float64([2, 7, 1]), 4).batch(99),
        weighted_by_a_dataset=lambda: x.sample_from_datasets(
            three(), Dataset.from_tensors([0.2, 0.7, 0.1]).repeat(), 4
        ).batch(99),
        a_weight_of_zero=lambda: x.sample_from_datasets(three(), [0.5, 0.0, 0.5], 4).take(9).batch(99),
        sampled_from_one=lambda: x.sample_from_datasets(three()[:1], seed=4).batch(99),
        sampled_twice=lambda: x.sample_from_datasets(three(), seed=4).repeat(2).batch(99),
        chosen=lambda: x.choose_from_datasets(three(), Dataset.range(3).repeat(7)).batch(99),
        no_such_choice=lambda: x.choose_from_datasets(three(), Dataset.range(2, 5)),
        resampled=lambda: resampled([0.5, 0.5], [0.75, 0.25], seed=4),
        resampled_by_estimate=lambda: resampled([0.5, 0.5], seed=4),
        not_resampled=lambda: resampled([0.75, 0.25], [0.75, 0.25], seed=4),
        shuffled=(lambda: Dataset.range(10).apply(x.shuffle_and_repeat(10, 3, 4)).batch(10), FUSED),
        random=lambda: x.RandomDataset(4).take(5).repeat(2).batch(99),
        counter=lambda: x.Counter(5, -2, tf.int32).take(4),
    )


@program(X + "{cardinality,INFINITE_CARDINALITY,UNKNOWN_CARDINALITY,get_single_element,to_variant,from_variant}")
def _(tf, run):
    x, numbers = tf.data.experimental, tf.data.Dataset.range

    def sizes():
        datasets = [
            numbers(7).batch(2),
            numbers(7).repeat(),
            numbers(7).filter(lambda n: n > 0),
            numbers(7).shard(2, 1),
        ]
        return x.INFINITE_CARDINALITY, x.UNKNOWN_CARDINALITY, [x.cardinality(each) for each in datasets]

    yield from steps(
        sizes=sizes,
        size_unbatched=lambda: x.cardinality(numbers(6).batch(2, True).unbatch()),
        size_of_a_part=lambda: x.cardinality(numbers(6).repeat().take(4).window(2)),
        single=lambda: x.get_single_element(numbers(3).batch(3)),
        not_single=lambda: x.get_single_element(numbers(2)),
        variant=lambda: x.from_variant(x.to_variant(numbers(2)), tf.TensorSpec([], tf.int64)),
        variant_attributes=lambda: tf.data.get_output_types(
            x.from_variant(x.to_variant(numbers(2)), tf.TensorSpec([], tf.int64))
        ),
    )


@program(X + "make_saveable_from_iterator", ways=["graph"])
def _(tf, run):
    yield step("in order", _restored, tf, run, lambda numbers: numbers)
    yield step("shuffled", _restored, tf, run, lambda numbers: numbers.shuffle(9, 1)).expect(RESTORED)


def _restored(tf, run, transformation):
    iterator = transformation(tf.data.Dataset.range(9)).batch(2).make_one_shot_iterator()
    element, saver = iterator.get_next(), tf.train.Saver([tf.data.experimental.make_saveable_from_iterator(iterator)])
    found = [run(element)]
    path = saver.save(run.session, "./position")
    found.append(run(element))
    saver.restore(run.session, path)
    return found, run(element)


TABLE = 'id,x,name,big\n1,0.1,a,1\n2,,"b,\n""c""",3000000000\r\n3,1e-3,NA,2\n4,7,é,\n5,2.5,,4'.encode()


def _table(data=TABLE):
    pathlib.Path("t.csv").write_bytes(data)
    return "t.csv"


@program(X + "{CsvDataset,make_csv_dataset}")
def _(tf, run):
    x = tf.data.experimental

    def made(data=TABLE, **options):
        return x.make_csv_dataset(_table(data), 2, **{"num_epochs": 1, "shuffle": False, **options})

    yield from steps(
        rows=lambda: x.CsvDataset(_table(), [tf.int32, [0.5], "?", np.int64([0])], header=True, na_value="NA"),
        columns=lambda: x.CsvDataset(_table(gzip.compress(TABLE)), [""], "GZIP", 3, select_cols=[2]),
        required=lambda: x.CsvDataset(_table(), [tf.float32], header=True, select_cols=[1]),
        blank_lines=lambda: x.CsvDataset(_table(b"1\n\n2\r3\n\n"), [0]),
        a_blank=(lambda: x.CsvDataset(_table(b" 1 \n \n"), [0.5]), BLANK),
        a_mark=lambda: x.CsvDataset(_table(b"\xef\xbb\xbfa;b\n"), ["", ""], field_delim=";", use_quote_delim=False),
        inferred=made,
        labelled=lambda: made(label_name="id", select_columns=["id", "name"], na_value="NA"),
        named=lambda: made(b"1,2\n3,4.5\n", header=False, column_names=["a", "b"], num_rows_for_inference=None),
        wide_floats=lambda: made(b"a,b,c,d\n1e39,nan,-3000000000,1\n0.1,1,1,2\n"),
        shuffled=lambda: made(shuffle=True, shuffle_seed=3),
        shuffled_twice=(lambda: made(shuffle=True, shuffle_seed=3, num_epochs=2), FUSED),
        numpy_defaults=(lambda: made(b"a,b\n1,\n", column_defaults=[np.int64([0]), np.float32(2)]), REFUSED),
        endless=lambda: made(num_epochs=None).take(3),
        zipped=lambda: made(gzip.compress(TABLE), compression_type="GZIP"),
        faulty=lambda: made(b"a\n1\nx\n3\n", column_defaults=[0], ignore_errors=True),
    )


@program(X + "{parse_example_dataset,make_batched_features_dataset,TFRecordWriter} " + X + "TFRecordWriter.write")
def _(tf, run):
    x = tf.data.experimental

    def parsed(kind):
        return tf.data.Dataset.from_tensors([FULL, PART]).apply(x.parse_example_dataset(features(tf, kind)))

    def batched(**options):
        write_records(tf, "r0", records=[FULL, PART, PART])
        write_records(tf, "r1", records=[PART, FULL])
        return x.make_batched_features_dataset("r?", 2, features(tf, "usual"), **options)

    def written():
        run(x.TFRecordWriter("r").write(tf.data.Dataset.from_tensor_slices(["a", ""])))
        return pathlib.Path("r").read_bytes()

    for kind in ("usual", "defaults", "padded", "sparse", "required"):
        yield step(kind, parsed, kind).expect(SHAPE)
    yield from steps(
        batched=lambda: batched(num_epochs=2, shuffle=False, label_key="n", reader_num_threads=2),
        shuffled=lambda: batched(num_epochs=1, shuffle_seed=3, drop_final_batch=True),
        shuffled_twice=(lambda: batched(num_epochs=2, shuffle_seed=3), FUSED),
    )
    yield step("written", written).only("eager")  # in a graph, 1.15 has not flushed the file yet


@program(X + "SqlDataset")
def _(tf, run):
    database = sqlite3.connect("db")
    database.executescript("CREATE TABLE t (a, b, c); INSERT INTO t VALUES (1, 'é', 0.1), (NULL, NULL, 2);")
    database.close()
    return tf.data.experimental.SqlDataset("sqlite", "db", "SELECT * FROM t", (tf.int32, tf.string, tf.float64))
