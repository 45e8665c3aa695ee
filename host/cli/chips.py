"""List the chips, with their memory in bytes."""

from argparse import ArgumentParser, Namespace

from mqavr.chips import CHIPS, Chip
from mqavr.cli import options
from mqavr.cli.output import print_json, print_table
from mqavr.plans.room import Room


def configure(parser: ArgumentParser) -> None:
    options.add_json(parser)


def run(args: Namespace) -> int:
    if args.json:
        print_json([_as_object(chip) for chip in CHIPS.values()])
        return 0
    headings = ["chip", "flash", "for keys", "SRAM", "EEPROM", "MHz", "AES"]
    print_table([headings, *map(_as_cells, CHIPS.values())], right_aligned=range(1, 6))
    return 0


def _as_object(chip: Chip) -> dict[str, object]:
    return {
        "name": chip.name,
        "flash": chip.nominal_flash,
        "key_flash": Room.of(chip).key_flash,
        "sram": chip.sram,
        "eeprom": chip.eeprom,
        "hz": chip.hz,
        "aes": chip.aes,
    }


def _as_cells(chip: Chip) -> list[str]:
    sizes = chip.nominal_flash, Room.of(chip).key_flash, chip.sram, chip.eeprom, chip.hz // 10**6
    return [chip.name, *(f"{size:,}" for size in sizes), "unit" if chip.aes else "software"]
