"""Writing the serial application and keys to a board."""

from collections.abc import Sequence

from mqavr.boards import Board
from mqavr.build import set_tag
from mqavr.chips import Chip
from mqavr.device import fuses
from mqavr.device.avrdude import Avrdude
from mqavr.device.eeprom_image import RECORD_ADDRESSES, TAG_OFFSET
from mqavr.device.firmware import build_firmware
from mqavr.device.flash_map import FlashMap, lowest_key_address
from mqavr.device.images import KeyToFlash, Memory, code_of, key_images
from mqavr.device.programming import KeyInTheWay, no_key, program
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
    `keep_key` vouches that a provisioned key is of this set, which a bootloader cannot check."""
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
    guards = [] if force else _guards(tool, plan, keys, code)
    # A bootloader gives one try.
    depends_on_set = tool.is_bootloader and len(guards) > 1
    if depends_on_set:
        guards = [] if keep_key else guards[:1]
    try:
        lines = program(
            tool,
            code | images.flash,
            images.eeprom,
            erase=erase,
            guards=guards,
            settings=_settings(tool, erase, lock),
            lock_byte=fuses.NO_OUTSIDE_ACCESS if lock else None,
        )
    except KeyInTheWay:
        raise InputError(_refusal(tool, depends_on_set, bool(keys))) from None

    parts = [f"{plan.name} for the {board.title} ({sum(map(len, code.values())):,} bytes)"]
    parts += [_describe(plan, key) for key in keys]
    verb = "would write" if dry_run else "wrote and verified"
    lines += [_NO_FUSES] if tool.is_bootloader else []
    if tool.is_arduino_mega_bootloader and images.eeprom:
        lines.append("note: this bootloader cannot read the EEPROM back; check with: mqavr info")
    return [*lines, f"{verb} {', '.join(parts)}{', and the lock bits' if lock else ''}"]


def _guards(tool: Avrdude, plan: Plan, keys: Sequence[KeyToFlash], code: Memory) -> list[Memory]:
    """EEPROM contents, any one of which shows that writing harms no provisioned key."""
    slots = FlashMap.of(plan)
    if (
        tool.erases_whole_chip
        or any(key.kind == "secret" for key in keys)
        or (keys and slots.public.shares_space_with(slots.provisioned))
    ):
        return [no_key(tool)]
    code_end = max(
        start + len(data) for start, data in code.items() if start < plan.chip.application
    )
    if not keys and code_end <= lowest_key_address(plan.chip):
        return []
    # The data of another set's key may lie where this set has its public key or its code.
    tag = set_tag(plan.name).to_bytes(4, "little")
    return [no_key(tool), *({address + TAG_OFFSET: tag} for address in RECORD_ADDRESSES)]


def _settings(tool: Avrdude, erase: bool, lock: bool) -> list[fuses.FuseBits]:
    chip = tool.board.chip
    if tool.is_bootloader:
        return []
    if erase:  # That removes a bootloader, so reset must no longer lead there.
        return fuses.as_from_the_factory(chip) + application_settings(chip)
    return fuses.brown_out(chip) + (fuses.erase_eeprom_too(chip) if lock else [])


def _refusal(tool: Avrdude, depends_on_set: bool, with_keys: bool) -> str:
    if depends_on_set:
        return (
            "the board holds a provisioned key, which is safe only if it is of this set; nothing "
            "was written; start the bootloader again, and add --keep-key if `mqavr info` shows "
            "this set, or --force to erase the key"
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
