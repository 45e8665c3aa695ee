"""Signature files: the raw signature, also accepted as hex or base64 text."""

from pathlib import Path
from typing import BinaryIO

from mqavr.errors import InputError
from mqavr.files import check_writable, reading
from mqavr.keys import keyfile, name_sets_of_length, rawtext
from mqavr.schemes.base import Scheme


class MalformedSignatureError(Exception):
    """The file holds no signature of the set. That makes it invalid, not bad input."""


def read_signature(file: BinaryIO, scheme: Scheme, label: str) -> bytes:
    """Return a signature of the set's length."""
    try:
        return rawtext.from_file(file, [scheme.signature_bytes])
    except rawtext.WrongLengthError as error:
        hint = name_sets_of_length(scheme, len(error.likeliest), lambda s: [s.signature_bytes])
        raise MalformedSignatureError(
            f"{label} has {error}, but a signature of {scheme.name} has "
            f"{scheme.signature_bytes:,} bytes{hint}"
        ) from None


def check_signature_path(path: Path, message_path: Path) -> None:
    """A signature replaces an older one freely, but never a key or the file that it signs."""
    check_writable(path, force=True)
    if not path.is_file():
        return
    if message_path.exists() and path.samefile(message_path):
        raise InputError(f"{path} is the file to be signed; choose another name with -o")
    with reading(path) as file:
        if file.read(len(keyfile.MAGIC)) == keyfile.MAGIC:
            raise InputError(f"{path} is a key file; choose another name with -o")
