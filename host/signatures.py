"""Signature files: the raw signature, also accepted as text."""

from typing import BinaryIO

from mqavr.keys import name_sets_of_length, rawtext
from mqavr.schemes.base import Scheme


class MalformedSignatureError(Exception):
    """The file holds no signature of the set. That makes it invalid, not bad input."""


def read_signature(file: BinaryIO, scheme: Scheme, label: str) -> bytes:
    """Return a signature of the set's length."""
    try:
        return rawtext.from_file(file, [scheme.signature_bytes])
    except rawtext.WrongLengthError as error:
        hint = name_sets_of_length(
            scheme, "signature", len(error.likeliest), lambda s: [s.signature_bytes]
        )
        raise MalformedSignatureError(
            f"{label} has {error}, but a signature of {scheme.name} has "
            f"{scheme.signature_bytes:,} bytes{hint}"
        ) from None
