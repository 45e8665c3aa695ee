"""A gateway that checks the readings of examples/sensor through the portable C library.

It needs pyserial, but not mqavr: any language that can call C does the same with these few calls.

    mqavr sdk uov-ip --chip portable --out verifier
    make -C verifier
    mqavr export sensor.pk --raw -o sensor.raw
    python gateway.py verifier/libmqavr.so sensor.raw PORT

PORT is the sensor's serial port. Without a board, `mqavr sim --elf firmware.elf` runs the sensor
and prints one.
"""

import argparse
import ctypes
import secrets
import struct
import sys
from ctypes import c_char_p, c_size_t, c_uint8, c_void_p
from pathlib import Path
from types import SimpleNamespace

import serial

REPORT = struct.Struct("<16sIIIIHHB")
MQAVR_OK = 0x5A


class Verifier:
    """One public key, expanded once. Threads may share it, and run side by side."""

    def __init__(self, library_path: Path, raw_key: bytes) -> None:
        library = ctypes.CDLL(str(library_path.resolve()))
        prefix = library_path.name.removeprefix("lib").partition(".")[0]  # as `sdk --prefix` had it
        self._calls = calls = SimpleNamespace()
        for name, result, *arguments in (
            ("load_key", c_uint8, c_void_p, c_char_p, c_size_t),
            ("expand_key", c_uint8, c_void_p, c_void_p),
            ("verify", c_uint8, c_char_p, c_size_t, c_char_p, c_size_t, c_void_p),
            ("set_name", c_char_p),
            ("signature_bytes", c_size_t),
            ("expanded_key_bytes", c_size_t),
        ):
            if not (call := getattr(library, f"{prefix}_{name}", None)):
                raise ValueError(
                    f"{library_path} has no {prefix}_{name}; give the library of "
                    "`mqavr sdk --chip portable`, under the name that make gave it"
                )
            call.restype, call.argtypes = result, arguments
            setattr(calls, name, call)
        self.signature_bytes: int = calls.signature_bytes()
        self._key = (c_void_p * 2)()  # a mqavr_public_key
        self._room = ctypes.create_string_buffer(calls.expanded_key_bytes())
        if calls.load_key(self._key, raw_key, len(raw_key)) != MQAVR_OK:
            raise ValueError(
                f"that is no raw public key of {calls.set_name().decode()}; "
                "`mqavr export KEY.pk --raw` writes one"
            )
        calls.expand_key(self._key, self._room)

    def is_valid(self, message: bytes, signature: bytes) -> bool:
        verify = self._calls.verify
        return bool(verify(signature, len(signature), message, len(message), self._key) == MQAVR_OK)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("library", type=Path)
    parser.add_argument("key", type=Path, help="the sensor's raw public key")
    parser.add_argument("port")
    parser.add_argument("--count", type=int, default=1, help="how many readings")
    args = parser.parse_args()

    verifier = Verifier(args.library, args.key.read_bytes())
    with serial.Serial(args.port, 115200, timeout=30) as port:
        for _ in range(args.count):
            # The challenge keeps an old reading from being passed off as new.
            challenge = secrets.token_bytes(16)
            port.write(b"R" + challenge)
            answer = port.read(REPORT.size + verifier.signature_bytes)
            report, signature = answer[: REPORT.size], answer[REPORT.size :]
            if not answer:
                sys.exit("the sensor does not answer; check the port and the firmware")
            if not (report.startswith(challenge) and verifier.is_valid(report, signature)):
                sys.exit("the reading is not authentic")
            _, _, _, pulses, _, flow, limit, _ = REPORT.unpack(report)
            print(f"authentic: {pulses} pulses; flow {flow} of {limit}", flush=True)


if __name__ == "__main__":
    try:
        main()
    except (OSError, ValueError) as error:
        sys.exit(str(error))
