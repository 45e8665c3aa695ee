"""Floors: the cycles that the chip cannot avoid, for reading flash and drawing AES blocks."""

import functools

from mqavr.plans import Plan
from mqavr.plans.gf2 import InnerModePlan, MqqPlan
from mqavr.plans.gf256 import Gf256Plan
from mqavr.plans.mayo import MayoPlan
from mqavr.plans.nist_uov import NistUovPlan
from mqavr.schemes import quadratic
from mqavr.schemes.uov import SingleLayer

_KEY_BYTE = 4
"""It is read from flash, and added."""
_AES_RUN = 375
_COUNTER_BLOCK = _AES_RUN + 48
"""The unit stands still while the key and the counter go in, and the result comes out."""
_FEEDBACK_BLOCK = _AES_RUN + 32
"""The result stays as the next input."""


def floors(plan: Plan) -> dict[str, int]:
    """By the name of the figure. They hold for a chip with an AES unit."""
    return _floors(plan) if plan.chip.aes else {}


@functools.singledispatch
def _floors(plan: Plan) -> dict[str, int]:
    return {}


@_floors.register
def _(plan: Gf256Plan) -> dict[str, int]:
    blocks = -(-plan.streamed_key_bytes // 16)
    found = {
        "sign_core": _KEY_BYTE * plan.secret_flash_bytes + _FEEDBACK_BLOCK * blocks,
        "verify_core": _KEY_BYTE * plan.public_layout_bytes,
    }
    if isinstance(plan.scheme, SingleLayer):
        space = plan.scheme.parts[-1]
        drawn = space.stream is not None
        online = _FEEDBACK_BLOCK * (space.size // 16) if drawn else _KEY_BYTE * space.size
        found |= {"sign_online": online, "sign_offline": found["sign_core"] - online}
    return found


@_floors.register
def _(plan: NistUovPlan) -> dict[str, int]:
    uov = plan.scheme.uov
    stream = uov.p1_bytes + uov.p2_bytes
    cached = plan.cached_columns * uov.v + quadratic.monomial_count(plan.cached_rows)
    signing = stream - cached * uov.entry_bytes
    verifying = stream + uov.p3_bytes - plan.public_map.monomials * uov.entry_bytes
    # Flash can be read while the unit runs, and a verifier needs no entry of a zero monomial.
    sign = max(_KEY_BYTE * plan.secret_flash_bytes, _COUNTER_BLOCK * (signing // 16))
    verify = max(_KEY_BYTE * plan.public_layout_bytes, _COUNTER_BLOCK * (verifying // 16))
    needed = (1 - 2**-uov.field.bits) ** 2
    return {
        "sign_core": sign,
        "sign_core_seed_only": _COUNTER_BLOCK * (stream // 16),
        "sign_offline": sign - _KEY_BYTE * uov.oil_bytes,
        "sign_online": _KEY_BYTE * uov.oil_bytes,
        "verify_core": int(verify * needed),
    }


@_floors.register
def _(plan: MayoPlan) -> dict[str, int]:
    p = plan.scheme.parameters

    def floor(drawn_words: int, flash_bytes: int) -> int:
        """Flash can be read while the unit runs. Each signature also has n words of its own."""
        blocks = (drawn_words + p.n) * p.word_bytes // 16
        return max(_KEY_BYTE * flash_bytes, _COUNTER_BLOCK * blocks)

    p1_words = quadratic.monomial_count(p.v)
    return {
        "sign_core": floor(p1_words - plan.sign_cached_words, plan.secret_flash_bytes),
        "sign_core_seed_only": floor(p.drawn_words, 0),
        "verify_core": floor(p.drawn_words - plan.verify_cached_words, plan.public_layout_bytes),
    }


@_floors.register
def _(plan: MqqPlan) -> dict[str, int]:
    return {
        "sign_core": _KEY_BYTE * plan.secret_flash_bytes + 4 * _FEEDBACK_BLOCK,
        # On average, 7 in 16 monomials are 1 at either of the two points.
        "verify_core": _KEY_BYTE * (plan.public_layout_bytes * 7 // 16),
    }


@_floors.register
def _(plan: InnerModePlan) -> dict[str, int]:
    # A row counts if its variable is 1, and a vector in it if the other variable is 1 too.
    return {"verify_core": _KEY_BYTE * (plan.public_layout_bytes // 4)}
