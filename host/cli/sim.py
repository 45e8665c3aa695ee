"""Run a simulated chip until it is interrupted. The first line printed is its serial port."""

import contextlib
from argparse import ArgumentParser, Namespace
from pathlib import Path

from mqavr.cli import options
from mqavr.cli.output import note
from mqavr.device import build_firmware
from mqavr.errors import InputError
from mqavr.simulator import Simulator

_GDB_PORT = 1234


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("set", metavar="SET", nargs="?", help="run this set's firmware")
    parser.add_argument("--elf", metavar="FILE", type=Path, help="run your own firmware instead")
    parser.add_argument("--gdb", action="store_true", help="wait at the reset vector for avr-gdb")
    parser.add_argument(
        "--gdb-port", metavar="N", type=int, help=f"implies --gdb (default: {_GDB_PORT}; 0: any)"
    )
    parser.add_argument(
        "--lenient", action="store_true", help="warn of an unmodelled register, and go on"
    )
    parser.add_argument(
        "--state", metavar="FILE", type=Path, help="keep flash and EEPROM here between runs"
    )
    parser.add_argument("--chip", choices=["a1", "a1u"], default="a1", help="default: a1")
    options.add_build(parser)


def run(args: Namespace) -> int:
    if (args.set is None) == (args.elf is None):
        raise InputError("name either a SET or --elf FILE")
    elf = args.elf or build_firmware(options.chosen_plan(args, args.set))
    gdb_port = _GDB_PORT if args.gdb and args.gdb_port is None else args.gdb_port
    with (
        Simulator(
            elf, chip=args.chip, state_file=args.state, lenient=args.lenient, gdb_port=gdb_port
        ) as simulator,
        contextlib.suppress(KeyboardInterrupt),
    ):
        print(simulator.port, flush=True)
        if gdb_port is not None:
            note(f"attach with: avr-gdb {elf} -ex 'target remote localhost:{simulator.gdb_port}'")
        note("Ctrl-C stops the chip")
        simulator.wait(lambda warning: note(f"warning: {warning}"))
    return 0
