"""Other signatures on 8-bit AVRs. Their cycles include hashing, and so stand beside our totals."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Peer:
    name: str
    post_quantum: bool
    sign: int | None
    verify: int
    source: str
    stack: tuple[int | None, int | None] = (None, None)
    """Bytes to sign and to verify."""


MEASURED = (
    Peer(
        "SchnorrQ",
        False,
        4_031_254,
        8_627_690,
        "geovandro/microFourQ-AVR 84f0813, its assembly put into GNU syntax",
        (1486, 5023),
    ),
    Peer("qDSA, genus 2", False, 10_325_276, 20_220_565, "RIOT-OS/qDSA 3fa25ff", (431, 623)),
    Peer(
        "ECDSA P-256",
        False,
        38_726_240,
        42_384_256,
        "kmackay/micro-ecc 541b3a7; without hashing",
        (803, 752),
    ),
    Peer(
        "Falcon-512",
        True,
        None,
        3_623_930,
        "pornin/c-fn-dsa 8ccaee0: untuned C, tables moved to flash, XKCP's Keccak",
        (None, 801 + 2079),
    ),
    Peer("FN-DSA-512, draft", True, None, 4_843_279, "the same code", (None, 801 + 2079)),
)
"""Their makers' code on the simulated ATxmega128A1: avr-gcc 5.4, 8 keys, 32-byte messages."""

PUBLISHED_PEERS = (
    Peer("Ed25519", False, 23_211_611, 32_937_940, "Hutter and Schwabe 2013"),
    Peer("Dilithium2", True, 58_600_000, 44_100_000, "Hwang, Kim and Seo 2025"),
    Peer(
        "BLISS",
        True,
        10_100_000,
        2_750_000,
        "Liu et al., in ACM TECS: 317 and 86 ms, at a clock that we take to be 32 MHz",
    ),
)
"""As their authors report them, on their own AVRs."""

PEERS = MEASURED + PUBLISHED_PEERS
