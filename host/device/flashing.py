"""Writing firmware and keys to a board without losing a provisioned key by accident."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

from mqavr.boards import Board
from mqavr.build import set_tag
from mqavr.device import eeprom_image as eeprom
from mqavr.device.avrdude import Avrdude, GuardFailed
from mqavr.device.firmware import build_firmware
from mqavr.device.flash_map import FlashMap, lowest_key_address
from mqavr.device.images import KeyToFlash, Memory, code_of, key_images, to_hex
from mqavr.errors import DeviceError, InputError
from mqavr.files import Output, write_files
from mqavr.plans import Plan
from mqavr.serial_client import find_port

LOCK_BYTE = 0xFC
"""No reading or writing from outside until a chip erase."""
EESAVE_OFF = 0x08
"""In fuse 5. Cleared, it would keep the seed through the chip erase that unlocks the chip."""


def _guards(plan: Plan, keys: Sequence[KeyToFlash], code: Memory) -> list[Memory]:
    """EEPROM contents, any one of which shows that writing harms no provisioned key.

    avrdude compares them in the run that writes: a bootloader exits after one run, and no secret
    needs to be read into a file."""
    no_key = {address + 63: b"\xff" for address in eeprom.RECORD_ADDRESSES}
    slots = FlashMap.of(plan)
    if any(key.kind == "secret" for key in keys):
        return [no_key]
    if keys and slots.public.shares_space_with(slots.provisioned):
        return [no_key]
    code_end = max(
        start + len(data) for start, data in code.items() if start < plan.chip.application
    )
    if not keys and code_end <= lowest_key_address(plan.chip):
        return []
    # The data of another set's key may lie where this set has its public key or its code.
    tag = set_tag(plan.name).to_bytes(4, "little")
    return [no_key, *({address + 56: tag} for address in eeprom.RECORD_ADDRESSES)]


def _choose_programmer(
    board: Board, programmer: str | None, port: str | None, baud: int | None, dry_run: bool
) -> Avrdude:
    tool = Avrdude(board, programmer or board.programmer, port, baud)
    if not tool.is_bootloader or tool.programmer == "flip2":
        return tool
    if port is None:
        port = "PORT" if dry_run else find_port()
    elif Path(port).exists():
        port = str(Path(port).absolute())
    return Avrdude(board, tool.programmer, port, baud or board.baud)


def _write(tool: Avrdude, writes: list[str], guards: list[Memory], folder: Path) -> list[str]:
    """Run the writes behind the first guard that holds; returns the arguments that did it."""
    if not guards:
        tool.run(writes, folder)
        return writes
    for guard in guards[:1] if tool.is_bootloader else guards:
        (folder / "guard.hex").write_bytes(to_hex(guard))
        try:
            tool.run(_guarded(writes), folder, guarded=True)
        except GuardFailed:
            continue
        return _guarded(writes)
    if tool.is_bootloader and len(guards) > 1:
        raise InputError(
            "the board holds a provisioned key, which is safe only if it is of this set; nothing "
            "was written; start the bootloader again, and add --keep-key if `mqavr info` shows "
            "this set, or --force to erase the key"
        )
    raise InputError(
        "the board holds a provisioned key that this would destroy; nothing was written; "
        "flash without --key to keep it, or add --force to erase it"
    )


def _guarded(writes: list[str]) -> list[str]:
    return ["-U", "eeprom:v:guard.hex:i", *writes]


def _lock(tool: Avrdude, folder: Path, dry_run: bool) -> list[str]:
    read_fuse = ["-U", "fuse5:r:-:h"]
    fuse = f"FUSE5|{EESAVE_OFF:#04x}"
    if not dry_run:
        answer = tool.run(read_fuse, folder).strip()
        try:
            fuse = f"{int(answer, 16) | EESAVE_OFF:#04x}"
        except ValueError:
            raise DeviceError(
                f"avrdude gave '{answer}' for fuse 5, so the chip was left unlocked; run again"
            ) from None
    write = ["-U", f"fuse5:w:{fuse}:m", "-U", f"lock:w:{LOCK_BYTE:#04x}:m"]
    if not dry_run:
        tool.run(write, folder)
    return [tool.show(read_fuse), tool.show(write)]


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
    tool = _choose_programmer(board, programmer, port, programmer_baud, dry_run)
    if lock and tool.is_bootloader:
        raise InputError(
            f"a bootloader such as {tool.programmer} cannot lock the chip; "
            "use a PDI or JTAG programmer with --lock"
        )
    images = key_images(plan, keys, from_file=False)
    code = code_of(
        build_firmware(plan, board, baud), plan.chip.application if tool.is_bootloader else None
    )
    files = {"flash": code | images.flash}
    if images.eeprom or force:
        # All of it, since the EESAVE fuse or a bootloader may keep it through the erase.
        files["eeprom"] = images.eeprom or {0: b"\xff" * eeprom.EEPROM_BYTES}

    # Over PDI, avrdude erases just the pages that it writes, and -D would stop that too.
    writes = ["-e"] if force else ["-D"] if tool.is_bootloader else []
    for memory in files:
        writes += ["-U", f"{memory}:w:{memory}.hex:i"]
    guards = [] if force else _guards(plan, keys, code)
    if keep_key and tool.is_bootloader and len(guards) > 1:
        guards = []

    with tempfile.TemporaryDirectory(prefix="mqavr-") as name:
        folder = Path(name)
        if dry_run:
            lines = [tool.show(_guarded(writes) if guards else writes)]
        else:
            write_files(*(Output(folder / f"{m}.hex", to_hex(files[m]), True) for m in files))
            lines = [tool.show(_write(tool, writes, guards, folder))]
        if lock:
            lines += _lock(tool, folder, dry_run)

    parts = [f"{plan.name} for the {board.title} ({sum(map(len, code.values())):,} bytes)"]
    parts += [f"{key.kind} key {key.key_id.hex()}" for key in keys]
    verb = "would write" if dry_run else "wrote and verified"
    return [*lines, f"{verb} {', '.join(parts)}{', and the lock bits' if lock else ''}"]
