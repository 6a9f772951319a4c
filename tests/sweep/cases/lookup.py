"""tf.lookup."""

import pathlib

import numpy as np

from tests.sweep.table import program, step

_TABLE = "initializer,key_dtype,value_dtype,lookup,name,resource_handle,size"
_START = "initialize,key_dtype,value_dtype"


def _keys(tf):
    sparse = tf.SparseTensor([[0, 0], [1, 2]], ["b", "new"], [2, 3])
    return [tf.constant([["a", "other"], ["", "c"]]), tf.constant("b"), sparse, tf.constant([], tf.string)]


def _described(tf, run, table):
    if not run.eager:
        run(table.initializer)
    else:
        table.initializer  # noqa: B018
    return [table.key_dtype, table.value_dtype, table.name, table.resource_handle.dtype, table.size()]


def _sorted(run, exported):
    return sorted(zip(*(np.asarray(part).tolist() for part in run(exported))))


@program(
    f"lookup.StaticHashTable lookup.StaticHashTable.{{{_TABLE},default_value,export}} "
    f"lookup.KeyValueTensorInitializer lookup.KeyValueTensorInitializer.{{{_START}}}"
)
def _(tf, run):
    def usual():
        start = tf.lookup.KeyValueTensorInitializer(["a", "b", "c"], [1, 2, 3])
        table = tf.lookup.StaticHashTable(start, -1)
        found = [*_described(tf, run, table), start.key_dtype, start.value_dtype, table.default_value]
        start.initialize(table)
        return found, _sorted(run, table.export()), [table.lookup(keys) for keys in _keys(tf)]

    def look(keys, values, default, wanted):
        table = tf.lookup.StaticHashTable(tf.lookup.KeyValueTensorInitializer(keys, values), default)
        run.tables()
        return table.lookup(tf.constant(wanted))

    yield step("usual", usual)
    yield step("to strings", look, np.int64([1, 2]), ["a", "b"], "?", np.int64([2, 3]))
    yield step("to floats", look, ["a"], [0.1], 0, ["a", "b"])
    yield step("int32", look, [1], [5], 0, [1, 2])
    yield step("int32 for int64", look, np.int64([1]), ["a"], "", [1])
    yield step("a key twice", look, ["a", "a"], [1, 1], 0, ["a"])
    yield step("a key with two values", look, ["a", "a"], [1, 2], 0, ["a"])
    yield step("uneven", look, ["a", "b"], [1], 0, ["a"])


@program(f"lookup.StaticVocabularyTable lookup.StaticVocabularyTable.{{{_TABLE}}}")
def _(tf, run):
    def look(keys, buckets, wanted, **options):
        start = keys and tf.lookup.KeyValueTensorInitializer(keys, np.int64(range(len(keys))), **options)
        table = tf.lookup.StaticVocabularyTable(start, buckets)
        return _described(tf, run, table), [table.lookup(each) for each in wanted()]

    yield step("words", look, ["a", "b", "c"], 50, lambda: _keys(tf))
    yield step("numbers", look, [7, 9], 50, lambda: [tf.constant([9, -1, 2**40], tf.int64)], key_dtype=tf.int64)
    yield step("no buckets", look, ["a"], 0, list)
    yield step("only buckets", lambda: tf.lookup.StaticVocabularyTable(None, 50).lookup(_keys(tf)[0]))


@program(f"lookup.{{TextFileInitializer,TextFileIndex}} lookup.TextFileInitializer.{{{_START}}}")
def _(tf, run):
    line, number = tf.lookup.TextFileIndex.WHOLE_LINE, tf.lookup.TextFileIndex.LINE_NUMBER

    def read(text, *args, **kwargs):
        path = pathlib.Path("words").resolve()  # in eager mode, tables of one file name are one table
        path.write_bytes(text)
        start = tf.lookup.TextFileInitializer(str(path), *args, **kwargs)
        table = tf.lookup.StaticHashTable(start, "" if start.value_dtype == tf.string else -1)
        run.tables()
        start.initialize(table)
        return start.key_dtype, _sorted(run, table.export())

    words = (tf.string, line, tf.int64, number)
    for text in (b"a\nb c\n\xc3\xa9\n", b"a\r\nb", b"\xef\xbb\xbfa\n b \n", b"a\n\nb\n", b"a\na\n", b"", b"a\tb\n"):
        yield step(ascii(text), read, text, *words)
    for size in (1, 2, 3, 0):
        yield step(f"{size} of 2", read, b"a\nb\n", *words, vocab_size=size)
    yield step("backwards", read, b"a\nb\n", tf.int64, number, tf.string, line)
    yield step("columns", read, b"a,x,0.1\nb,y,2\n", tf.string, 0, tf.float32, 2, delimiter=",")
    yield step("too few columns", read, b"a\t1\nb\n", tf.string, 0, tf.int64, 1)
    yield step("not a number", read, b"a\tx\n", tf.string, 0, tf.int64, 1)


@program(
    "lookup.experimental.DenseHashTable lookup.experimental.DenseHashTable.{erase,export,insert,insert_or_assign,"
    "key_dtype,lookup,name,remove,resource_handle,size,value_dtype}"
)
def _(tf, run):
    def use(keys, empty, deleted, default):
        keys = tf.constant(keys)
        table = tf.lookup.experimental.DenseHashTable(keys.dtype, tf.float32, default, empty, deleted, 8)
        values = np.multiply.outer(np.float32([1, 2, 3, 4]), np.ones_like(default, "float32"))
        run(table.insert(keys, values))
        run(table.insert_or_assign(keys[:1], values[3:]))
        run(table.erase(keys[1:2]))
        run(table.remove(keys[2:3]))
        found = [table.key_dtype, table.value_dtype, table.name, table.resource_handle.dtype, table.size()]
        return found, table.lookup(keys), _sorted(run, table.export())

    yield step("strings", use, ["a", "b", "c", "d"], "", "$", -1.0)
    yield step("vectors", use, np.int64([5, 6, 7, 99]), -1, -2, [0.0, 0.5])
    yield step("the empty key", use, np.int64([5, 6, 7, -1]), -1, -2, 0.0)


@program("tables_initializer initialize_all_tables", each=True, ways=["graph"])
def _(f, tf, run):
    def use():
        nothing = f().type
        table = tf.lookup.StaticHashTable(tf.lookup.KeyValueTensorInitializer(["a"], [1]), 0)
        found = table.lookup(tf.constant("a"))
        return nothing, run.attempt(run, found), f().name, run(f()), run(f()), found

    return use()
