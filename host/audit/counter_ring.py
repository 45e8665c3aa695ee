"""A token's counter as it lies in the EEPROM: a ring of pages. counter.c defines it."""

import struct
import zlib
from typing import NamedTuple

from mqavr.device.eeprom_image import COUNTER_ADDRESS, EEPROM_PAGE_BYTES
from mqavr.serial_client.pin_proofs import HASH_BYTES
from mqavr.simulator import Simulator

FIRST_COUNTER = 0x1FF
"""The last value used before an exchange. The next one carries into the second byte."""

_BLANK = 0xFFFFFFFF


class Entry(NamedTuple):
    """As counter_entry in counter.h."""

    value: int
    verifier: bytes
    policy: int
    tries: int


def _entries(eeprom: bytes) -> list[Entry | None]:
    """One for each page; None for a damaged one."""
    entries: list[Entry | None] = []
    for value, checksum, tail in struct.iter_unpack("<4sI24s", eeprom[COUNTER_ADDRESS:]):
        of_tail = zlib.crc32(tail) ^ zlib.crc32(b"\xff" * len(tail))
        number = int.from_bytes(value, "little")
        entry = Entry(number, tail[:HASH_BYTES], tail[-2], tail[-1].bit_length())
        entries.append(entry if checksum == zlib.crc32(value, of_tail) else None)
    return entries


def newest_entry(eeprom: bytes) -> Entry | None:
    """None for a blank counter, with which a key signs nothing."""
    return max((each for each in _entries(eeprom) if each and each.value != _BLANK), default=None)


def counter_values(simulator: Simulator) -> set[int]:
    """Those that the ring marks as spent. A damaged entry right after the largest value stands
    for the next one, and a blank entry does not."""
    entries = _entries(simulator.read_eeprom())
    spent = {each.value for each in entries if each and each.value != _BLANK}
    while spent and entries[(max(spent) + 1) % len(entries)] is None:
        spent.add(max(spent) + 1)
    return spent


def set_counter(simulator: Simulator, value: int) -> None:
    """Fill the ring as if a token without a PIN had counted up to `value`."""
    pages = (len(simulator.read_eeprom()) - COUNTER_ADDRESS) // EEPROM_PAGE_BYTES
    for each in range(max(1, value - pages + 1), value + 1):
        number = struct.pack("<I", each)
        address = COUNTER_ADDRESS + each % pages * EEPROM_PAGE_BYTES
        simulator.write_eeprom(address, number + struct.pack("<I", zlib.crc32(number)))
