"""Each argument of a dataset that is a number or a bool, given as a tensor or as NumPy's."""

import numpy as np

from tests.sweep.cases.files import write_records
from tests.sweep.table import ACCEPTS_MORE, program, step

KINDS = {
    "int32": lambda tf, value: tf.constant(value),
    "int64": lambda tf, value: tf.constant(value, tf.bool if isinstance(value, bool) else tf.int64),
    "computed int32": lambda tf, value: tf.placeholder_with_default(value, []),
    "computed int64": lambda tf, value: tf.placeholder_with_default(KINDS["int64"](tf, value), []),
    "NumPy's int32": lambda tf, value: (np.bool_ if isinstance(value, bool) else np.int32)(value),
}


def _calls(tf):
    """For each call, a function of the arguments, and their ordinary values."""
    data, x, of = tf.data, tf.data.experimental, tf.data.Dataset.range

    def file():
        return write_records(tf, "a")

    def text():
        with open("a", "w") as written:
            written.write("1\n2\n3\n")
        return "a"

    def applied(transformation, *first):
        return lambda *args: of(7).apply(transformation(*first, *args))

    def windows(size):
        return x.group_by_window(lambda n: n % 2, lambda key, window: window.batch(9), size)

    return {
        "range": (of, 1, 7, 2),
        "batch": (lambda *args: of(7).batch(*args), 2, True),
        "padded_batch": (lambda size, to, drop: of(7).map(tf.range).padded_batch(size, [to], None, drop), 2, 8, True),
        "map": (lambda calls: of(7).map(tf.negative, calls), 2),
        "map by name": (lambda calls: of(7).map(tf.negative, num_parallel_calls=calls), 2),
        "map_with_legacy_function": (lambda calls: of(7).map_with_legacy_function(tf.negative, calls), 2),
        "interleave": (lambda *args: of(5).interleave(of, *args), 2, 2, 2),
        "shuffle": (lambda *args: of(7).shuffle(*args), 5, 3, False),
        "repeat, skip, take": (lambda times, skip, take: of(7).repeat(times).skip(skip).take(take), 2, 1, 9),
        "prefetch": (lambda size: of(7).prefetch(size), 2),
        "shard": (lambda *args: of(7).shard(*args), 3, 1),
        "enumerate": (lambda start: of(7).enumerate(start), 2),
        "window": (lambda *args: of(7).window(*args).flat_map(lambda part: part.batch(9)), 3, 2, 2, True),
        "list_files": (lambda seed: data.Dataset.list_files("./" + text(), True, seed), 3),
        "TFRecordDataset": (lambda *args: data.TFRecordDataset(file(), "", *args), 64, 2),
        "TextLineDataset": (lambda *args: data.TextLineDataset(text(), "", *args), 64, 2),
        "FixedLength": (lambda a, b, c, d, e: data.FixedLengthRecordDataset(text(), a, b, c, d, "", e), 2, 1, 1, 64, 2),
        "CsvDataset": (lambda size, top: x.CsvDataset(text(), [tf.int32], None, size, top), 64, True),
        "Counter": (lambda *args: x.Counter(*args).take(3), 1, 2),
        "map_and_batch": (applied(x.map_and_batch, tf.negative), 2, 2, True),
        "map_and_batch's calls": (applied(x.map_and_batch, tf.negative, 2, None, False), 2),
        "parallel_interleave": (applied(x.parallel_interleave, of), 2, 2, False, 2, 2),
        "shuffle_and_repeat": (lambda size, times: of(1).apply(x.shuffle_and_repeat(size, times, 3)), 2, 2),
        "group_by_window": (applied(windows), 2),
    }


@program("data.Dataset.{range,batch,map}", expect=ACCEPTS_MORE)
def as_tensors(tf, run):
    def elements(make, values, place, kind):
        return run.elements(make(*values[:place], KINDS[kind](tf, values[place]), *values[place + 1 :]))

    for name, (make, *values) in _calls(tf).items():
        for place, kind in ((place, kind) for place in range(len(values)) for kind in KINDS):
            trial = step(f"{name}: {kind} at {place}", elements, make, values, place, kind)
            yield trial.quick() if name.startswith("map") and kind == "int32" else trial
