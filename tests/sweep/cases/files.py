"""tf.gfile, tf.python_io, and what tf.io has for files."""

import gzip
import os
import pathlib

from tests.sweep.table import different, program, step

REFUSED = different("1.15 refuses it, and later releases do it", "A call that 1.15 refused")
SEARCH = different("the kernel's search changed", "`matching_files` of a pattern")
TEXT = "one\r\ntwo é\n\nlast\rline".encode()
_METHODS = (
    "__enter__,__iter__,__next__,close,flush,mode,name,next,read,readline,readlines,seek,seekable,size,tell,write"
)


def tree():
    for path in ("top/a.txt", "top/b.csv", "top/.hidden", "top/sub/c.txt", "top/sub/deep/d.txt", "top/[x]/e.txt"):
        os.makedirs(os.path.dirname(path), exist_ok=True)
        pathlib.Path(path).write_bytes(path.encode())
    os.mkdir("top/empty")


def on_disk():
    """Everything under the working folder, with each file's content."""
    return {str(path): path.is_file() and path.read_bytes() for path in pathlib.Path().rglob("*")}


def _in_tree(f, run, tidy, *args, **kwargs):
    tree()
    return run.attempt(lambda: tidy(f(*args, **kwargs))), on_disk()


def _steps(f, run, choices, tidy=lambda value: value):
    for args in choices:
        trial = step(ascii(args), _in_tree, f, run, tidy, *args)
        deletes_a_file = f.__name__.startswith("delete_recursively") and args == ("top/a.txt",)
        yield trial.expect(REFUSED) if deletes_a_file else trial


PATHS = [("top/a.txt",), ("top/sub",), ("top/empty/",), ("top/none",), ("new/deep",), (b"top/sub",), ("top/a.txt/x",)]


@program(
    "gfile.{Exists,IsDirectory,MakeDirs,MkDir,Remove,DeleteRecursively} "
    "io.gfile.{exists,isdir,makedirs,mkdir,remove,rmtree}",
    each=True,
)
def _(f, tf, run):
    yield from _steps(f, run, PATHS)


@program("gfile.{Exists,IsDirectory,MakeDirs,MkDir} io.gfile.{exists,isdir,makedirs,mkdir}", each=True, quick=False)
def no_name(f, tf, run):
    yield from _steps(f, run, [("",)])


@program("gfile.ListDirectory io.gfile.listdir", each=True)
def _(f, tf, run):
    yield from _steps(f, run, [("top",), *PATHS], sorted)


@program("gfile.Stat io.gfile.stat", each=True)
def _(f, tf, run):
    yield from _steps(f, run, PATHS, lambda stat: (stat.is_directory or stat.length, stat.mtime_nsec > 10**18))


@program("gfile.{Copy,Rename} io.gfile.{copy,rename}", each=True)
def _(f, tf, run):
    pairs = [("top/a.txt", "new"), ("top/a.txt", "top/b.csv"), ("top/a.txt", "top/b.csv", True), ("none", "new")]
    pairs += [("top/a.txt", "none/new"), ("top/sub", "new"), ("top/a.txt", "top/empty", True)]
    yield from _steps(f, run, [*pairs, ("top/a.txt", "top/a.txt", True)])


@program("gfile.Walk io.gfile.walk", each=True)
def _(f, tf, run):
    def tidy(walk):
        return sorted((top, sorted(folders), sorted(files)) for top, folders, files in walk)

    yield from _steps(f, run, [("top",), ("top/",), ("top", False), ("none",), ("top/a.txt",), (b"top/sub",)], tidy)


PATTERNS = [
    *("top/*/*.txt", "top/*", "./top/*.txt", "top/**/*.txt", "top/?.[ct]*", "top/[^a]*", "top/[!a]*", "top/[x]/*"),
    *(r"top/\[x\]/*", "top/a.txt", "top/sub", "top/sub/", "top/*/", "top//*.txt", "top/sub/../*.txt", "none/*", "*"),
    *("t*/a.txt", "top/{a,b}.*", "top/a.txt/*", "", ["top/*.txt", "top/a*"], []),
]


