"""The protocol's codes and replies. firmware/c/app/protocol.h is the other side."""

import struct
from dataclasses import dataclass
from enum import IntEnum, IntFlag
from itertools import takewhile
from typing import Any

from mqavr.errors import DeviceError

VERSION = 1
KEY_ID_BYTES = 8
RANDOM_BYTES = 16
NONCE_BYTES = 32
TICKET_BYTES = 4
LIBRARY_OK = 0x5A
LIBRARY_INVALID = 0x01
LIBRARY_READ_FAILED = 0x02
DATA_NONE, DATA_WHOLE, DATA_DAMAGED = range(3)
"""Of the provisioned key's data in flash."""
KEEP_RATE = 0xFF
"""In place of a rate's index: SET_RATE only answers."""
_SLOWEST_BAUD = 300


class Command(IntEnum):
    """What a request asks for."""

    HELLO = 1
    BYE = 2
    INFO = 3
    MESSAGE_START = 4
    MESSAGE_MORE = 5
    SIGNATURE = 6
    VERIFY = 7
    STREAM = 8
    SIGN = 9
    SIGN_PROVISIONED = 10
    PREPARE = 11
    PREPARE_PROVISIONED = 12
    LOAD_SEED = 13
    SLOT_OPEN = 14
    SLOT_WRITE = 15
    SLOT_CLOSE = 16
    DERIVE = 17
    PROVISION = 18
    ERASE = 19
    BUILD = 20
    SELFTEST = 21
    SET_RATE = 22
    NEW_SEED = 23
    PUBLIC_KEY = 24
    KEEP_SEED = 25
    HASH_ONCE = 26
    PIN_STATE = 27
    PIN_PROOF = 28
    PIN_POLICY = 29
    PIN_TRY = 30


TRACED_COMMANDS = frozenset(
    {
        Command.HELLO,
        Command.MESSAGE_START,
        Command.MESSAGE_MORE,
        Command.SIGNATURE,
        Command.VERIFY,
        Command.STREAM,
        Command.SIGN,
        Command.DERIVE,
        Command.SELFTEST,
        Command.SET_RATE,
        Command.PUBLIC_KEY,
    }
)
"""The requests whose payload holds nothing secret. No reply does."""

TICKETED_COMMANDS = frozenset(Command) - {
    Command.HELLO,
    Command.MESSAGE_START,
    Command.MESSAGE_MORE,
    Command.SIGNATURE,
    Command.STREAM,
    Command.SLOT_WRITE,
    Command.SELFTEST,
    Command.SET_RATE,
    Command.HASH_ONCE,
}
"""The requests of a fixed length. The host's ticket follows their payload."""


class Status(IntEnum):
    """How a request went."""

    OK = 0
    MORE = 1
    BAD_FRAME = 2
    NO_SESSION = 3
    WRONG_VERSION = 4
    UNSUPPORTED = 5
    BAD_REQUEST = 6
    NO_KEY = 7
    KEY_DAMAGED = 8
    OTHER_SET = 9
    KEY_EXISTS = 10
    SLOT_TAKEN = 11
    WRONG_LAYOUT = 12
    NO_FLASH_WRITER = 13
    WRITE_FAILED = 14
    NO_COUNTER = 15
    KEY_FROM_FILE = 16
    WRONG_STREAM = 17
    SIGN_FAILED = 18
    FAULT = 19
    SEED_OF_OTHER_SET = 20
    WEARS_FLASH = 21
    NO_ENTROPY = 22
    BAD_AES = 23
    NEEDS_PIN = 24
    WRONG_PIN = 25
    BLOCKED = 26
    NO_BUTTON = 27


