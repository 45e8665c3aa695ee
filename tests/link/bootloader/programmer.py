"""Stands in for avrdude with a hardware programmer, which no simulator has. It does what avrdude's
manual says of -e, -t and -U to the memories in the file $CHIP_FILE, and notes each call."""

import os
import pickle
import sys
from pathlib import Path

from intelhex import IntelHex

path = Path(os.environ["CHIP_FILE"])
chip = pickle.loads(path.read_bytes())
arguments = sys.argv[1:]
operations = [arguments[i + 1].split(":") for i, word in enumerate(arguments) if word == "-U"]
chip["calls"].append(arguments)


def finish(complaint=None):
    path.write_bytes(pickle.dumps(chip))
    sys.exit(complaint)


if chip["complaint"]:
    finish(chip["complaint"])
if "-t" in arguments and chip["lock"] is None:
    for _, memory, start, length in (line.split() for line in sys.stdin if "dump" in line):
        print(f"{int(start):04x}  {chip[memory][int(start) :][: int(length)].hex(' ')}  |....|")
writes_flash = ["flash", "w"] in (operation[:2] for operation in operations)
if "-e" in arguments or (writes_flash and not chip["erases_pages"]):
    chip["lock"] = None
    for memory in ("flash",) if chip["eeprom_saved"] else ("flash", "eeprom"):
        chip[memory][:] = b"\xff" * len(chip[memory])
for memory, action, name, _ in operations:
    if chip["lock"] is not None:
        finish("avrdude error: the chip is locked")
    if memory == "lock":
        chip["lock"] = name
    elif memory in chip["fuses"] and action == "r":
        print(hex(chip["fuses"][memory]))
    elif memory in chip["fuses"]:
        chip["fuses"][memory] = int(name, 16)
    else:
        print(f"avrdude: reading input file {name}", file=sys.stderr)
        chip["modes"][name] = os.stat(name).st_mode & 0o777, os.stat(".").st_mode & 0o777
        image = IntelHex(name)
        for start, end in image.segments():
            data = image.gets(start, end - start)
            if action == "w" and end <= len(chip[memory]):
                chip[memory][start:end] = data
            if chip[memory][start:end] != data:
                finish("avrdude error: verification mismatch")
finish()
