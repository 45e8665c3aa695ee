"""What makes the linker refuse a program that could not run.

Each call refers to a mark of its kind (NEEDS_STACK in c/core/placement.h). The linker drops a mark
with the last call that refers to it, so the marks that are left tell which stack is needed."""

from mqavr.build import Description
from mqavr.chips import KB, Chip
from mqavr.sdk.folder import filled

_KINDS = {
    "shake256": "mqavr_shake256_absorb",
    "sha2": "mqavr_sha2_update",
    "message": "mqavr_update",
    "verify": "mqavr_verify_final",
    "sign": "mqavr_sign_final",
    "keypair": "mqavr_write_public_key",
    "crypto_verify": "crypto_sign_verify",
    "crypto_sign": "crypto_sign",
}
"""With a call that stands for each."""


def linker_script(chip: Chip, library: Description, boot_section: bool) -> str:
    """mqavr.ld"""
    fields = {
        "BOOT_START": f"{chip.application:#x}",
        "BOOT_END": f"{chip.flash:#x}",
        "BOOT_KB": f"{chip.boot // KB}",
        "RAM_END": f"{chip.sram_start + chip.sram - 1:#x}",
    }
    text = filled("boot_section.ld" if boot_section else "application.ld", fields)
    text += filled("stack.ld", fields)
    for kind, needed in _bounds(library).items():
        # The linker evaluates both sides of ||, and only ?: spares it an undefined mark.
        unused = f"(DEFINED(mqavr_{kind}_stack) ? ABSOLUTE(mqavr_{kind}_stack) : 0) == 0"
        if kind.startswith("crypto"):
            unused += f" || !DEFINED(mqavr_calls_{kind})"
        text += (
            f"ASSERT({unused} ||\n       ABSOLUTE(_end) + {needed} <= mqavr_static_limit,\n"
            f'       "{_KINDS[kind]} takes {needed:,} bytes of stack ({_macro(kind)}), and the '
            f"static data leave less of the {chip.sram:,} bytes of RAM; make them smaller, "
            'or the library with mqavr sdk --ram")\n'
        )
    return text


def stack_marks(library: Description, reserved: bool) -> list[str]:
    """Assembly. An Arduino build takes no linker file, so there the stack is `reserved`."""
    if not reserved:
        pieces = ["\n/* mqavr.ld checks the stack for those of these that the linker keeps. */\n"]
        return pieces + [_mark(kind) for kind in _bounds(library)]
    pieces = [
        "\n/* The stack of each kind of call, as steps that add up to it. The linker puts those of"
        "\n * the calls in use behind all static data, and fails if the RAM ends first. They hold"
        "\n * nothing, and do not move the heap. */\n"
    ]
    steps, below = "", 0
    for kind, needed in sorted(_bounds(library).items(), key=lambda bound: bound[1]):
        steps += f"    .reloc ., R_AVR_NONE, .L{kind}_stack\n"
        pieces.append(
            f'    .section .stack_of_mqavr_{kind}, "aw", @nobits\n'
            f".L{kind}_stack:\n    .fill {needed - below}\n{_mark(kind)}{steps}"
        )
        below = needed
    return pieces


def _mark(kind: str) -> str:
    name = f"mqavr_{kind}_stack"
    return f'    .section .text.{name}, "ax", @progbits\n    .global {name}\n{name}:\n'


def _macro(kind: str) -> str:
    return f"MQAVR_{kind.upper()}_STACK_BYTES"


def _bounds(library: Description) -> dict[str, int]:
    return {kind: needed for kind in _KINDS if (needed := library.number(_macro(kind)))}
