"""No output replaces an input or a key, whatever name leads to it and however it is spelled."""

import os
import stat
from collections.abc import Iterable
from pathlib import Path

from mqavr.errors import InputError
from mqavr.files import STANDARD_STREAM, StrPath, explained, open_descriptor, reading
from mqavr.keys import Key, keyfile, rawtext, recognition, wrapped
from mqavr.sets import SETS

_Identity = tuple[int, int]
_CHOOSE_ANOTHER = "choose another name for the output"


class OutputGuard:
    """Knows what a command reads. `inputs` are file names, of which "-" is standard input."""

    def __init__(self, inputs: Iterable[StrPath | None] = ()) -> None:
        self._inputs = {
            identity: "standard input" if name == STANDARD_STREAM else os.fspath(name)
            for name in inputs
            if name is not None and (identity := input_identity(name))
        }

    def check_is_no_input(self, path: Path) -> None:
        descriptor = open_descriptor(path)
        identity = _identity(path if descriptor is None else descriptor)
        if identity in self._inputs:
            raise InputError(
                f"{_label(path)} is an input of this command ({self._inputs[identity]}); "
                + _CHOOSE_ANOTHER
            )

    def check(self, path: Path) -> None:
        """Refuse an input, and any key that says of itself that it is one."""
        self.check_is_no_input(path)
        readings = rawtext.readings(_start_of(path, recognition.MOST_BYTES))
        is_key_file = any(data.startswith(keyfile.MAGIC) for data in readings)
        if is_key_file or wrapped.is_private_key(readings):
            raise InputError(f"{_label(path)} is a key file; {_CHOOSE_ANOTHER}")

    @staticmethod
    def check_is_not_key(path: Path, set_name: str, key_id: bytes) -> None:
        """Refuse the bare forms of one key pair. Nothing marks those of any other."""
        content = _start_of(path, _largest_file(set_name))
        if kind := recognition.half_of_pair(content, set_name, key_id):
            raise InputError(
                f"{_label(path)} holds the {kind} key with id {key_id.hex()}; {_CHOOSE_ANOTHER}"
            )


def check_output(path: Path, inputs: Iterable[StrPath | None] = (), key: Key | None = None) -> None:
    """Refuse one output that would replace an input, a key file, or any form of `key`'s pair."""
    OutputGuard(inputs).check(path)
    if key is not None:
        OutputGuard.check_is_not_key(path, key.set_name, key.key_id)


def holds(path: Path, content: bytes) -> bool:
    """Whether a file has this very content, so that writing it again loses nothing."""
    return open_descriptor(path) is None and _start_of(path, len(content) + 1) == content


def input_identity(name: StrPath) -> _Identity | None:
    """The same for every name of one regular file, and None for anything else."""
    return _identity(0 if name == STANDARD_STREAM else name)


def _label(path: Path) -> str:
    return "standard output" if str(path) == STANDARD_STREAM else str(path)


def _identity(file: StrPath | int) -> _Identity | None:
    """Of a regular file. A terminal or a pipe loses nothing by being both read and written."""
    try:
        status = os.stat(file)
    except OSError:
        return None
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None


def _start_of(path: Path, most: int) -> bytes:
    descriptor = open_descriptor(path)
    name = path if descriptor is None else Path(f"/dev/fd/{descriptor}")
    with explained("write", path):
        if not name.is_file() or (descriptor is not None and not os.access(name, os.R_OK)):
            return b""
    with reading(name) as file:
        return file.read(min(most, os.fstat(file.fileno()).st_size))


def _largest_file(set_name: str) -> int:
    scheme = SETS[set_name].scheme
    sizes = [*scheme.raw_secret_sizes(), *scheme.raw_public_sizes()]
    return max(recognition.MOST_BYTES, rawtext.size_limit(sizes))