REFLASH = "update its firmware with: mqavr flash"
NO_ROOM = (
    "found no room in this firmware beside its keys; flash it with a smaller --cache, "
    "or with another set"
)
_REPROVISION = "store the key again with: mqavr provision --force"
_EXPLANATIONS: dict[int, str] = {
    Status.UNSUPPORTED: f"the device's firmware lacks this command; {REFLASH}",
    Status.BAD_REQUEST: "the device got a malformed or untimely request; run again with --trace",
    Status.NO_KEY: "the device holds no key for this; store one with: mqavr provision",
    Status.KEY_DAMAGED: f"the key stored in the device fails its checksum; {_REPROVISION}",
    Status.OTHER_SET: "the provisioned key is of another parameter set than the firmware; "
    "flash that set, or replace the key with: mqavr provision --force",
    Status.KEY_EXISTS: "the device already holds a provisioned key; replace it with --force",
    Status.SLOT_TAKEN: "the provisioned key takes the flash that this key needs; "
    "use --target host, or destroy that key with: mqavr erase",
    Status.WRONG_LAYOUT: f"the device expects another key layout; {REFLASH}",
    Status.NO_FLASH_WRITER: "the device cannot write its own flash, because its firmware came "
    "through a bootloader; write or replace keys with: mqavr flash --key KEY",
    Status.WRITE_FAILED: "the device's memory did not keep what was written; "
    "check its supply and its lock bits",
    Status.NO_COUNTER: f"the device's signature counter is blank or worn out; {_REPROVISION}",
    Status.KEY_FROM_FILE: "a key from an image file cannot sign offline, as writing the file "
    f"again would turn its counter back; {_REPROVISION}",
    Status.WRONG_STREAM: "the streamed public key does not match the fingerprint that the device "
    "holds, so there is no verdict; load the key again",
    Status.SIGN_FAILED: "the device found no solvable system; the secret key is damaged",
    Status.FAULT: "the device caught a fault in its own computation and withheld the result; "
    "check its supply and clock",
    Status.SEED_OF_OTHER_SET: "the device holds this key's seed under another parameter set, and "
    "signatures under both could give the key away; make a new key with: mqavr keygen",
    Status.WEARS_FLASH: "this key needs flash, which on this chip lasts too few writes to take a "
    "key for each session; store it once with: mqavr provision",
    Status.BAD_AES: "the chip's AES unit failed its check at start-up, so the device neither signs "
    "nor verifies; see which part with: mqavr selftest",
    Status.NO_ENTROPY: "the chip's oscillators show no jitter, so it makes no key and keeps the "
    "one that it has; look at them with: mqavr selftest, or provision a key from the PC",
    Status.NEEDS_PIN: "the token got no proof of its PIN for this request; "
    "make sure that no other program is on the line, and run again",
    Status.WRONG_PIN: "the token has got a PIN meanwhile; see: mqavr info",
    Status.BLOCKED: "the token is blocked after too many wrong PINs; see: mqavr info",
    Status.NO_BUTTON: "the token waited for its button in vain, and did nothing; "
    "run again, and press it while the LED blinks",
}


class Refused(DeviceError):
    """The device answered a request with an error."""

    def __init__(self, status: int) -> None:
        super().__init__(status)
        self.status = status

    def __str__(self) -> str:
        unknown = f"the device gave the unexpected status {self.status}; {REFLASH}"
        return _EXPLANATIONS.get(self.status, unknown)


def unpack(layout: str, payload: bytes) -> tuple[Any, ...]:
    """Split a reply's payload, which must have exactly this layout."""
    if len(payload) != struct.calcsize(layout):
        raise DeviceError(
            f"the device's reply has {len(payload)} bytes, not {struct.calcsize(layout)}; {REFLASH}"
        )
    return struct.unpack(layout, payload)


@dataclass(frozen=True)
class Hello:
    """What the firmware is and how it is to be spoken to."""

    payload_bytes: int
    window: int
    hardened: bool
    flash_writable: bool
    baud: int
    set_name: str
    board: str
    revision: int

    @classmethod
    def parse(cls, payload: bytes) -> "Hello":
        """Read the reply to HELLO."""
        if payload and payload[0] != VERSION:
            raise DeviceError(
                f"the device speaks protocol version {payload[0]}, not {VERSION}; {REFLASH}"
            )
        fields = unpack("<5xBB??I47sB", payload)
        payload_bytes, window, hardened, writable, baud, names, revision = fields
        set_name, board, *_ = (_printable(name) for name in (names + b"\0").split(b"\0"))
        if not (64 <= payload_bytes <= 247 and 1 <= window <= 16 and baud >= _SLOWEST_BAUD):
            raise DeviceError(f"the device describes itself impossibly; {REFLASH}")
        return cls(payload_bytes, window, hardened, writable, baud, set_name, board, revision)


