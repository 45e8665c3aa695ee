"""Raw keys, seeds and signatures, given as bytes or in the ways in which tools print bytes."""

import os
from collections.abc import Collection
from dataclasses import dataclass
from typing import BinaryIO

from mqavr.files import as_text, read_bytes
from mqavr.keys import spellings

_FILE_BYTES_PER_BYTE = 16
"""Room for an indented C array in UTF-16."""
_FILE_SLACK_BYTES = 1 << 16
_MOST_FILE_BYTES = 1 << 28
_CHANCE_BYTES = 4
"""As much as random bytes may seem to spell, between two quotes or brackets."""


@dataclass(frozen=True)
class _Reading:
    """One way to understand an input."""

    form: str
    data: bytes

    def __str__(self) -> str:
        size = "1 byte" if len(self.data) == 1 else f"{len(self.data):,} bytes"
        return size if self.form == "raw" else f"{size} as {self.form}"


class WrongLengthError(ValueError):
    """No reading has an expected length. The text says what was found instead."""

    def __init__(self, found: str, likeliest: bytes = b"") -> None:
        super().__init__(found)
        self.likeliest = likeliest
        """The likeliest reading, whose length may tell what set the input is for."""


def size_limit(sizes: Collection[int]) -> int:
    """The largest file that is searched for a value of one of these sizes."""
    return min(_FILE_BYTES_PER_BYTE * max(sizes) + _FILE_SLACK_BYTES, _MOST_FILE_BYTES)


def readings(content: bytes) -> list[bytes]:
    """A file's content as it is, and then all that it may spell."""
    return [content, *(reading.data for reading in _text_readings(content))]


def from_text(text: str, sizes: Collection[int]) -> bytes:
    """Decode the first spelling that gives one of `sizes`."""
    found = _text_readings(os.fsencode(text))
    if not found:
        raise WrongLengthError(spellings.name_form(text) or "text that is neither hex nor base64")
    return _choose(found, sizes, likeliest=found[0])


def from_bytes(content: bytes, sizes: Collection[int]) -> bytes:
    """Take a file's content as it is, or else as text. The hex of a SNOVA seed is as long as a
    whole key, so text that spells one of the sizes comes first."""
    if len(content) == min(sizes):
        return content
    found = _text_readings(content) if content else []
    fits = any(len(each.data) in sizes for each in found)
    if not fits and len(content) in sizes:
        return content
    if not fits and (form := spellings.name_form(as_text(content))):
        raise WrongLengthError(form)
    meant = (each for each in found if content.isascii() or len(each.data) > _CHANCE_BYTES)
    return _choose(found, sizes, likeliest=next(meant, _Reading("raw", content)))


def read_limited(file: BinaryIO, sizes: Collection[int]) -> bytes:
    """A file's content. One past `size_limit` is refused without reading the rest of it."""
    limit = size_limit(sizes)
    content = read_bytes(file, limit + 1)
    if len(content) > limit:
        raise WrongLengthError(f"more than {limit:,} bytes")
    return content


def from_file(file: BinaryIO, sizes: Collection[int]) -> bytes:
    return from_bytes(read_limited(file, sizes), sizes)


def _text_readings(content: bytes) -> list[_Reading]:
    """Bytes that do not decode spoil a value, but not the text around one."""
    return [_Reading(form, data) for form, data in spellings.decode(as_text(content))]


def _choose(found: list[_Reading], sizes: Collection[int], likeliest: _Reading) -> bytes:
    fitting = [reading for reading in found if len(reading.data) in sizes]
    if not fitting:
        raise WrongLengthError(str(likeliest), likeliest.data)
    if len({reading.data for reading in fitting if reading.form == "PEM"}) > 1:
        raise WrongLengthError("several PEM blocks (keep only one)")
    return fitting[0].data
