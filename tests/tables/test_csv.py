import csv
import gzip
import io
import random
import zlib

import numpy as np
import pytest
import tensorflow as tf

import compat_io as cio
from tests.support import assert_same, elements, message_of, plain, v1

COLUMNS = {"path": tf.string, "label": tf.int32, "weight": tf.float32}
CLEAN = 'path,label,weight\ncat.jpg,3,0.5\n"a, ""b""\nc.jpg",-1,12.25\ncaf\u00e9.jpg,0,1000\n'
EXPECTED = {
    "path": np.array([b"cat.jpg", b'a, "b"\nc.jpg', "caf\u00e9.jpg".encode()], object),
    "label": np.int32([3, -1, 0]),
    "weight": np.float32([0.5, 12.25, 1000]),
}
TEXTS = {"text": tf.string, "label": tf.int32}
ROWS = list(csv.reader(io.StringIO(CLEAN)))


def saved(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


SEMICOLONS = saved(ROWS, delimiter=";")
FORMS = {
    "clean": CLEAN,
    "bom": "\ufeff" + CLEAN,
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN[:-1],
    "semicolons": SEMICOLONS,
    "tabs": saved(ROWS, delimiter="\t"),
    "all quoted": saved(ROWS, quoting=csv.QUOTE_ALL),
    "sep line": "sep=|\n" + saved(ROWS, delimiter="|"),
    "decimal commas": SEMICOLONS.replace(".5", ",5").replace(".25", ",25"),
    "quoted decimal commas": CLEAN.replace("0.5", '"0,5"').replace("12.25", '"12,25"'),
    "thousands": CLEAN.replace("1000", '"1,000.00"'),
    "titles": 'My 5" prints; by label\n,,\n\n' + CLEAN,
    "other spelling": CLEAN.replace("path,label,weight", " Path , LABEL,Weight "),
    "other order": saved(row[::-1] for row in ROWS),
    "index column": saved([str(n or ""), *row] for n, row in enumerate(ROWS)),
    "trailing separators": saved([*row, "", ""] for row in ROWS),
    "trailing separators under the header": saved([ROWS[0], *([*row, ""] for row in ROWS[1:])]),
    "empty rows": saved([*ROWS[:2], [], ["", "", ""], *ROWS[2:], [" "], []]),
    "spaces": CLEAN.replace("cat.jpg,3,0.5", " cat.jpg , +3 , 0.5 "),
    "floats for integers": CLEAN.replace(",3,", ",3.0,"),
    "joined with a bom": "".join(
        "\ufeff" + saved(rows, quoting=csv.QUOTE_ALL) for rows in (ROWS[:2], [ROWS[0], *ROWS[2:]])
    ),
    "spaces between thousands": SEMICOLONS.replace("1000", "1 000"),
    "header again": saved([*ROWS[:2], ROWS[0], *ROWS[2:]]),
}


def written(folder, text, name="my table.csv"):
    (folder / name).write_bytes(text.encode() if isinstance(text, str) else text)
    return folder / name


def whole(paths, columns=COLUMNS, **options):
    (batch,) = elements(cio.csv_dataset(paths, columns, **options).batch(10**6))
    return batch


def test_files_as_people_save_them_read_as_the_clean_one(tmp_path):
    dataset = cio.csv_dataset([written(tmp_path, text, name) for name, text in FORMS.items()], COLUMNS)
    assert {key: shape.as_list() for key, shape in cio.output_shapes(dataset).items()} == {key: [] for key in COLUMNS}
    batches = elements(dataset.batch(3))
    assert len(batches) == len(FORMS)
    for name, batch in zip(FORMS, batches):
        print(name)
        assert_same(batch, EXPECTED)


def test_a_list_of_dtypes_reads_a_file_without_a_header(tmp_path):
    paths = [written(tmp_path, saved(ROWS[1:], delimiter=sep), str(n)) for n, sep in enumerate(",;\t")]
    found = whole(cio.from_arrays(paths), list(COLUMNS.values()))
    assert_same(found, tuple(np.tile(EXPECTED[key], 3) for key in COLUMNS))


@pytest.mark.slow
def test_encodings_and_compression(tmp_path):
    for data, options in [
        (CLEAN.encode("cp1252"), {"encoding": "cp1252"}),
        (CLEAN.encode("utf-16"), {"encoding": "utf-16"}),
        (gzip.compress(CLEAN[:30].encode()) + gzip.compress(CLEAN[30:].encode()), {"compression": "gzip"}),
        (zlib.compress(CLEAN[:30].encode()) + zlib.compress(CLEAN[30:].encode()), {"compression": "ZLIB"}),
    ]:
        assert_same(whole(written(tmp_path, data), **options), EXPECTED)


def test_defaults_fill_empty_cells(tmp_path):
    path = written(tmp_path, "path,label,weight,ok\n,1,,TRUE\nb,,NA,0\n")
    found = whole(path, {**COLUMNS, "ok": tf.bool}, defaults={"path": "none", "label": -1, "weight": 2.5})
    expected = [np.array([b"none", b"b"], object), np.int32([1, -1]), np.float32([2.5, 2.5]), np.array([True, False])]
    assert_same(found, dict(zip([*COLUMNS, "ok"], expected)))


def test_a_missing_value_in_one_column_keeps_its_row(tmp_path):
    path = written(tmp_path, 'x\n1.0\n""\n\n \n3.0\n')
    assert_same(whole(path, {"x": tf.float32}, defaults={"x": -1}), {"x": np.float32([1, -1, 3])})


@pytest.mark.slow
def test_one_name_does_not_make_a_line_the_header(tmp_path):
    for text in [
        "Label\nfile,label\na,cat\n",
        "Label, May\nfile,label,size\na,cat,1\n",
        "file;label;size, cm\na;cat;1,5\n",
        'label,"a;b"\ncat,"c;d"\n',
        "file,label\nlabel.1,cat\n",
    ]:
        assert whole(written(tmp_path, text), {"label": tf.string})["label"].tolist() == [b"cat"]
    for text, words in [
        ("Label,cats\nDate,May\n\nfile,label\na,cat\n", "line 4, `file,label`, may each be the header"),
        ("Label, first;Name\ncat, old;Tom\n", "every row has `;` too"),
    ]:
        with pytest.raises(tf.errors.InvalidArgumentError) as error:
            whole(written(tmp_path, text), {"label": tf.string})
        assert words in message_of(error)


@pytest.mark.slow
def test_a_number_with_two_readings_follows_the_file_or_the_argument(tmp_path):
    for text, options, expected in [
        ("x;y\n1,234;a\n0,5;b\n", {}, [1.234, 0.5]),
        ("x;y\n1,234;a\n0.5;b\n", {"decimal": "."}, [1234, 0.5]),
        ("x;y\n1,234;a\n2;b\n", {"decimal": ","}, [1.234, 2]),
        ("x,y\n1.234,a\n2,b\n", {}, [1.234, 2]),
        ("x\n1,5\n2,5\n", {}, [1.5, 2.5]),
    ]:
        assert_same(whole(written(tmp_path, text), {"x": tf.float64}, **options), {"x": np.float64(expected)})


@pytest.mark.slow
def test_what_is_bad_or_ambiguous_is_named(tmp_path):
    head = "path,label,weight\n"
    cases = [
        (CLEAN + "d.jpg,three,1\n", "line 6, column 2 (`label`): `three` is not a number"),
        ("Title\n" + head + "a,1,\n", "line 3, column 3 (`weight`): `` is empty"),
        (head + '"a\nb",1.5,1\n', "line 3, column 2 (`label`): `1.5` is not whole"),
        (head + "a,2147483648,1\n", "`2147483648` is out of range for int32"),
        (head + "a,1,1e39\n", "`1e39` is out of range for float32"),
        (head + "a,1_0,1\n", "`1_0` is not a number"),
        (head + "a,1.23457E+08,1\n", "may have lost its last digits"),
        (head + 'a,1,"1,234"\n', "line 2, column 3 (`weight`): `1,234` may mean 1234 or 1.234"),
        ("path;label;weight\na;1;1.234\n", "`1.234` may mean 1.234 or 1234"),
        (head + "a,1,0,5\n", "line 2, `a,1,0,5`, has 4 cells where the header has 3"),
        (head + "a,1\n", "Column 3, `weight`, has none"),
        (head + '"a,1,1\nb,2,2\n', 'line 2, `"a,1,1`: a quote is never closed'),
        (head + "a,1,1\nb,2,3\nTotal,3,4\n", "line 4, `Total,3,4`, is a row of totals"),
        (head + "a,1,1\nb,2,3\nTotal,3,4\nAverage,1,2\nas of May,,\n", "line 4, `Total,3,4`, is a row of totals"),
        (head + "a,1,1\nb,2,3\nNorth Total,3,4\nc,5,5\n", "line 4, `North Total,3,4`, is a row of totals"),
        (head + "a,1,1\nb,2,3\nc,4,4\nTotal Sales,7,2.7\n", "line 5, `Total Sales,7,2.7`, is a row of totals"),
        (head + "a,1,250,\nb,3,1\n", "line 2, `a,1,250,`, has 4 cells"),
        (head + "a,1,250,\nb,2,100,\n", "line 2, `a,1,250,`, has 4 cells"),
        (head + "a,3,1,\nb,1,5,,\n", "line 3, `b,1,5,,`, has 5 cells"),
        (head + '"a,1,1\nb,2,2\nc",3,3\n', 'line 2, `"a,1,1\\nb,2,2\\nc",3,3`, has two readings'),
        (head + "a,1,1\nb,2,3\nTotal weight,3,4\n", "is a row of totals"),
        (CLEAN + "label,path,weight\n", "line 6 is the header again, in another order"),
        ("path,label,Label,weight\n", "`label` more than once, in columns 2 and 3"),
        ("path,class,weight\na,1,1\n", "found no header with `label`"),
        ("", "it is empty"),
        (CLEAN.encode("cp1252"), r"line 5, column 1 (`path`): `caf\xe9.jpg` is not utf-8 text"),
        (CLEAN.encode("utf-16"), "UTF-16"),
        (gzip.compress(CLEAN.encode()), "set compression to GZIP"),
        (b"PK\x03\x04\x14\0", "workbook"),
    ]
    path = tmp_path / "my table.csv"
    dataset = cio.csv_dataset(path, COLUMNS)
    for text, words in cases:
        written(tmp_path, text)
        with pytest.raises(tf.errors.InvalidArgumentError) as error:
            elements(dataset)
        message = message_of(error).replace("\\\\", "\\").replace('\\"', '"')  # 1.4 escapes them
        assert str(path) in message and words in message


@pytest.mark.slow
def test_a_cut_or_missing_file_is_named(tmp_path):
    with pytest.raises(tf.errors.InvalidArgumentError, match=r"my table\.csv: the GZIP data is cut short"):
        whole(written(tmp_path, gzip.compress(CLEAN.encode())[:-10]), compression="GZIP")
    with pytest.raises(tf.errors.NotFoundError, match="nowhere"):
        whole(tmp_path / "nowhere")


def test_the_rows_before_a_bad_one_arrive(tmp_path):
    rows = cio.iterate(cio.csv_dataset(written(tmp_path, "n\n1\n2\nx\n4\n"), {"n": tf.int64}))
    assert [next(rows), next(rows)] == [{"n": 1}, {"n": 2}]
    with pytest.raises(tf.errors.InvalidArgumentError, match="line 4"):
        next(rows)


@pytest.mark.slow
def test_a_long_file_has_tensorflows_numbers_on_each_of_two_passes_at_once(tmp_path):
    draw = np.random.RandomState(0)
    texts = [f"{value:.9e}" for value in draw.randn(25000) * 10.0 ** draw.randint(-30, 30, 25000)]
    texts[0] = "1.00000005960464477539062501"  # rounds otherwise if it goes through a float64
    path = written(
        tmp_path, saved([["n", "x", "note"], *([n, text, "two\nlines" * 3] for n, text in enumerate(texts))])
    )
    dataset = cio.csv_dataset(path, {"n": tf.int64, "x": tf.float32}).batch(12500)
    batches = elements(tf.data.Dataset.zip((dataset, dataset)))
    numbers = plain(lambda: v1.string_to_number(texts))
    for side in zip(*batches):
        assert_same(np.concatenate([batch["x"] for batch in side]), numbers)
        assert_same(np.concatenate([batch["n"] for batch in side]), np.arange(25000))


def rows_or_message(dataset):
    try:
        return [row for batch in elements(dataset.batch(10**6)) for row in zip(*(batch[key] for key in TEXTS))]
    except tf.errors.InvalidArgumentError as error:
        return error.message


def encoded(rows):
    return [(text.encode(), label) for text, label in rows]


def test_a_film_called_total_recall_is_data_even_where_its_number_is_a_sum(tmp_path):
    tables = [list(zip([*"AB"[:at], "Total Recall", *"AB"[at:]], [1, 2, 3])) for at in range(3)]
    tables.append([("A", 7), ("Total Recall", 7), ("Total", 9)])
    paths = [written(tmp_path, saved([TEXTS, *rows]), str(n)) for n, rows in enumerate(tables)]
    assert rows_or_message(cio.csv_dataset(paths, TEXTS)) == encoded(row for rows in tables for row in rows)


def test_strict_false_reads_totals_and_spare_separators(tmp_path):
    path = written(tmp_path, "text,label\na,1,\nb,2\nTotal,3\n")
    assert rows_or_message(cio.csv_dataset(path, TEXTS, strict=False)) == [(b"a", 1), (b"b", 2), (b"Total", 3)]


@pytest.mark.slow
def test_totals_are_found_in_other_columns_and_above_many_empty_rows(tmp_path):
    path = written(tmp_path, "text,label,sold\n" + "a,0,2\n" * 50000 + "Total,0,100000\n" + ",,\n" * 90000)
    assert "line 50002, `Total,0,100000`, is a row of totals" in rows_or_message(cio.csv_dataset(path, TEXTS))


@pytest.mark.slow
def test_large_cells_are_read_and_the_limit_of_csv_stays(tmp_path):
    limit = csv.field_size_limit()
    rows = [("word " * 40000 + "end", 1), ('a, "b"\n' * 90000, 0), ("short", 1)]
    found = whole(written(tmp_path, saved(rows, delimiter="\t")), list(TEXTS.values()))
    assert list(zip(*found)) == encoded(rows)
    path = written(tmp_path, 'text,label\na,1\n"b,1\n' + "some words,0\n" * 90000)
    assert "line 3" in rows_or_message(cio.csv_dataset(path, TEXTS))
    assert csv.field_size_limit() == limit


def test_quotes_chooses_between_two_readings(tmp_path):
    path = written(tmp_path, 'text\tlabel\n"Great\t1\nbad\t0\nhe said"\t0\n')
    assert "line 2" in rows_or_message(cio.csv_dataset(path, TEXTS))
    assert rows_or_message(cio.csv_dataset(path, TEXTS, quotes=True)) == [(b"Great\t1\nbad\t0\nhe said", 0)]
    assert rows_or_message(cio.csv_dataset(path, TEXTS, quotes=False)) == [
        (b'"Great', 1),
        (b"bad", 0),
        (b'he said"', 0),
    ]


def test_excel_quotes_commas_between_tabs(tmp_path):
    path = written(tmp_path, 'text\tlabel\r\n"a, b"\t1\r\nc; d\t0\r\n"5"" disk"\t0\r\n')
    assert rows_or_message(cio.csv_dataset(path, TEXTS)) == [(b"a, b", 1), (b"c; d", 0), (b'5" disk', 0)]


def test_quotes_that_change_no_cell_that_was_asked_for_need_no_argument(tmp_path):
    path = written(tmp_path, 'text\tlabel\n"Great"\t1\na 5" disk\t0\n')
    assert_same(whole(path, {"label": tf.int32}), {"label": np.int32([1, 0])})


def random_rows(draw, marks):
    def text():
        return "".join(draw.choice(marks) + draw.choice(["good", "caf\u00e9"]) + draw.choice(marks) for _ in range(2))

    return [(text(), draw.randrange(3)) for _ in range(draw.choice([1, 2, 5, 30]))]


@pytest.mark.slow
def test_what_python_writes_is_read_back(tmp_path):
    draw, paths, expected = random.Random(0), [], []
    for n in range(150):
        rows = random_rows(draw, [""] * draw.choice([4, 40]) + [",", ";", "\t", "\n", '"', '""', "1 2"])
        rows = [(text.strip("\t"), label) for text, label in rows]
        order = draw.choice([1, -1])
        text = saved(
            [row[::order] for row in [tuple(TEXTS), *rows]],
            delimiter=draw.choice(",;\t"),
            quoting=draw.choice([csv.QUOTE_MINIMAL, csv.QUOTE_MINIMAL, csv.QUOTE_ALL, csv.QUOTE_NONNUMERIC]),
            lineterminator=draw.choice(["\n", "\r\n"]),
        )
        paths.append(written(tmp_path, text, str(n)))
        expected += encoded(rows)
    assert rows_or_message(cio.csv_dataset(paths, TEXTS)) == expected


@pytest.mark.slow
def test_text_between_tabs_is_read_as_it_is_or_refused(tmp_path):
    draw, refused = random.Random(0), 0
    tables = [random_rows(draw, [""] * draw.choice([4, 40]) + ['"', "1 2"]) for _ in range(60)]
    tables += [[('"a, b"', 1), ('a "b"', 0)], [('"a"', 1), ("b", 0)], [("a", 1), ('"', 0), ("b", 1), ('"', 0)]]
    tables.append([('"a, b"', 1), ("c, d", 0)])
    texts = ["".join(f"{text}\t{label}\n" for text, label in [tuple(TEXTS), *rows]) for rows in tables]
    dataset = cio.csv_dataset(tmp_path / "my table.csv", TEXTS)
    for rows, text in zip(tables, texts):
        written(tmp_path, text)
        found = rows_or_message(dataset)
        refused += isinstance(found, str)
        assert found == encoded(rows) or ("quotes=False" in found and "line " in found)
    assert 0 < refused < len(tables)
    paths = [written(tmp_path, text, str(n)) for n, text in enumerate(texts)]
    assert rows_or_message(cio.csv_dataset(paths, TEXTS, quotes=False)) == encoded(r for rows in tables for r in rows)


def test_mistakes_raise_at_the_call():
    for error, columns, options in [
        (TypeError, "label", {}),
        (ValueError, {}, {}),
        (TypeError, {1: tf.int32}, {}),
        (ValueError, COLUMNS, {"sep": ", "}),
        (ValueError, COLUMNS, {"encoding": "excel"}),
        (ValueError, COLUMNS, {"decimal": "'"}),
        (ValueError, COLUMNS, {"quotes": '"'}),
        (ValueError, COLUMNS, {"strict": "no"}),
        (ValueError, COLUMNS, {"defaults": {"other": 1}}),
        (TypeError, COLUMNS, {"defaults": {"label": 1.5}}),
        (ValueError, COLUMNS, {"defaults": {"label": 2**31}}),
    ]:
        with pytest.raises(error, match="csv_dataset"):
            cio.csv_dataset("table.csv", columns, **options)
