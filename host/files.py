"""Reading and writing the user's files: clear failures, and never a half-written file."""

import io
import json
import os
import secrets
import stat
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO

from filelock import SoftFileLock, Timeout

from mqavr import signals
from mqavr.arguments import as_path
from mqavr.errors import FileError, InputError

StrPath = str | os.PathLike[str]

STANDARD_STREAM = "-"
"""Standard input where a file is read, and standard output where one is written."""

_DESCRIPTOR_FOLDERS = ("/dev/fd", "/proc/self/fd", "/proc/thread-self/fd")
_MOST_LINKS = 40
_LOCK_NAME = ".mqavr-lock"
_LOCK_SECONDS = 5


@dataclass(frozen=True)
class Output:
    """A file to write. A private one is readable by its owner alone, from its first byte on."""

    path: Path
    content: bytes = field(repr=False)
    private: bool = False


@contextmanager
def explained(action: str, path: StrPath) -> Iterator[None]:
    """Turn a failure of the file system into one line that names the file."""
    try:
        yield
    except OSError as error:
        name = os.fspath(path)
        raise FileError(f"cannot {action} {name}: {error.strerror or error}", name) from error


@contextmanager
def reading(path: StrPath) -> Iterator[BinaryIO]:
    """Open a file, or standard input for "-", explaining any failure to open or read it."""
    if path != STANDARD_STREAM:
        with explained("read", as_path(path)), open(path, "rb") as file:
            yield file
    elif sys.stdin is None:
        raise InputError("cannot read standard input: it is closed")
    else:
        with explained("read", "standard input"):
            yield sys.stdin.buffer


def read_file(path: StrPath, most: int, what: str) -> bytes:
    """A whole file of up to `most` bytes. `what` reads as "an update image"."""
    with reading(path) as file:
        content = file.read(most + 1)
    check_size(path, len(content), most, what)
    return content


def check_size(path: StrPath, size: int, most: int, what: str) -> None:
    if size > most:
        raise InputError(
            f"{os.fspath(path)} is too large: {what} may have {most:,} bytes; "
            "check that it is the right file"
        )


def as_text(content: bytes, errors: str = "replace") -> str:
    """UTF-8, UTF-16 or UTF-32, as the standard library reads JSON."""
    return content.decode(json.detect_encoding(content), errors)


def is_text(text: str) -> bool:
    """Python puts a surrogate for each byte of an environment variable that it cannot decode."""
    return not any("\ud800" <= character <= "\udfff" for character in text)


def read_bytes(file: BinaryIO, most: int) -> bytes:
    """Read from a file that a caller has opened."""
    if isinstance(file, io.TextIOBase) or getattr(file, "closed", False):
        raise InputError('the file is closed, or open as text; open it with the mode "rb"')
    return file.read(most)


def open_descriptor(path: Path) -> int | None:
    """The file descriptor that a name such as - or /dev/stdout stands for.

    Whoever opened that file has chosen where the writing goes, for instance to its end."""
    if str(path) == STANDARD_STREAM:
        return 1
    folders = {os.path.realpath(folder) for folder in _DESCRIPTOR_FOLDERS}
    for _ in range(_MOST_LINKS):
        if path.name.isdecimal() and os.path.realpath(path.parent) in folders:
            return int(path.name)
        if not os.path.islink(path):
            break
        path = path.parent / path.readlink()
    return None


def is_stream(path: Path) -> bool:
    """An open file, a pipe or a device, which a rename would replace instead of feed."""
    return open_descriptor(path) is not None or (path.exists() and not path.is_file())


def check_writable(path: Path, force: bool) -> None:
    """Refuse now what `write_files` would refuse, so that no long job runs in vain."""
    with explained("write", path):
        if (descriptor := open_descriptor(path)) is not None:
            os.write(descriptor, b"")
            return
        if path.is_dir():
            raise InputError(f"{path} is a folder; name a file")
        if is_stream(path):
            return
        if path.exists() and not force:
            raise InputError(f"{path} exists; choose another name, or replace it with --force")
        folder = Path(os.path.realpath(path)).parent
        if not folder.is_dir():
            raise InputError(f"cannot write {path}: there is no folder {folder}")
        if not os.access(folder, os.W_OK):
            raise InputError(f"cannot write {path}: no permission to write in {folder}")


def write_files(
    *outputs: Output, force: bool = False, last_check: Callable[[], None] = lambda: None
) -> None:
    """Write files that belong together. None appears until all are whole on the disk.

    `last_check` may still refuse, at a time when no other command can write a key there."""
    for output in outputs:
        check_writable(output.path, force)
    with ExitStack() as cleanup:
        drafts = {}
        for output in outputs:
            with explained("write", output.path):
                if is_stream(output.path):
                    _feed(output)
                    continue
                final = Path(os.path.realpath(output.path))
                if final in drafts:
                    raise InputError(f"{output.path} and another output are one file, {final}")
                drafts[final] = _spare_name(final, cleanup)
                _write_new(drafts[final], output)
        if not drafts:
            return
        with signals.uninterrupted(), ExitStack() as turn:
            if len(drafts) > 1 or not force or outputs[0].private:
                # Another command may be about to write the same names.
                turn.enter_context(_taking_turns(next(iter(drafts)).parent))
                for output in outputs:
                    check_writable(output.path, force)
            last_check()
            _put_in_place(drafts)


def _spare_name(beside: Path, cleanup: ExitStack) -> Path:
    spare = beside.with_name(f".mqavr-{secrets.token_hex(8)}")
    cleanup.callback(spare.unlink, missing_ok=True)
    return spare


def _put_in_place(drafts: dict[Path, Path]) -> None:
    """Several renames are not one step. So the old files go before the first is replaced, and
    even a power cut leaves no new secret key beside an old public one."""
    first, *others = drafts
    with ExitStack() as cleanup:
        with ExitStack() as undo:
            for final in filter(Path.exists, others):
                with explained("write", final):
                    undo.callback(final.replace(_spare_name(final, cleanup)).replace, final)
            with explained("write", first):
                drafts[first].replace(first)
            undo.pop_all()
        for final in others:
            with explained("write", final):
                drafts[final].replace(final)


@contextmanager
def _taking_turns(folder: Path) -> Iterator[None]:
    lock = SoftFileLock(folder / _LOCK_NAME, timeout=_LOCK_SECONDS)
    with explained("write in", folder):
        try:
            lock.acquire()
        except Timeout:
            raise InputError(
                f"another mqavr is writing in {folder}; if none runs, delete {lock.lock_file}"
            ) from None
    try:
        yield
    finally:
        lock.release()


def _feed(output: Output) -> None:
    descriptor = open_descriptor(output.path)
    with open(output.path if descriptor is None else os.dup(descriptor), "wb") as file:
        is_file = stat.S_ISREG(os.fstat(file.fileno()).st_mode)
        if output.private and is_file and os.chmod in os.supports_fd:
            os.chmod(file.fileno(), 0o600)
        file.write(output.content)


def _write_new(path: Path, output: Output) -> None:
    mode = 0o600 if output.private else 0o666
    with open(path, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
        file.write(output.content)
        file.flush()
        os.fsync(file.fileno())