@program("gfile.Glob io.gfile.glob", each=True)
def _(f, tf, run):
    yield from _steps(f, run, [(pattern,) for pattern in PATTERNS], sorted)


@program("io.matching_files")
def _(tf, run):
    for pattern in PATTERNS[:-1]:
        trial = step(ascii(pattern), lambda pattern: (tree(), tf.io.matching_files(pattern)), pattern)
        yield trial.expect(SEARCH) if pattern in ("none/*", "top/a.txt/*", "top/*/", "top/sub/") else trial


@program("io.match_filenames_once", ways=["graph"])
def _(tf, run):
    tree()
    names = tf.io.match_filenames_once("top/*.*")
    run.tables()
    return run(names), names.shape, len(tf.local_variables()), len(tf.global_variables())


@program("io.{read_file,write_file}")
def _(tf, run):
    def both(path):
        run(tf.io.write_file(path, b"\x00\xff"))
        return tf.io.read_file(path), on_disk()

    for path in ("a", "new/deep/a", ".", ["a"]):
        yield step(ascii(path), both, path)
    for path in ("none", ".", ""):
        yield step("read " + path, tf.io.read_file, path)


@program("io.write_graph", ways=["graph"])
def _(tf, run):
    def write(as_text):
        tf.constant(1.5, name="c")
        path = tf.io.write_graph(tf.GraphDef(node=tf.get_default_graph().as_graph_def().node), "a/b", "g", as_text)
        data = pathlib.Path(path).read_bytes()
        return path, data if as_text else [node.name for node in tf.GraphDef.FromString(data).node]

    yield step("text", write, True)
    yield step("binary", write, False)


def _file_steps(kind, run):
    def read(mode, data=TEXT):
        pathlib.Path("f").write_bytes(data)
        with kind("f", mode) as file:
            found = [file.name, file.mode, file.size(), file.seekable(), file.read(2), file.tell(), file.readline()]
            found += [file.next(), file.__next__(), file.tell(), file.readlines(), file.read()]
            found += [file.seek(1), file.read(1), file.seek(-2, 2), file.read(), file.seek(0), file.seek(1, 1)]
            return found, list(file.__iter__())

    def write(mode, *parts):
        pathlib.Path("f").write_bytes(b"old")
        file = kind("f", mode)
        found = [run.attempt(file.write, part) for part in parts]
        found += [file.flush(), on_disk(), run.attempt(file.tell), run.attempt(file.read)]
        file.close()
        return found, on_disk()

    def untouched(path, mode):
        kind(path, mode).close()
        return on_disk()

    def after_closing():
        file = kind("f", "w")
        file.write("one")
        file.close()
        file.close()
        return run.attempt(file.write, "two"), file.close(), on_disk()

    def whole(data, mode, *moves):
        pathlib.Path("f").write_bytes(data)
        file = kind("f", mode)
        return [run.attempt(getattr(file, name), *args) for name, *args in moves]

    yield step("read text", read, "r")
    yield step("read bytes", read, "rb")
    for mode in ("w", "wb", "a", "ab", "r", "r+", "w+", "a+", "rt", "x"):
        yield step("write " + mode, write, mode, "é", b"\xff")
        yield step("no write " + mode, write, mode)
    for path, mode in (("f", "w"), ("f", "a"), ("f", "r"), ("none/f", "w")):
        yield step(f"open and close {path} {mode}", untouched, path, mode)
    yield step("after closing", after_closing)
    yield step("write a number", write, "w", 5, bytearray(b"a"))
    yield step("missing", lambda: kind("none").read())
    yield step("a folder", lambda: kind(".").read())
    yield step("not UTF-8", whole, b"\xff\n", "r", ["read"], ["seek", 0], ["readline"])
    yield step("half a letter", whole, "é".encode(), "r", ["read", 1])
    yield step("a NUL", whole, b"a\x00b\nc", "rb", ["readline"], ["readline"], ["readline"])
    yield step("past the end", whole, b"abc", "rb", ["read", 9], ["seek", 9], ["tell"], ["read"], ["seek", -1])
    yield step("closed", whole, b"abc", "rb", ["read", 1], ["close"], ["read", 1])


