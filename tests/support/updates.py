"""Keys, images and chips for the tests of the loader."""

import functools
import subprocess
from dataclasses import replace
from pathlib import Path

import mqavr
from mqavr.boards import DEFAULT_BOARD
from mqavr.loader.firmware import APPLICATION_HEADER
from mqavr.loader.image import content_hash, make_image
from mqavr.loader.layout import Layout
from mqavr.loader.protocol import Description, Outcome, Request
from mqavr.loader.simulated import SimulatedLoader, stub_application

EXAMPLE = Path(__file__).resolve().parents[2] / "examples" / "update"
VENDOR, SUCCESSOR, STRANGER = range(3)
SECRET = bytes(range(100, 116))
RET = b"\x08\x95"


@functools.cache
def keys(set_name, who=VENDOR):
    return mqavr.keygen(set_name, bytes([who + 1]) * 32)


@functools.cache
def image(set_name, version, size=1200, signer=VENDOR, next_key=None, board=DEFAULT_BOARD):
    """Of a stub that confirms itself as soon as it is let run."""
    code = stub_application(board.chip, size, version)
    return image_of(code, set_name, version, signer, next_key, board)


def image_of(code, set_name, version, signer=VENDOR, next_key=None, board=DEFAULT_BOARD):
    secret, public = keys(set_name, signer)
    following = None if next_key is None else keys(set_name, next_key)[1]
    salt = bytes(secret.scheme.salt_bytes)
    layout = Layout(set_name, board.chip)
    return make_image(
        code, version, layout, public, lambda text: mqavr.sign(secret, text, salt), following
    )


def with_header(genuine, **fields):
    return replace(genuine, header=replace(genuine.header, **fields))


def with_code(genuine, code):
    """Consistent in everything but the signature."""
    changed = with_header(genuine, length=len(code), content_hash=content_hash(code))
    return replace(changed, code=code)


def flipped(data, index):
    return data[:index] + bytes([data[index] ^ 1]) + data[index + 1 :]


def new_chip(set_name, board=DEFAULT_BOARD, lenient=False):
    """It waits for its first image."""
    loader = SimulatedLoader(keys(set_name)[1], board, SECRET, lenient)
    assert not loader.power_on()
    return loader


def install(loader, signed, confirm=True):
    loader.enter()
    assert loader.send(signed).outcome == Outcome.INSTALLED
    assert loader.start()
    assert holds(loader, signed)
    if confirm:
        loader.run_application()


def holds(loader, signed):
    """Whether this application, and nothing else, is in the slot that it runs from."""
    layout = loader.layout
    size = layout.slot_bytes if len(signed.code) <= layout.slot_bytes else layout.largest_bytes
    return loader.chip.read_flash(0, size) == signed.code.ljust(size, b"\xff")


def starts(loader, signed):
    return loader.power_on() and loader.chip.cpu().pc == 0 and holds(loader, signed)


def describe(loader):
    loader.greet()
    return Description.parse(loader.request(Request.DESCRIBE).payload)


def compile_application(source, output, *flags, mcu="atxmega128a1"):
    command = ["avr-gcc", f"-mmcu={mcu}", "-Os", "-Wall", "-Wextra", "-Werror", *flags]
    command += [f"-I{APPLICATION_HEADER.parent}", "-x", "c", "-", "-o", output]
    subprocess.run(command, input=source, text=True, check=True)
    return Path(output)
