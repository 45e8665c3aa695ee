"""Programming a chip's memories, fuses and lock bits, without losing a key by accident.

The guard is a file with the EEPROM as it is without a key. avrdude compares it in the run that
writes: a bootloader exits after one run, and no secret is read out."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from mqavr.chips import Chip
from mqavr.device import fuses
from mqavr.device.avrdude import Avrdude, Mismatch
from mqavr.device.eeprom_image import COUNTER_ADDRESS
from mqavr.device.images import Memory, to_hex
from mqavr.errors import DeviceError, InputError
from mqavr.files import Output, write_files

_BLANK = b"\xff"
_PROBE: Memory = {COUNTER_ADDRESS: b"\0\0\0\0seen"}
"""A bootloader that hides the EEPROM shows it blank, which would pass for "no key". So this is
written and read back first. It lies in the counter's ring, where the firmware takes it for a
damaged entry and passes over that value; no other page could be written without harm to a key."""


class KeyInTheWay(Exception):
    """The EEPROM is not blank, and the chip is as it was."""


def _guard(tool: Avrdude) -> Memory:
    """Both places for a key's record, blank."""
    if not tool.is_arduino_mega_bootloader:
        return {0: _BLANK * COUNTER_ADDRESS}
    # The stock one reads each 8 bytes from twice their address; later ones read rightly. Either
    # way these show part of both records, and else only the padding of the counter's entries.
    return {0: _BLANK * 96, 104: _BLANK * 8, 120: _BLANK * 8}


def program(
    tool: Avrdude,
    flash: Memory,
    eeprom: Memory,
    *,
    erase: bool,
    only_without_key: bool,
    settings: Sequence[fuses.FuseBits] = (),
    lock_byte: int | None = None,
) -> list[str]:
    """Write the memories, then the fuses and locks; returns the commands."""
    chip = tool.board.chip
    if erase and not eeprom:
        # The fuse EESAVE, or a bootloader, may keep the EEPROM through the erase.
        eeprom = {0: _BLANK * chip.eeprom}
    if tool.is_arduino_mega_bootloader:
        flash = _without_gaps(flash, chip.key_end if erase else 0, chip.page)
    files = {"flash": flash, "eeprom": eeprom, "guard": _guard(tool), "probe": _PROBE}
    checks = _checks(tool) if only_without_key else []
    writes = _writes(tool, erase, bool(eeprom))
    # avrdude erases the chip before all else, so the checks then need a run of their own.
    runs = [checks, writes] if checks and "-e" in writes else [checks + writes]
    with _folder_with(files) as folder:
        try:
            lines = [_run(tool, arguments, folder) for arguments in runs]
            return lines + _set_fuses(tool, settings, lock_byte, folder)
        except Mismatch as mismatch:
            raise _explain(mismatch) from None


def program_locked(
    tool: Avrdude, flash: Memory, *, lock_byte: int, force: bool, eeprom: Memory | None = None
) -> list[str]:
    """Erase the chip, install a program that starts in the boot section, and lock it."""
    if tool.is_bootloader:
        raise InputError(
            f"a bootloader such as {tool.programmer} cannot write the boot section, fuses or lock "
            "bits; use a PDI or JTAG programmer"
        )
    chip = tool.board.chip
    try:
        return program(
            tool,
            flash,
            eeprom or {},
            erase=True,
            only_without_key=not force,
            settings=fuses.as_from_the_factory(chip) + locked_settings(chip),
            lock_byte=lock_byte,
        )
    except KeyInTheWay:
        raise InputError(
            "the chip is locked, or its EEPROM holds a provisioned key or other data; nothing was "
            "written; add --force to erase it all"
        ) from None


def locked_settings(chip: Chip) -> list[fuses.FuseBits]:
    """The fuses that `program_locked` sets."""
    return fuses.start_up(chip, True) + fuses.brown_out(chip) + fuses.erase_eeprom_too(chip)


