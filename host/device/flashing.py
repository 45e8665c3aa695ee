"""Writing the serial application and keys to a board."""

from collections.abc import Sequence

from mqavr.boards import Board
from mqavr.chips import Chip
from mqavr.device import fuses
from mqavr.device.avrdude import Avrdude
from mqavr.device.eeprom_image import (
    PLACEMENT_BYTES,
    PLACEMENT_OFFSET,
    RECORD_ADDRESSES,
    first_data_page,
)
from mqavr.device.firmware import build_firmware
from mqavr.device.flash_map import FlashMap, lowest_key_address
from mqavr.device.images import KeyToFlash, Memory, code_of, key_images
from mqavr.device.programming import KeyInTheWay, program
from mqavr.errors import InputError
from mqavr.plans import Plan

_NO_FUSES = (
    "note: a bootloader cannot set fuses; unless brown-out detection is on already, "
    "a sagging supply can damage keys and signatures"
)


def application_settings(chip: Chip) -> list[fuses.FuseBits]:
    """The fuses for a chip that holds the serial application and no bootloader."""
    return fuses.start_up(chip, False) + fuses.brown_out(chip) + fuses.erase_eeprom_too(chip)


def flash_board(
    plan: Plan,
    board: Board,
    keys: Sequence[KeyToFlash] = (),
    *,
    programmer: str | None = None,
    port: str | None = None,
    baud: int | None = None,
    programmer_baud: int | None = None,
    lock: bool = False,
    force: bool = False,
    keep_key: bool = False,
    dry_run: bool = False,
) -> list[str]:
    """Write and verify the firmware and keys; returns the commands run and a summary.

    `baud` is the firmware's rate. `force` erases the whole chip first, provisioned key included.
    `keep_key` vouches that a provisioned key is of this build, which a bootloader cannot check."""
    tool = Avrdude.choose(board, programmer, port, programmer_baud, dry_run)
    if lock and tool.is_bootloader:
        raise InputError(
            f"a bootloader such as {tool.programmer} cannot lock the chip; "
            "use a hardware programmer with --lock"
        )
    images = key_images(plan, keys, from_file=False)
    below = plan.chip.application if tool.is_bootloader else None
    code = code_of(build_firmware(plan, board, baud), below)
    erase = force or tool.erases_whole_chip
    flash = code | images.flash
    fatal = tool.erases_whole_chip or _displaces_any_key(plan, keys)
    in_doubt = not (force or fatal) and _may_reach_key_data(tool, plan, flash, keep_key)
    try:
        lines = program(
            tool,
            flash,
            images.eeprom,
            erase=erase,
            only_without_key=not force and (fatal or in_doubt),
            settings=_settings(tool, erase, lock),
            lock_byte=fuses.NO_OUTSIDE_ACCESS if lock else None,
        )
    except KeyInTheWay:
        raise InputError(_refusal(tool, in_doubt, bool(keys))) from None

    parts = [f"{plan.name} for the {board.title} ({sum(map(len, code.values())):,} bytes)"]
    parts += [_describe(plan, key) for key in keys]
    verb = "would write" if dry_run else "wrote and verified"
    lines += [_NO_FUSES] if tool.is_bootloader else []
    if tool.is_arduino_mega_bootloader and images.eeprom:
        lines.append("note: this bootloader cannot read the EEPROM back; check with: mqavr info")
    return [*lines, f"{verb} {', '.join(parts)}{', and the lock bits' if lock else ''}"]


def _displaces_any_key(plan: Plan, keys: Sequence[KeyToFlash]) -> bool:
    slots = FlashMap.of(plan)
    shared = slots.public.shares_space_with(slots.provisioned)
    return any(key.kind == "secret" or shared for key in keys)


def _may_reach_key_data(tool: Avrdude, plan: Plan, flash: Memory, vouched: bool) -> bool:
    """A key of another set, or with a larger cache, may have its data where this build has its
    code or its public key. The key's record tells, but a bootloader exits after one run."""
    chip = plan.chip
    end = max(start + len(data) for start, data in flash.items() if start < chip.application)
    if end <= lowest_key_address(chip):
        return False
    if tool.is_bootloader or tool.dry_run:
        return tool.is_bootloader and not vouched
    addresses = [address + PLACEMENT_OFFSET for address in RECORD_ADDRESSES]
    pages = map(first_data_page, tool.read_eeprom(addresses, PLACEMENT_BYTES))
    return any(page is not None and page * chip.page < end for page in pages)


def _settings(tool: Avrdude, erase: bool, lock: bool) -> list[fuses.FuseBits]:
    chip = tool.board.chip
    if tool.is_bootloader:
        return []
    if erase:  # That removes a bootloader, so reset must no longer lead there.
        return fuses.as_from_the_factory(chip) + application_settings(chip)
    return fuses.brown_out(chip) + (fuses.erase_eeprom_too(chip) if lock else [])


def _refusal(tool: Avrdude, in_doubt: bool, with_keys: bool) -> str:
    if in_doubt and tool.is_bootloader:
        return (
            "the board holds a provisioned key, which is safe only if it is of this set and cache; "
            "nothing was written; start the bootloader again, and add --keep-key if `mqavr info` "
            "shows these, or --force to erase the key"
        )
    if in_doubt:
        return (
            "this would overwrite the data of the board's provisioned key; nothing was written; "
            "flash the set and --cache that `mqavr info` shows, or add --force to erase the key"
        )
    can_keep = with_keys and not tool.erases_whole_chip
    return (
        "the board holds a provisioned key, or other data in its EEPROM, that this would destroy; "
        f"nothing was written; {'flash without --key to keep it, or ' if can_keep else ''}"
        "add --force to erase it"
    )


def _describe(plan: Plan, key: KeyToFlash) -> str:
    if key.kind == "public" and plan.options.check_bits:
        return f"a fresh {plan.options.check_bits}-bit check key for {key.key_id.hex()}"
    return f"{key.kind} key {key.key_id.hex()}"
