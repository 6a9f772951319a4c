import base64
import html.parser
import io

import numpy as np
import pytest
from PIL import Image

from tests.verify.helpers import SparseTensorValue, command, compare, save, scene

pytestmark = pytest.mark.no_tensorflow


class Page(html.parser.HTMLParser):
    def __init__(self, folder, old, new):
        super().__init__()
        self.tags, self.pictures, self.rows, self.text = set(), [], [], ""
        compare(folder, old, new, "--html", folder / "report.html")
        self.feed((folder / "report.html").read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        attributes = dict(attributes)
        if tag == "img":
            scheme, _, data = attributes["src"].partition(",")
            assert scheme == "data:image/png;base64"
            self.pictures.append(np.array(Image.open(io.BytesIO(base64.b64decode(data)))))
        elif tag == "tr":
            self.rows.append([])
        elif tag == "td":
            self.rows[-1].append(attributes.get("class", ""))

    def handle_data(self, data):
        self.text += data


def test_pictures_stand_beside_a_heat_map(tmp_path):
    old = np.stack([scene(0, 30, 40), scene(1, 30, 40)])
    new = old.copy()
    new[1, 3, 5] += 9
    shown_old, shown_new, heat = Page(tmp_path, [old], [new]).pictures
    assert np.array_equal(shown_old, old[1]) and np.array_equal(shown_new, new[1])
    assert np.argwhere(heat.any(axis=2)).tolist() == [[3, 5]]


def test_one_wrong_pixel_of_a_large_picture_shows(tmp_path):
    old = np.zeros((1200, 40, 1), np.float32)
    new = old.copy()
    new[601, 7] = np.nan
    assert np.argwhere(Page(tmp_path, [old], [new]).pictures[2].any(axis=2)).tolist() == [[200, 2]]


def test_pictures_of_other_sizes_and_ranges_are_both_shown(tmp_path):
    picture = scene(0, 30, 40)
    shown = Page(tmp_path, [picture], [picture[1:-1] / 255]).pictures
    assert len(shown) == 2 and np.array_equal(shown[1], picture[1:-1])


def _tokens(*tokens):
    indices = np.array([[0, at] for at in range(len(tokens))])
    return SparseTensorValue(indices, np.array(tokens, object), np.array([1, len(tokens)]))


def test_tokens_are_aligned(tmp_path):
    page = Page(tmp_path, [_tokens(b"a", b"b", b"caf\xc3\xa9\xff")], [_tokens(b"a", b"", b"b", b"caf\xc3\xa9\xff")])
    assert page.rows == [["", "gap", "", ""], ["", "new", "", ""]]
    assert "'caf\xe9\\xff'" in page.text


def test_the_users_text_stays_text(tmp_path):
    markup = '</td><script>alert("&amp;")</script><a href=x>'
    page = Page(tmp_path, [{markup: _tokens(markup.encode(), b"x"), "<i>": 1}], [{markup: _tokens(b"<u>"), "<s>": 1}])
    assert page.tags.isdisjoint({"script", "a", "i", "s", "u", "link"})
    assert f"element[{markup!r}]" in page.text and page.text.count(markup) >= 3


def test_numbers_and_matches_get_a_page_too(tmp_path):
    assert "[1]2.57.5" in Page(tmp_path, [np.array([1, 2.5])], [np.array([1, 7.5])]).text
    assert "Match" in Page(tmp_path, [1], [1]).text


def test_a_page_that_cannot_be_written_is_an_error(tmp_path):
    path = save(tmp_path / "r.npz", [1])
    for page in (tmp_path / "missing" / "r.html", tmp_path, path):
        status, _, err = command("compare", path, path, "--html", page)
        assert status == 2 and str(page) in err and "Traceback" not in err
    assert command("compare", path, path)[0] == 0
