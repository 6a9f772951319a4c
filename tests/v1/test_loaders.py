"""The MNIST and CSV loaders give real 1.15's arrays, from files in the forms in which people keep them."""

import gzip
import importlib
import re

import numpy as np
import pytest
import tensorflow

from tests.support import assert_same
from tests.v1 import loader_proof, proof
from tests.v1.loader_proof import FLOWERS, MNIST, ROWS, idx

GOLDEN = dict(np.load(str(loader_proof.GOLDEN)))
IMAGES, LABELS = "train-images-idx3-ubyte", "train-labels-idx1-ubyte"
# On TensorFlow 1 the drop-in gives the installed loaders, which download a file that they do not find.
on_tf2 = pytest.mark.since("2.0")


def check(name, *steps):
    wanted = {key: value for key, value in GOLDEN.items() if key.startswith(name + "/")}
    assert wanted
    assert_same(proof.arrays(name, steps), wanted)


@pytest.fixture
def folder(tmp_path):
    loader_proof.write_files(tmp_path)
    return tmp_path


@pytest.mark.once
@pytest.mark.slow
@pytest.mark.releases("1.15")
def test_the_goldens_are_what_real_tf115_gives():
    assert_same(loader_proof.results(tensorflow), GOLDEN)


@on_tf2
@pytest.mark.parametrize("name", loader_proof.LOADERS)
def test_loader_gives_tf115s_arrays(tf, folder, name):
    check(name, loader_proof.LOADERS[name](tf, folder))


@on_tf2
def test_every_import_spelling(tf, folder):
    import compat_io.v1.examples.tutorials.mnist.input_data as input_data
    from compat_io.v1.contrib import learn
    from compat_io.v1.contrib.learn.python.learn.datasets import base, load_dataset
    from compat_io.v1.contrib.learn.python.learn.datasets.base import Datasets, load_csv_with_header
    from compat_io.v1.contrib.learn.python.learn.datasets.mnist import DataSet, read_data_sets
    from compat_io.v1.examples.tutorials.mnist import input_data as again
    from compat_io.v1.examples.tutorials.mnist.input_data import extract_images

    assert again is input_data and input_data.read_data_sets is read_data_sets and input_data.DataSet is DataSet
    assert extract_images is learn.datasets.mnist.extract_images and load_dataset is learn.datasets.load_dataset
    assert base.load_csv_with_header is load_csv_with_header is learn.datasets.base.load_csv_with_header
    sets = input_data.read_data_sets(folder, validation_size=5)
    assert isinstance(sets, Datasets) and isinstance(sets.train, DataSet)
    assert isinstance(load_csv_with_header(folder / "header.csv", int, float), base.Dataset)


@on_tf2
@pytest.mark.once
def test_the_tutorials_model_and_bundled_data_are_refused(tf):
    tutorial = importlib.import_module("compat_io.v1.examples.tutorials.mnist.mnist")
    assert (tutorial.NUM_CLASSES, tutorial.IMAGE_SIZE, tutorial.IMAGE_PIXELS) == (10, 28, 784)
    with pytest.raises(AttributeError, match="copy of the tutorial's"):
        tutorial.inference(None, 1, 1)
    with pytest.raises(AttributeError, match="load_csv_with_header"):
        tf.contrib.learn.datasets.load_iris()
    with pytest.raises(ValueError, match="only 'mnist', not 'iris'.*load_csv_with_header"):
        tf.contrib.learn.datasets.load_dataset("iris")


@on_tf2
@pytest.mark.once
class TestMnistFiles:
    @pytest.mark.parametrize(
        ("place", "zips"),
        [
            ("{name}", 0),
            ("{dotted}", 0),
            ("{dotted}.gz", 1),
            ("{name}.gz", 0),
            ("{name}.gz", 2),
            ("{name}/{name}", 0),
            ("{name}/{dotted}", 0),
        ],
    )
    def test_as_people_keep_them(self, tf, tmp_path, place, zips):
        for name, content in MNIST.items():
            path = tmp_path / place.format(name=name, dotted=name.replace("-idx", ".idx"))
            path.parent.mkdir(exist_ok=True)
            for _ in range(zips):
                content = gzip.compress(content)
            path.write_bytes(content)
        check("mnist", loader_proof.LOADERS["mnist"](tf, tmp_path))

    def test_missing_files_say_what_to_put_where(self, tf, folder, monkeypatch):
        datasets = tf.contrib.learn.datasets
        monkeypatch.chdir(folder)
        here = re.escape(str(folder))
        (folder / (LABELS + ".gz")).unlink()
        with pytest.raises(FileNotFoundError, match=f"Put {LABELS}.gz in the folder {here},.*from the-mirror/"):
            datasets.mnist.read_data_sets(".", source_url="the-mirror/")
        with pytest.raises(FileNotFoundError, match=f"Put {'.gz, '.join(MNIST)}.gz in the folder {here}/new,"):
            datasets.mnist.load_mnist("new")
        with pytest.raises(FileNotFoundError, match=f"Fetch the-mirror/a.csv and save it as {here}/new/b.csv"):
            datasets.base.maybe_download("b.csv", "new", "the-mirror/a.csv")
        with pytest.raises(FileNotFoundError, match=f"no file {here}/b.csv. Put"):
            datasets.base.load_csv_with_header("b.csv", int, float)

    @pytest.mark.parametrize(
        ("name", "content", "message"),
        [
            (IMAGES, gzip.compress(MNIST[IMAGES])[:-20], "is cut short or damaged"),
            (IMAGES, gzip.compress(MNIST[IMAGES])[:-8] + bytes(8), "is cut short or damaged"),
            (LABELS, MNIST[LABELS][:-1], "is cut short: it has 30 of its 31 bytes"),
            (IMAGES, b"", "is not an MNIST image file: it is empty"),
            (IMAGES, b"<!DOCTYPE html><p>Forbidden", "is not an MNIST image file: it starts with b'<!DOCTYPE"),
            (LABELS, MNIST[IMAGES], "is not an MNIST label file"),
            (LABELS, idx(np.arange(4)), "has 4 labels"),
        ],
        ids=["cut", "checksum", "cut_unzipped", "empty", "web_page", "swapped", "other_set"],
    )
    def test_a_bad_file_is_named(self, tf, folder, name, content, message):
        (folder / (name + ".gz")).write_bytes(content)
        with pytest.raises(ValueError, match=f"{name}.gz {message}"):
            tf.contrib.learn.datasets.mnist.read_data_sets(folder, validation_size=0)

    def test_mistakes(self, tf, folder):
        mnist = tf.contrib.learn.datasets.mnist
        with pytest.raises(ValueError, match="from 0 to 23, got 5000"):
            mnist.read_data_sets(folder)
        with pytest.raises(TypeError, match="uint8 or float32"):
            mnist.read_data_sets(folder, dtype=tf.float64, validation_size=0)
        with pytest.raises(ValueError, match="label 10 has no place"):  # 1.15 marks class 0 in the next row
            mnist.dense_to_one_hot(np.array([10, 1]), 10)


