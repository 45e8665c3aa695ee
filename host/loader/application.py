"""Reading an application as the toolchain writes it: ELF, Intel HEX or binary."""

import io
import os
import re
import struct

from elftools.common.exceptions import ELFError
from elftools.elf.elffile import ELFFile
from intelhex import IntelHex, IntelHexError

from mqavr.chips import Chip
from mqavr.errors import InputError
from mqavr.files import StrPath, reading
from mqavr.keys import keyfile, rawtext
from mqavr.loader.image import MAGIC
from mqavr.loader.layout import Layout

Pieces = dict[int, bytes]
"""Runs of bytes, by their addresses."""

_MOST_FILE_BYTES = 64 << 20
_NOT_FLASH = 0x800000
"""avr-gcc's addresses for SRAM, EEPROM, fuses, lock bits and signatures begin here."""
_LEFT_OUT = {0x81: "EEPROM data", 0x82: "fuses", 0x83: "lock bits", 0x85: "a user signature row"}
"""By the top byte of their addresses."""
_SIGNATURE = 0x840000
_ARCHITECTURE_MASK = 0x7F
_AS_IT_IS = "give the ELF, Intel HEX or binary file that the toolchain wrote"
_PACKED = {b"\x1f\x8b\x08": "gzip", b"PK\x03\x04": "zip", b"!<arch>\n": "library"}


def read_application(path: StrPath, layout: Layout) -> tuple[bytes, list[str]]:
    """The flash from address 0, with gaps erased; and a note on each thing that is left out."""
    with reading(path) as file:
        content = file.read(_MOST_FILE_BYTES + 1)
    name = os.fspath(path)
    if len(content) > _MOST_FILE_BYTES:
        raise InputError(f"{name} is too large for any AVR; {_AS_IT_IS}")
    try:
        pieces = _pieces_of(content, layout.chip)
        _check_signature_bytes(pieces, layout.chip)
        code = _flatten({at: run for at, run in pieces.items() if at < _NOT_FLASH}, layout)
    except InputError as error:
        raise InputError(f"{name} {error}") from None
    kinds = dict.fromkeys(_LEFT_OUT[at >> 16] for at in pieces if at >> 16 in _LEFT_OUT)
    return code, [f"{name} also holds {kind}, which an update does not carry" for kind in kinds]


def _pieces_of(content: bytes, chip: Chip) -> Pieces:
    if content.startswith(b"\x7fELF"):
        return _read_elf(content, chip)
    if content.startswith(MAGIC):
        raise InputError(f"is an update image already; {_AS_IT_IS}")
    if keyfile.is_key_file(content):
        raise InputError("is a key file; give the key first, and then the application")
    for start, kind in _PACKED.items():
        if content.startswith(start):
            raise InputError(f"is a {kind} file; {_AS_IT_IS}")
    text = rawtext.as_text(content).strip("\ufeff\x1a\0 \t\r\n")
    if not content.strip() or (not text and content.startswith((b"\xef\xbb\xbf", b"\xff\xfe"))):
        return {}
    if re.search(r"^\s*:[0-9A-Fa-f]{10}", text, re.MULTILINE) and (
        text.startswith(":") or _is_text(text)
    ):
        return _read_hex(text)
    if text and _is_text(text):
        kind = "Motorola S-records" if re.match(r"S\d[0-9A-F]{8}", text) else "text"
        raise InputError(f"holds {kind}, not a program; {_AS_IT_IS}")
    return {0: content}


def _is_text(text: str) -> bool:
    """Code soon has a zero, or bytes that are no UTF-8."""
    return not re.search("[\0-\x08\x0e-\x1f\ufffd]", text)


def _read_hex(text: str) -> Pieces:
    lines = [line.strip() for line in text.splitlines()]
    records = [line.upper() for line in lines if line]
    try:
        memory = IntelHex(io.StringIO("\n".join(lines)))
    except (IntelHexError, ValueError) as error:
        raise InputError(f"is damaged Intel HEX ({error}); build it again") from None
    if ":00000001FF" not in records:
        raise InputError("is Intel HEX without its last line, so it is cut short; build it again")
    if records.index(":00000001FF") < len(records) - 1:
        raise InputError("goes on after Intel HEX's last line; give one program, not joined files")
    return {start: memory.gets(start, end - start) for start, end in memory.segments()}


