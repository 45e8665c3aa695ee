"""PINs come from a file, the environment or a prompt. An argument would show in `ps`."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from typing import TYPE_CHECKING

from mqavr.cli import consent
from mqavr.cli.output import note
from mqavr.cli.secret_input import given, has_terminal, prompt
from mqavr.errors import InputError

if TYPE_CHECKING:
    from mqavr.device import Device
    from mqavr.serial_client.protocol import PinState

VARIABLE = "MQAVR_PIN"
_OPTION = "--pin-file"


def add_pin_file(parser: ArgumentParser) -> None:
    parser.add_argument(
        _OPTION,
        metavar="FILE",
        help=f"its first line is the token's PIN (default: ${VARIABLE}, or a prompt)",
    )


def given_pin(args: Namespace) -> str | None:
    """An empty variable counts as none, but an empty file is a mistake."""
    pin = given(args.pin_file, VARIABLE, "PIN")
    return pin if args.pin_file else pin or None


def source(args: Namespace, or_button: bool = False) -> Callable[[int], str | None]:
    """For `Device.use_pin`. Nothing is read unless the token has a PIN."""

    def ask(tries_left: int) -> str | None:
        pin = given_pin(args)
        if pin is not None or not has_terminal():
            return pin
        tries = "the last try" if tries_left == 1 else f"{tries_left} tries left"
        question = f"PIN ({tries}{'; none to use the button' * or_button}): "
        return prompt(question, "the token has a PIN", _OPTION, VARIABLE, "PIN") or None

    return ask


def new_pin(file: str | None, variable: str | None) -> str:
    from mqavr.serial_client.pin_proofs import normalized

    pin = given(file, variable, "PIN")
    if pin or file:
        return normalized(pin or "")

    def ask(question: str) -> str:
        return prompt(question, "a new PIN is needed", "--new-pin-file", variable, "PIN")

    pin = normalized(ask("New PIN: "))
    if pin != normalized(ask("Once more: ")):
        raise InputError("the two PINs differ, so neither was set")
    return pin


def warn_of_limits(device: "Device", before: "PinState") -> None:
    from mqavr.device.readout import is_locked

    if not is_locked(device.client):
        note("warning: the chip is not locked, and no PIN keeps its key from being read out")
    if not (before.is_set or before.has_button):
        note("warning: this board has no button, so without the PIN only a programmer erases it")


def offer(args: Namespace, device: "Device") -> None:
    """For a token that has just got a key, which stays whatever happens here."""
    state = device.client.pin.read_state()
    if state is None or state.is_set:
        return
    later = f"set one with: mqavr pin --target {device.port}"
    origin = args.pin_file or (given_pin(args) and f"${VARIABLE}")
    which = f"the PIN from {origin}" if origin else "a PIN"
    if not (sys.stdin and sys.stdin.isatty()):
        if origin:
            note(f"note: the token has no PIN, so the one given was not used; {later}")
    elif consent.agrees(f"Anyone who reaches this token can sign with it. Set {which}?"):
        try:
            device.set_pin(new_pin(args.pin_file, VARIABLE))
        except InputError as error:
            raise InputError(f"{error}; the token has its key but no PIN; {later}") from None
        print(f"set the PIN of {device.port}")
        warn_of_limits(device, state)