@contextmanager
def _folder_with(files: dict[str, Memory]) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="mqavr-") as name:
        folder = Path(name)
        write_files(*(Output(folder / f"{each}.hex", to_hex(files[each]), True) for each in files))
        yield folder


def _without_gaps(flash: Memory, least: int, page: int) -> Memory:
    """The Mega's bootloader erases page n with the n-th page that it gets, wherever that goes. So
    it must get every page from 0 on, and none blank, since avrdude may leave those out."""
    end = max(least, *(start + len(data) for start, data in flash.items()))
    image = bytearray(_BLANK * (-(-end // page) * page))
    for start, data in flash.items():
        image[start : start + len(data)] = data
    for start in range(0, len(image), page):
        if image[start : start + page] == _BLANK * page:
            image[start + page - 1] = 0
    return {0: bytes(image)}


def _writes(tool: Avrdude, erase: bool, with_eeprom: bool) -> list[str]:
    flash = ["-U", f"{tool.flash_memory}:w:flash.hex:i"]
    eeprom = ["-U", "eeprom:w:eeprom.hex:i"] if with_eeprom else []
    if tool.is_arduino_mega_bootloader:
        # It has no chip erase, and the EEPROM cannot be read back; a record has its own checksum.
        return ["-D", "-V", *flash, "-U", "flash:v:flash.hex:i", *eeprom]
    # Over PDI, avrdude erases just the pages that it writes, and -D would stop that too.
    return [*(["-e"] if erase else ["-D"] if tool.is_bootloader else []), *flash, *eeprom]


def _checks(tool: Avrdude) -> list[str]:
    may_hide = tool.is_bootloader and not tool.is_arduino_mega_bootloader
    return ["-U", "eeprom:v:guard.hex:i", *(["-U", "eeprom:w:probe.hex:i"] if may_hide else [])]


def _run(tool: Avrdude, arguments: list[str], folder: Path) -> str:
    if not tool.dry_run:
        tool.run(arguments, folder)
    return tool.show(arguments)


def _set_fuses(
    tool: Avrdude, settings: Sequence[fuses.FuseBits], lock_byte: int | None, folder: Path
) -> list[str]:
    """The lock bits come last, since they bar the fuses too."""
    lines, writes = [], []
    for fuse in fuses.merged(settings):
        value = f"{fuse.value:#04x}"
        if fuse.mask != 0xFF:
            read = ["-U", f"{fuse.memory}:r:-:h"]
            lines.append(tool.show(read))
            value = f"{fuse.memory.upper()}&{~fuse.mask & 0xFF:#04x}|{value}"
            if not tool.dry_run:
                value = f"{fuse.applied_to(_byte(tool.run(read, folder), fuse.memory)):#04x}"
        writes += ["-U", f"{fuse.memory}:w:{value}:m"]
    if lock_byte is not None:
        writes += ["-U", f"lock:w:{fuses.lock_value(tool.board.chip, lock_byte)}:m"]
    return [*lines, _run(tool, writes, folder)] if writes else []


def _byte(answer: str, memory: str) -> int:
    try:
        return int(answer, 16)
    except ValueError:
        raise DeviceError(
            f"avrdude gave '{answer.strip()}' for {memory}, so the fuses were left as they were, "
            "and the chip unlocked; run again"
        ) from None


def _explain(mismatch: Mismatch) -> Exception:
    if mismatch.file == "guard.hex":
        return KeyInTheWay()
    if mismatch.file == "probe.hex":
        return InputError(
            "this bootloader hides the EEPROM, so the board may hold a provisioned key; no "
            "firmware and no key were written; add --force to erase the chip, key and all"
        )
    if mismatch.file is None:
        return DeviceError(
            "the fuses or lock bits do not hold what was written; check --board, since the "
            "ATxmega128A1 and A1U have one signature but different fuses"
        )
    return DeviceError(
        "the chip does not hold what was written; if it is locked, or its bootloader "
        "does not erase pages, add --force, which also erases a provisioned key"
    )
