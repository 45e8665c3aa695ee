"""DualModeMS (Faugère, Perret and Ryckeghem 2017): HFEv- alone, or under a small public key."""

from dataclasses import replace

from mqavr.schemes.dualmodems.hfev import Hfev
from mqavr.schemes.dualmodems.modes import DualMode, InnerMode
from mqavr.schemes.dualmodems.reed_solomon import Code
from mqavr.schemes.dualmodems.transform import Transform

__all__ = ["LEVELS", "TRADE_OFFS", "DualMode", "InnerMode"]

LEVELS = {
    "toy": Transform(
        Hfev(modulus=(100, 15, 0), degree=17, minus=4, vinegar=5),
        Code(modulus=(21, 2, 0), length_bits=12),
        signatures=16,
        combinations=2,
        openings=8,
        roots=4,
    ),
    "128": Transform(
        Hfev(modulus=(266, 47, 0), degree=129, minus=10, vinegar=11),
        Code(modulus=(21, 2, 0), length_bits=18),
        signatures=64,
        combinations=2,
        openings=18,
        roots=16,
    ),
    "192": Transform(
        Hfev(modulus=(402, 171, 0), degree=129, minus=18, vinegar=18),
        Code(modulus=(20, 3, 0), length_bits=18),
        signatures=96,
        combinations=2,
        openings=33,
        roots=32,
    ),
    "256": Transform(
        Hfev(modulus=(544, 128, 3, 1, 0), degree=129, minus=32, vinegar=32),
        Code(modulus=(20, 3, 0), length_bits=18),
        signatures=256,
        combinations=1,
        openings=52,
        roots=32,
    ),
}


def _trade_off(combinations: int, root_bits: int, long_code: bool = False) -> Transform:
    base = LEVELS["128"]
    if long_code:
        base = replace(base, code=replace(base.code, length_bits=20), openings=14)
    return replace(
        base, signatures=128 // combinations, combinations=combinations, roots=1 << root_bits
    )


TRADE_OFFS = {
    "128-a2-d0": _trade_off(2, 0),
    "128-a2-d9": _trade_off(2, 9),
    "128-a1-d5": _trade_off(1, 5),
    "128-a2-d4-t20": _trade_off(2, 4, long_code=True),
    "128-a1-d4-t20": _trade_off(1, 4, long_code=True),
}
"""The authors' other sizes at 128 bits. The names hold their alpha (combinations), delta (2^delta
roots) and, where it is not 18, the exponent of tau (the code's length)."""
