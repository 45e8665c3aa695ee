"""Telling a secret key from other files, in each form that mqavr writes or reads."""

import re
from contextlib import suppress
from enum import Enum, auto

from mqavr.errors import InputError
from mqavr.files import as_text
from mqavr.keys import keyfile, rawtext, wrapped
from mqavr.keys.pairs import import_pair, keygen
from mqavr.schemes.base import SEED_BYTES
from mqavr.sets import SETS

MOST_BYTES = 1 << 23
"""As much of a file as is looked at. It holds the largest key that has a PEM form."""

_MARK_BYTES = 1 << 12
_C_SOURCE = re.compile(
    r"/\* [^\n]{0,200} Keep this file secret\. \*/|(?s:_secret_key \*key\);.*_data_of_)"
)
_PUBLIC_C_SOURCE = re.compile(rb"/\* The public key \w+ of \S+\. \*/\r?\n#include ")


class Looks(Enum):
    SECRET = auto()
    """It says so of itself: a .sk file, PEM, DER or C source."""
    PUBLIC_KEY_FILE = auto()
    RAW_SECRET = auto()
    """Nothing marks a raw key, but it has the length of some set's secret key or seed."""
    ORDINARY = auto()


def looks_of(start: bytes) -> Looks:
    """Of a file, by its first `MOST_BYTES`."""
    if len(start) >= MOST_BYTES:
        start = start[:_MARK_BYTES]  # the rest could not be decoded without its end
    readings = rawtext.readings(start)
    if (
        any(map(keyfile.is_secret, readings))
        or wrapped.is_private_key(readings)
        or _C_SOURCE.search(as_text(start[:_MARK_BYTES]))
    ):
        return Looks.SECRET
    if any(data.startswith(keyfile.MAGIC) for data in readings):
        return Looks.PUBLIC_KEY_FILE
    sizes = {SEED_BYTES}.union(*(row.scheme.raw_secret_sizes() for row in SETS.values()))
    is_prose = re.fullmatch(rb"[ -~\t\r\n]*", start) is not None
    is_raw = any(len(data) in sizes for data in readings[is_prose:])
    return Looks.RAW_SECRET if is_raw else Looks.ORDINARY


def half_of_pair(content: bytes, set_name: str, key_id: bytes) -> keyfile.Kind | None:
    """Which half of one pair a file holds, as a bare key or as the seed of `keygen`."""
    if _PUBLIC_C_SOURCE.match(content):  # `export --c` made its array from a key file
        return None
    row = SETS[set_name]
    scheme = row.scheme
    for data in rawtext.readings(content) if content else ():
        with suppress(InputError):
            data = wrapped.unwrap(data, scheme, "public", "") or data
        if len(data) in scheme.raw_public_sizes() and keyfile.key_id_of(set_name, data) == key_id:
            return "public"
        is_seed, is_raw = len(data) == SEED_BYTES, len(data) in scheme.raw_secret_sizes()
        # Making the key of a slow set takes minutes, so there the length alone decides.
        if row.slow and (is_seed or is_raw):
            return "secret"
        with suppress(InputError):
            if is_raw and import_pair(set_name, data, "")[0].key_id == key_id:
                return "secret"
        if is_seed and keygen(set_name, data)[0].key_id == key_id:
            return "secret"
    return None
