"""Standard output and standard error may be full or closed. Neither may look like a verdict."""

import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from typing import Any, TextIO

from mqavr.errors import InputError


class _Guarded:
    """A text stream whose failures are explained, or for standard error passed over."""

    def __init__(self, stream: TextIO, essential: bool) -> None:
        self._stream = stream
        self._essential = essential

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        with self._watching():
            self._stream.write(text)
        return len(text)

    def flush(self) -> None:
        with self._watching():
            self._stream.flush()

    @contextmanager
    def _watching(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            # Python flushes the stream once more as it exits, and would fail again.
            with suppress(OSError), open(os.devnull, "wb") as nowhere:
                os.dup2(nowhere.fileno(), self._stream.fileno())
            if not self._essential:
                return
            if isinstance(error, BrokenPipeError):
                raise
            raise InputError(
                f"cannot write to standard output ({error.strerror}); send it somewhere else"
            ) from None


@contextmanager
def guarded_streams() -> Iterator[None]:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    out: Any = _Guarded(sys.stdout or _unwritable(1), essential=True)
    err: Any = _Guarded(sys.stderr or _unwritable(2), essential=False)
    with redirect_stdout(out), redirect_stderr(err):
        yield


def _unwritable(descriptor: int) -> TextIO:
    """Stands in for a closed stream. The next file to be opened would else take its number."""
    opened = os.open(os.devnull, os.O_RDONLY)
    if opened != descriptor:
        os.dup2(opened, descriptor)
        os.close(opened)
    return open(descriptor, "w", encoding="utf-8", errors="backslashreplace", closefd=False)
