"""Make what the boot check needs: the hash of a public key, or a signed image."""

import argparse
import hashlib
import struct
import sys
from pathlib import Path

from intelhex import IntelHex

import mqavr
from mqavr.plans import plan_for

HEADER_ADDRESS = 0x14800
KEY_ADDRESS = 0x14A00
SALT_BYTES = 16


def key_layout(key: mqavr.PublicKey) -> bytes:
    if key.set_name != "uov-ip":
        sys.exit(f"the boot check takes a key of uov-ip, not of {key.set_name}")
    return plan_for(key.scheme).device_public(key.data)


def key_hash(args: argparse.Namespace) -> None:
    layout = key_layout(mqavr.PublicKey.load(args.key))
    digest = hashlib.shake_256(layout + bytes(SALT_BYTES)).digest(32)
    args.output.write_text(f"#define KEY_HASH {', '.join(map(str, digest))}\n")


def image(args: argparse.Namespace) -> None:
    key, code = mqavr.SecretKey.load(args.key), args.application.read_bytes()
    if len(code) > HEADER_ADDRESS or not 0 < args.version < 1 << 16:
        sys.exit(
            f"an application has at most {HEADER_ADDRESS} bytes, and a version from 1 to 65535"
        )
    header = struct.pack("<IH", len(code), args.version)
    flash = IntelHex()
    flash.puts(0, code)
    flash.puts(KEY_ADDRESS, key_layout(key.public_key()))
    flash.puts(HEADER_ADDRESS, header + mqavr.sign(key, header + code))
    flash.write_hex_file(str(args.output))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    hashing, signing = commands.add_parser("key-hash"), commands.add_parser("image")
    hashing.add_argument("key", help="the .pk file")
    hashing.set_defaults(run=key_hash)
    signing.add_argument("key", help="the .sk file")
    signing.add_argument("application", type=Path, help="a raw binary, from address 0")
    signing.add_argument("version", type=int)
    signing.set_defaults(run=image)
    for command in (hashing, signing):
        command.add_argument("output", type=Path)
    args = parser.parse_args()
    args.run(args)


if __name__ == "__main__":
    try:
        main()
    except (mqavr.MqavrError, OSError) as error:
        sys.exit(str(error))