class Feature(IntFlag):
    """What a firmware has."""

    SIGNS = 1
    COMPACT = 2
    PORTABLE = 4
    EXTRAS = 8
    """The code had room for the self-test and for making keys."""
    SPARES_FLASH = 16
    """It takes no session's key into flash."""
    MAKES_KEYS = 32
    CHECKED = 64
    """Its signer checks itself. Before revision 2, only a hardened one did, without this flag."""
    LACKS_OFFLINE = 128
    """The code had no room for offline signing."""


class Opening(IntFlag):
    """A way to read the chip's memories from outside."""

    PROGRAMMER = 1
    BOOTLOADER = 2
    CHIP_ERASE = 4
    """It lifts the lock, and a fuse lets the EEPROM outlast it."""


class Origin(IntEnum):
    """Where a provisioned key comes from. This byte follows its record in the EEPROM."""

    BROUGHT = 0x42
    MADE = 0x4D
    UNKNOWN = 0xFF


@dataclass(frozen=True)
class Build:
    """How the firmware was built, and how it keeps its key."""

    chip_signature: int
    features: Feature
    check_bits: int
    idle_seconds: int
    """After this long without a request, the device drops the session's key."""
    cache: int
    secret_slot_bytes: int
    public_slot_bytes: int
    rates: tuple[int, ...]
    """What the line can be set to. It starts at the first."""
    openings: Opening | None
    """None where the firmware cannot tell."""
    key_origin: int

    @classmethod
    def parse(cls, payload: bytes) -> "Build":
        """Read the reply to BUILD. A later revision may append to it."""
        layout = "<IBBBIII4I"
        size = struct.calcsize(layout)
        signature, features, bits, idle, cache, secret, public, *rates = unpack(
            layout, payload[:size]
        )
        usable = tuple(takewhile(lambda rate: rate >= _SLOWEST_BAUD, rates))
        openings, origin = None, Origin.UNKNOWN.value
        if len(payload) >= size + 2:  # from revision 2 on
            openings, origin = Opening(payload[size]), payload[size + 1]
        return cls(
            signature,
            Feature(features),
            bits,
            idle,
            cache,
            secret,
            public,
            usable,
            openings,
            origin,
        )


def _printable(text: bytes) -> str:
    return "".join(chr(byte) if 32 <= byte < 127 else "?" for byte in text)


@dataclass(frozen=True)
class Info:
    """What the device holds."""

    serial: bytes
    key_status: int
    key_id: bytes
    key_set_tag: int
    key_data: int
    counter: int
    has_public_key: bool
    public_key_id: bytes
    prepared: bool

    @classmethod
    def parse(cls, payload: bytes) -> "Info":
        """Read the reply to INFO."""
        return cls(*unpack("<11sB8sIBI?8s?", payload))

    @property
    def has_key(self) -> bool:
        """Whether a whole record of a provisioned key exists, of whichever set."""
        return self.key_status in (Status.OK, Status.OTHER_SET)


class Policy(IntEnum):
    """What a guarded request takes."""

    NONE = 0xFF
    PIN = 0x50
    TOUCH = 0x2B


@dataclass(frozen=True)
class PinState:
    """What a token tells anyone of its PIN."""

    label: bytes
    policy: int
    tries_left: int
    has_button: bool
    serial: bytes

    @classmethod
    def parse(cls, payload: bytes) -> "PinState":
        """Read the reply to PIN_STATE."""
        label, policy, tries, has_button, serial = unpack("<6sBB?11s", payload)
        return cls(label, policy, tries.bit_length(), has_button, serial)

    @property
    def is_set(self) -> bool:
        return self.policy != Policy.NONE

    @property
    def needs_touch(self) -> bool:
        return self.policy not in (Policy.NONE, Policy.PIN)


@dataclass(frozen=True)
class Work:
    """The report on a signature or a verification."""

    core_cycles: int
    hash_cycles: int
    """Modulo 2^32."""
    detail: int
    """Signing: 1 if a prepared state was used. Verification: the cycles of the key check."""
    outcome: int
    signature: bytes

    @classmethod
    def parse(cls, payload: bytes, signature_bytes: int = 0) -> "Work":
        """Read the reply that ends signing or verification."""
        return cls(*unpack(f"<IIIB{signature_bytes}s", payload))
