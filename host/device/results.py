"""What a device's operations return."""

from dataclasses import dataclass

from mqavr.build import set_tag
from mqavr.serial_client.protocol import VERSION, Hello, Info, Status
from mqavr.sets import SETS


@dataclass(frozen=True)
class Signed:
    """A signature and its cost."""

    signature: bytes
    cycles_core: int
    cycles_total: int
    prepared: bool = False
    """A prepared state was used, so the cycles are those of the online part."""


@dataclass(frozen=True)
class Verdict:
    """The result of a verification and its cost."""

    valid: bool
    cycles_core: int = 0
    cycles_total: int = 0
    cycles_key_check: int = 0
    """Spent on the fingerprint of a streamed public key; not part of the other counts."""
    wire_seconds: float = 0.0
    """What a streamed key or signature takes on the line, framing included."""


@dataclass(frozen=True)
class DeviceInfo:
    """What a device runs and holds."""

    set: str
    protocol: int
    board: str
    baud: int
    hardened: bool
    serial: str
    key_state: str
    """Of the provisioned key: none, ready, damaged, or other set."""
    key_id: str | None
    key_set: str | None
    key_data: str
    """Of the provisioned key's data in flash: none, whole or damaged."""
    counter: int | None
    public_key_id: str | None
    prepared: bool
    flash_writable: bool


def describe(hello: Hello, info: Info, needs_data: bool) -> DeviceInfo:
    """Put the device's replies into words. `needs_data`: the seed alone cannot sign."""
    states: dict[int, str] = {
        Status.OK: "damaged" if needs_data and info.key_data != 1 else "ready",
        Status.NO_KEY: "none",
        Status.OTHER_SET: "other set",
    }
    names = {set_tag(name): name for name in (*SETS, hello.set_name)}
    return DeviceInfo(
        set=hello.set_name,
        protocol=VERSION,
        board=hello.board,
        baud=hello.baud,
        hardened=hello.hardened,
        serial=info.serial.hex(),
        key_state=states.get(info.key_status, "damaged"),
        key_id=info.key_id.hex() if info.has_key else None,
        key_set=names.get(info.key_set_tag, "unknown") if info.has_key else None,
        key_data={0: "none", 1: "whole"}.get(info.key_data, "damaged"),
        counter=info.counter or None,
        public_key_id=info.public_key_id.hex() if info.has_public_key else None,
        prepared=info.prepared,
        flash_writable=hello.flash_writable,
    )