@program(f"gfile.FastGFile gfile.FastGFile.{{{_METHODS}}}")
def _(tf, run):
    yield from _file_steps(tf.gfile.FastGFile, run)


@program(f"gfile.GFile gfile.GFile.{{{_METHODS}}}")
def _(tf, run):
    yield from _file_steps(tf.gfile.GFile, run)


RECORDS = [b"one", b"", b"\xff" * 300]


def write_records(tf, path, options=None, records=RECORDS):
    with tf.python_io.TFRecordWriter(path, options) as writer:
        for record in records:
            writer.write(record)
    return path


@program(
    "python_io.{TFRecordWriter,TFRecordOptions,TFRecordCompressionType,tf_record_iterator} "
    "python_io.TFRecordWriter.{__enter__,write,flush,close} python_io.TFRecordOptions.get_compression_type_string"
)
def _(tf, run):
    io = tf.python_io
    kinds = io.TFRecordCompressionType

    def both(options):
        found = list(io.tf_record_iterator(write_records(tf, "r", options), options))
        name = io.TFRecordOptions.get_compression_type_string(options)
        data = pathlib.Path("r").read_bytes()
        return found, name, gzip.decompress(data) if name == "GZIP" else name or data

    def by_hand(record):
        writer = io.TFRecordWriter("r")
        found = [run.attempt(writer.write, record), writer.flush(), on_disk(), writer.close(), writer.close()]
        return found, run.attempt(writer.write, b"late"), run.attempt(writer.flush)

    def damaged(change):
        path = pathlib.Path(write_records(tf, "r"))
        path.write_bytes(change(path.read_bytes()))
        records = io.tf_record_iterator("r")
        return [run.attempt(next, records) for _ in range(5)]

    def missing():
        records = io.tf_record_iterator("none")
        return run.attempt(next, records)

    def as_a_generator():
        records = io.tf_record_iterator(write_records(tf, "r"))
        return next(records), records.close(), list(records)

    def growing():
        records = io.tf_record_iterator(write_records(tf, "r"))
        first = list(records)
        write_records(tf, "r", records=RECORDS * 2)
        return first, list(records)

    yield step("plain", both, None)
    for name in ("GZIP", "ZLIB", "NONE"):
        yield step(name, both, io.TFRecordOptions(getattr(kinds, name)))
    yield step("a number", both, kinds.GZIP)
    yield step("a string", both, "GZIP")
    yield step("a level", both, io.TFRecordOptions("ZLIB", compression_level=1))
    yield step("nonsense", both, "ZIP")
    for record in (b"a", 5):
        yield step("write " + ascii(record), by_hand, record)
    for record in ("é", bytearray(b"a")):
        yield step("write " + ascii(record), by_hand, record).expect(REFUSED)
    yield step("cut in a record", damaged, lambda data: data[:-9])
    yield step("cut in a header", damaged, lambda data: data[:25])
    yield step("a wrong byte", damaged, lambda data: data[:13] + b"X" + data[14:])
    yield step("missing", missing).quick()
    yield step("as a generator", as_a_generator)
    yield step("growing", growing)
    yield step("no folder", io.TFRecordWriter, "none/r")
    yield step("a path in bytes", lambda: list(io.tf_record_iterator(write_records(tf, b"r"))))
    yield step("not compressed", lambda: list(io.tf_record_iterator(write_records(tf, "r"), "GZIP")))