def _read_elf(content: bytes, chip: Chip) -> Pieces:
    try:
        elf = ELFFile(io.BytesIO(content))
        if elf["e_machine"] != "EM_AVR":
            raise InputError(
                f"is a program for {elf.get_machine_arch()}, not for an AVR; "
                f"build it with avr-gcc -mmcu={chip.name}"
            )
        if elf["e_type"] != "ET_EXEC":
            raise InputError("is an object file; link it, and give the result")
        _check_chip(elf, chip)
        return _loaded_sections(elf)
    except (ELFError, ValueError, OverflowError, AssertionError, struct.error):
        raise InputError("is a damaged ELF file; build it again") from None


def _loaded_sections(elf: ELFFile) -> Pieces:
    """By load address: the first values of variables lie in flash, behind the code."""
    pieces = {}
    for segment in elf.iter_segments("PT_LOAD"):
        data = segment.data()
        if len(data) != segment["p_filesz"]:
            raise ValueError
        for section in elf.iter_sections():
            stored = section["sh_type"] != "SHT_NOBITS" and section["sh_size"]
            if stored and segment.section_in_segment(section):
                offset = section["sh_offset"] - segment["p_offset"]
                pieces[segment["p_paddr"] + offset] = data[offset : offset + section["sh_size"]]
        if data and not elf.num_sections():
            pieces[segment["p_paddr"]] = data
    return pieces


def _check_chip(elf: ELFFile, chip: Chip) -> None:
    """The start-up code names its chip in a note. Else the header names a group."""
    note = elf.get_section_by_name(".note.gnu.avr.deviceinfo")
    named = re.search(rb"\0((?:at|avr)\w+)\0", note.data()) if note else None
    built_for = named[1].decode() if named else chip.name
    architecture = elf["e_flags"] & _ARCHITECTURE_MASK
    # Of the XMEGAs with over 128 KB, avrxmega7 are those with RAMPD, and avrxmega6 the others.
    if not named and architecture != (107 if "D" in chip.ramp else 106):
        built_for = f"another chip (architecture avr:{architecture})"
    if built_for != chip.name:
        raise InputError(
            f"was built for {built_for}, but the board has an {chip.title}; "
            f"check --board, or build it with -mmcu={chip.name}"
        )


def _check_signature_bytes(pieces: Pieces, chip: Chip) -> None:
    """What <avr/signature.h> puts into a program."""
    found = int.from_bytes(pieces.get(_SIGNATURE, b""), "little")
    if found not in (0, chip.signature):
        raise InputError(
            f"was built for a chip with the signature {found:06X}, but the board has an "
            f"{chip.title}; check --board, or build it with -mmcu={chip.name}"
        )


def _flatten(pieces: Pieces, layout: Layout) -> bytes:
    used = {start: run.rstrip(b"\xff") for start, run in pieces.items() if run.strip(b"\xff")}
    if not used:
        raise InputError("is empty: it has nothing for the flash; check how it was built")
    first = min(start + len(run) - len(run.lstrip(b"\xff")) for start, run in used.items())
    end = max(start + len(run) for start, run in used.items())
    if first > 1 or min(used) > 0:
        raise InputError(
            f"begins at address {first & ~1:#x}, but an application begins at 0; "
            "link it without moving .text"
        )
    if end > _NOT_FLASH:
        raise InputError(
            "is a binary with EEPROM data or fuses in it; give the ELF file, or leave them out "
            "with: avr-objcopy -O binary -j .text -j .data"
        )
    if end > layout.largest_bytes:
        room = f"the loader leaves {layout.largest_bytes:,} bytes of the {layout.chip.title}"
        if max(used) >= layout.largest_bytes:
            raise InputError(
                f"has a section at address {max(used):#x}, but {room}, up to address "
                f"{layout.largest_bytes - 1:#x}; move that section or leave it out"
            )
        raise InputError(f"is too large: it takes {end:,} bytes, and {room}")
    code = bytearray(b"\xff" * end)
    for start, run in sorted(used.items()):
        code[start : start + len(run)] = run
    _check_reset_vector(code, layout)
    return bytes(code)


def _check_reset_vector(code: bytearray, layout: Layout) -> None:
    """A binary has no addresses, but its first JMP shows where it was linked for."""
    opcode, low = struct.unpack("<HH", code[:4].ljust(4, b"\xff"))
    target = 2 * ((opcode & 0x1F0) << 13 | (opcode & 1) << 16 | low)
    if opcode & 0xFE0E == 0x940C and len(code) <= target < layout.chip.flash:
        raise InputError(
            f"starts with a jump to address {target:#x}, beyond its own end; it is cut short, "
            "or was linked for another address than 0"
        )