@on_tf2
@pytest.mark.once
class TestCsvFiles:
    @pytest.mark.parametrize(
        "save",
        [
            lambda text: "\ufeff" + text,
            lambda text: text.replace("\n", "\r\n"),
            lambda text: text.replace("\n", "\r"),
            lambda text: text.rstrip(),
            lambda text: "\n" + text.replace("\n", "\n\n") + " \n,,,\n",
            lambda text: re.sub("[^,\n]+", r'"\g<0>"', text),
        ],
        ids=["bom", "crlf", "cr", "no_last_newline", "blank_lines", "quoted"],
    )
    def test_as_people_save_them(self, tf, tmp_path, save):
        (tmp_path / "header.csv").write_bytes(save(FLOWERS).encode())
        (tmp_path / "rows.csv").write_bytes(save(ROWS).encode())
        for name in ("csv_header", "csv_rows"):
            check(name, loader_proof.LOADERS[name](tf, tmp_path))

    def test_a_spreadsheet_pads_the_rows_to_the_header(self, tf, tmp_path):
        (tmp_path / "header.csv").write_text("4,3,setosa,versicolor,virginica\n" + ROWS.replace("\n", ",\n"))
        check("csv_header", loader_proof.LOADERS["csv_header"](tf, tmp_path))

    def test_bool_is_refused(self, tf, folder):  # 1.15 reads "0" as True
        with pytest.raises(ValueError, match="as int instead"):
            tf.contrib.learn.datasets.base.load_csv_without_header(folder / "rows.csv", bool, float)

    def test_text_is_kept_whole(self, tf, tmp_path):  # with a header, 1.15 keeps the first letter
        (tmp_path / "a.csv").write_text("2,1\n1,versicolor\n2,virginica\n")
        loaded = tf.contrib.learn.datasets.base.load_csv_with_header(tmp_path / "a.csv", str, int)
        assert loaded.target.tolist() == ["versicolor", "virginica"]

    @pytest.mark.parametrize(
        ("header", "content", "message"),
        [
            ("with", b"3,1\n1,0\n2,1\n", "header says 3 rows, and 2 follow"),  # 1.15 adds a row of zeros
            ("with", b"1,1\n1,0\n2,1\n", "header says 1 rows, and 2 follow"),
            ("with", b"1,2\n1,0\n", "line 2: 2 cells, but the first line calls for 3"),  # 1.15 repeats the feature
            ("with", b"width,label\n1,0\n", "line 1: the header must start with the number of rows"),
            ("without", b"width,label\n1,0\n", "line 1, column 1: cannot read 'width' as float32"),
            ("without", b"1,0\n\n2,1.5\n", "line 3, column 2: cannot read '1.5' as int64"),
            ("without", b"1,0,\n2,1,\n", "line 1, column 3: cannot read '' as int64. The line ends with a comma"),
            ("without", b"1,0\n2,1,3\n", "line 2: 3 cells"),
            ("without", b"1;0\n", "line 1: expected cells separated by commas, found '1;0'"),
            ("without", "1,0\n".encode("utf-16"), "is not CSV text in UTF-8"),
            ("without", b"\n", "is empty"),
        ],
    )
    def test_a_bad_file_is_named_with_its_line(self, tf, tmp_path, header, content, message):
        (tmp_path / "bad.csv").write_bytes(content)
        with pytest.raises(ValueError, match="bad.csv.*" + message):
            getattr(tf.contrib.learn.datasets.base, f"load_csv_{header}_header")(tmp_path / "bad.csv", int, np.float32)
