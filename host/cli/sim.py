"""Run a simulated chip until it is interrupted. The first line printed is its serial port."""

import contextlib
import shlex
from argparse import ArgumentParser, Namespace
from pathlib import Path

from mqavr.cli import options
from mqavr.cli.output import note
from mqavr.device import build_firmware
from mqavr.errors import InputError
from mqavr.loader.simulated import set_fuses_and_locks
from mqavr.plans import DEFAULT_OPTIONS
from mqavr.simulator import Simulator

_GDB_PORT = 1234
_WHAT_TO_RUN = "name either a SET or --elf FILE or --hex FILE, or the --state of an earlier run"


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("set", metavar="SET", nargs="?", help="run this set's firmware")
    for flag, form in (("--elf", "an ELF"), ("--hex", "an Intel HEX")):
        parser.add_argument(
            flag,
            metavar="FILE",
            type=Path,
            action="append",
            default=[],
            help=f"run your own firmware instead, from {form} file; may be repeated",
        )
    parser.add_argument("--gdb", action="store_true", help="wait at the reset vector for avr-gdb")
    parser.add_argument(
        "--gdb-port", metavar="N", type=int, help=f"implies --gdb (default: {_GDB_PORT}; 0: any)"
    )
    parser.add_argument(
        "--lenient", action="store_true", help="warn of an unmodelled register, and go on"
    )
    parser.add_argument(
        "--unlocked", action="store_true", help="be a chip that a programmer can read out"
    )
    parser.add_argument(
        "--state",
        metavar="FILE",
        type=Path,
        help="keep flash, EEPROM and fuses here between runs; alone, run what it holds",
    )
    parser.add_argument(
        "--hold-low",
        metavar="PIN",
        action="append",
        default=[],
        help="keep a button between this pin, such as PD0, and ground pressed",
    )
    parser.add_argument(
        "--tap", metavar="PIN", help="press such a button again and again, as a token's touch needs"
    )
    parser.add_argument(
        "--cut-power",
        metavar="N",
        type=options.positive,
        help="cut the power during the N-th erase or write of flash or EEPROM, and end",
    )
    options.add_chip(parser)
    options.add_build(parser)
    options.add_check_bits(parser)


def run(args: Namespace) -> int:
    elves = _elf_files(args)
    gdb_port = _GDB_PORT if args.gdb and args.gdb_port is None else args.gdb_port
    if args.state:  # a wrong file must not leave a state for the wrong chip, or half a firmware
        _new_chip(args, elves).close()
    with (
        _new_chip(args, elves, args.state, gdb_port) as simulator,
        contextlib.suppress(KeyboardInterrupt),
    ):
        if not simulator.read_flash().strip(b"\xff"):
            raise InputError(f"the chip's flash is empty; {_WHAT_TO_RUN}")
        simulator.power_cycle()
        simulator.cut_power_at(args.cut_power)
        print(simulator.port, flush=True)
        if gdb_port is not None:
            gdb = shlex.join(["avr-gdb", *map(str, elves[-1:])])
            note(f"attach with: {gdb} -ex 'target remote localhost:{simulator.gdb_port}'")
        note("Ctrl-C stops the chip")
        simulator.wait(lambda warning: note(f"warning: {warning}"))
        note(f"the power was cut during erase or write number {args.cut_power}")
    return 0


def _new_chip(
    args: Namespace, elves: list[Path], state: Path | None = None, gdb_port: int | None = None
) -> Simulator:
    with contextlib.ExitStack() as on_error:
        simulator = Simulator(
            None,
            chip=options.chosen_chip(args),
            state_file=state,
            lenient=args.lenient,
            gdb_port=gdb_port,
            pins_low=args.hold_low,
        )
        on_error.enter_context(simulator)
        if args.tap:
            simulator.tap(args.tap)
        if args.unlocked or args.hex or elves:  # a state file alone keeps its locks
            simulator.locked = not args.unlocked
        for path in args.hex:
            simulator.load_hex(path)
        for path in elves:
            simulator.load(path)
        if args.hex:
            set_fuses_and_locks(simulator, args.unlocked)
        on_error.pop_all()
    return simulator


def _elf_files(args: Namespace) -> list[Path]:
    own = args.elf or args.hex
    resumes = args.state is not None and args.state.exists()
    if (args.set and own) or not (args.set or own or resumes):
        raise InputError(_WHAT_TO_RUN)
    if not args.set and options.build_options(args) != DEFAULT_OPTIONS:
        note("warning: options that choose a build have no effect without a SET")
    if not args.set:
        return list(args.elf)
    options.warn_if_experimental(args.set)
    return [build_firmware(options.chosen_plan(args, args.set))]
