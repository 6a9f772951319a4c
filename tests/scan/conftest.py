import pathlib

import pytest

from compat_io.cli import main


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return pathlib.Path()


@pytest.fixture
def scan(capfdbinary):
    def run(*arguments):
        status = main(["scan", *arguments])
        return (status, *(stream.decode("utf-8", "replace") for stream in capfdbinary.readouterr()))

    return run
