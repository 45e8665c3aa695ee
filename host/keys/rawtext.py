"""Raw keys, seeds and signatures, given as bytes or as hex or base64 text."""

import base64
import json
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from typing import BinaryIO

_FILE_BYTES_PER_BYTE = 8
"""Room for spaced hex in UTF-16, with line ends."""
_FILE_SLACK_BYTES = 1 << 16


@dataclass(frozen=True)
class Reading:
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
    return _FILE_BYTES_PER_BYTE * max(sizes) + _FILE_SLACK_BYTES


def from_text(text: str, sizes: Collection[int]) -> bytes:
    """Decode hex, or else base64, whichever gives one of `sizes`."""
    readings = _text_readings(text)
    if not readings:
        raise WrongLengthError("text that is neither hex nor base64")
    return _choose(readings, sizes, likeliest=readings[0])


def from_bytes(content: bytes, sizes: Collection[int]) -> bytes:
    """Take a file's content as it is, or else as hex, or else as base64."""
    raw = Reading("raw", content)
    text = _text_readings(content.decode(json.detect_encoding(content), "replace"))
    return _choose([raw, *text], sizes, likeliest=text[0] if text and content else raw)


def from_file(file: BinaryIO, sizes: Collection[int]) -> bytes:
    """As `from_bytes`, refusing a file past `size_limit` without reading the rest of it."""
    limit = size_limit(sizes)
    content = file.read(limit + 1)
    if len(content) > limit:
        raise WrongLengthError(f"more than {limit:,} bytes")
    return from_bytes(content, sizes)


def _text_readings(text: str) -> list[Reading]:
    digits = "".join(text.removeprefix("\N{BYTE ORDER MARK}").split())
    readings = []
    with suppress(ValueError):
        readings.append(Reading("hex", bytes.fromhex(digits.lower().removeprefix("0x"))))
    with suppress(ValueError):
        readings.append(Reading("base64", base64.b64decode(digits, validate=True)))
    return readings


def _choose(readings: list[Reading], sizes: Collection[int], likeliest: Reading) -> bytes:
    for reading in readings:
        if len(reading.data) in sizes:
            return reading.data
    raise WrongLengthError(str(likeliest), likeliest.data)
