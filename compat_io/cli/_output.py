"""How every command prints."""

import argparse
import contextlib
import os
import sys
from typing import Iterable, Iterator, Optional, TextIO


@contextlib.contextmanager
def _writing(stream: TextIO) -> Iterator[None]:
    """If the reader has gone, as under ``| head``, the rest is dropped and the command keeps its exit status."""
    try:
        yield
        stream.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def write_bytes(chunks: Iterable[bytes]) -> None:
    with _writing(sys.stdout):
        sys.stdout.buffer.writelines(chunks)


def lines(texts: Iterable[object], stream: Optional[TextIO] = None) -> None:
    """Prints each on a line of its own, and escapes what the terminal's encoding lacks."""
    stream = stream or sys.stdout
    encoding = stream.encoding or "utf-8"
    with _writing(stream):
        for text in texts:
            print(str(text).encode(encoding, "backslashreplace").decode(encoding), file=stream)


def say(text: object) -> None:
    lines([text])


def note(args: argparse.Namespace, text: object) -> None:
    """Prints a remark or an error, after the command's name, to standard error."""
    lines([f"compat-io {args.command}: {text}"], sys.stderr)
