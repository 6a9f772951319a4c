import os
import random

import pytest

import compat_io as cio
from tests.support import v1


def make(root, *names):
    for name in names:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).touch()


def listed(root, *args, **options):
    try:
        return [path[len(str(root)) + 1 :] for path in cio.list_files(root, *args, **options)]
    except FileNotFoundError:
        return []


def test_patterns_mean_what_they_mean_to_gfile(tmp_path):
    make(
        tmp_path,
        *["a", "b", "z", "A", "1", "_", "^", "!", "-", "]", "[", "*", "ab", "a1", "a]", "[a]", "[]", "[!]", "a-"],
    )
    pieces = [
        r"a",
        r"*",
        r"?",
        r"[^a]",
        r"[!a]",
        r"[a^]",
        r"[a-z]",
        r"[z-a]",
        r"[^z-a]",
        r"[]]",
        r"[^]]",
        r"[a-]",
        r"[-a]",
        r"[[]",
        r"\*",
        r"\[",
        r"[\]]",
        r"[*-a]",
        r"]",
        r"[^_A]",
    ]
    pieces += ["[[:digit:]]", "[^[:alpha:]]", "[[:punct:]a]", "[[:upper:][:digit:]]"]
    draw = random.Random(0)
    pairs = [draw.choice(pieces) + draw.choice(pieces[2:]) for _ in range(100)]
    for pattern in pieces + pairs + ["[", "[]", "[!]"]:
        expected = sorted(map(os.path.basename, v1.gfile.Glob(f"{tmp_path}/{pattern}")))
        assert listed(tmp_path, pattern) == expected, pattern
    with pytest.raises(ValueError, match=r"no class \[:number:\]"):
        cio.list_files(tmp_path, "[[:number:]]")


def test_several_patterns_any_case_and_no_hidden_files(tmp_path):
    make(tmp_path, "a.jpg", "b.JPG", "c.png", "._a.jpg", ".cache/d.jpg", "e/f.Png", "g.txt")
    both = ["**/*.jpg", "**/*.png", "a.*"]
    assert listed(tmp_path, both) == ["._a.jpg", ".cache/d.jpg", "a.jpg", "c.png"]
    assert listed(tmp_path, both, hidden=False, ignore_case=True) == ["a.jpg", "b.JPG", "c.png", "e/f.Png"]
    assert listed(tmp_path, "*/*", hidden=False) == ["e/f.Png"]
    assert listed(tmp_path, ".cache/*", hidden=False) == [".cache/d.jpg"]


def test_links_give_each_file_once_and_under_its_own_name(tmp_path):
    make(tmp_path, "top/z/a.jpg", "elsewhere/b.jpg", "beside.jpg")
    links = {"self": ".", "up": "..", "z/up": "..", "alias": "z", "far": "../elsewhere", "too": "../elsewhere"}
    links.update({"../elsewhere/back": "../top", "loop": "loop", "c.jpg": "z/a.jpg"})
    for name, target in links.items():
        (tmp_path / "top" / name).symlink_to(target)
    assert listed(tmp_path / "top", "**/*.jpg") == ["c.jpg", "far/b.jpg", "z/a.jpg"]
    assert listed(tmp_path / "top", "alias/*.jpg") == ["alias/a.jpg"]


def test_a_name_that_is_not_utf8_is_listed_and_can_be_read(tmp_path):
    make(tmp_path, "a.jpg")
    try:
        with open(bytes(tmp_path) + b"/caf\xe9.txt", "wb") as file:
            file.write(b"read")
    except OSError:
        pytest.skip("this file system takes only UTF-8 names")
    assert listed(tmp_path, "*.jpg") == ["a.jpg"]
    assert cio.evaluate(cio.read_file(*cio.list_files(tmp_path, "*.txt"))) == b"read"


def test_a_file_url_stays_one(tmp_path):
    make(tmp_path, "a/b.jpg")
    assert cio.list_files(f"file://{tmp_path}", "**") == [f"file://{tmp_path}/a/b.jpg"]


@pytest.mark.releases("newest")
def test_another_file_system():
    for name in ("a.jpg", "b/c.jpg", "b/d.txt"):
        v1.gfile.MakeDirs(os.path.dirname("ram://listed/" + name))
        with v1.gfile.GFile("ram://listed/" + name, "w") as file:
            file.write("x")
    assert cio.list_files("ram://listed", "**/*.jpg") == ["ram://listed/a.jpg", "ram://listed/b/c.jpg"]
