"""The files that `sign` and `verify` send to a device. No secret that they know is among them."""

import os
from argparse import Namespace

from mqavr.cli import secret_input
from mqavr.errors import InputError
from mqavr.files import STANDARD_STREAM, reading
from mqavr.keys.recognition import MOST_BYTES, Looks, half_of_pair, looks_of
from mqavr.outputs import input_identity
from mqavr.schemes.base import Message
from mqavr.targets import HOST, SIMULATOR


def is_port(target: str) -> bool:
    return target not in (HOST, SIMULATOR)


def first_is_key(args: Namespace) -> bool:
    """With a port, KEY.sk may be left out. But a key that is missing, damaged or in another form
    must be reported, and not be taken for a file that the device's own key is to sign."""
    name, *others = args.paths
    looks = looks_of(_start_of(name))
    if not others:
        if looks == Looks.SECRET:
            raise InputError(f"{name} is a secret key; name the file to sign too, after a .sk file")
        return False
    is_pipe = os.path.exists(name) and not (os.path.isfile(name) or os.path.isdir(name))
    if name.lower().endswith((".sk", ".pk")) or name == STANDARD_STREAM or is_pipe:
        return True
    if looks in (Looks.SECRET, Looks.PUBLIC_KEY_FILE):
        return True
    if args.pk is None and looks == Looks.RAW_SECRET:
        raise InputError(
            f"{name} stands in the key's place and has the length of a raw secret key; make a key "
            "file of it with `mqavr import`, or give --pk KEY.pk to sign it with the device's key"
        )
    return False


def refuse_own_key(name: str, set_name: str, key_id: bytes) -> None:
    """A single file of a seed's length is mostly a digest. But the device's own key can be told."""
    start = _start_of(name)
    if len(start) < MOST_BYTES and half_of_pair(start, set_name, key_id) == "secret":
        raise InputError(f"{name} is the secret key that the device keeps; name the file to sign")


def refuse_secret_file(args: Namespace, name: str) -> None:
    """A message travels in the clear, and its signature lets anyone guess it quickly. The content
    is not compared: whoever supplies the files could then try any number of PINs."""
    identity = input_identity(name)
    if identity and identity in map(input_identity, filter(None, secret_input.files(args))):
        raise InputError(
            f"{name} holds this command's PIN or passphrase, which as a message would not stay "
            "secret; leave it out, or keep it in another folder"
        )


def fit_to_send(args: Namespace, name: str, message: Message) -> Message:
    """The device would refuse a secret key too, but knows no file's name, and must be opened."""
    if args.prehash or not is_port(args.target):
        return message
    from mqavr.device.sendable import without_secret_key  # the host needs no serial library

    advice = "check the order of the files, or give --prehash or --target host"
    return without_secret_key(message, name, advice)


def _start_of(name: str) -> bytes:
    if name == STANDARD_STREAM or not (os.path.isfile(name) and os.access(name, os.R_OK)):
        return b""
    with reading(name) as file:
        position = file.tell()
        start = file.read(MOST_BYTES)
        file.seek(position)  # on some systems, /dev/stdin shares its position with the shell
    return start
