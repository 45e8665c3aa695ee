"""A key as C source for firmware that uses the SDK."""

from collections.abc import Sequence
from pathlib import Path

from mqavr.build import set_tag
from mqavr.device.flash_map import fingerprint_record
from mqavr.errors import InputError
from mqavr.files import Output, is_stream
from mqavr.keys import Key
from mqavr.layouts import LAYOUT_VERSION
from mqavr.plans import Plan
from mqavr.sdk.c_names import (
    DEFAULT_PREFIX,
    check_function_name,
    check_prefix,
    loader_name,
    with_prefix,
)
from mqavr.sets import find_set

_BYTES_PER_LINE = 16
_LINES_PER_STATEMENT = 32
"""Keeps each string within the 4,095 characters that C promises. avr-gcc 14 stops at 32,767."""
_HEADER_MARK = "/* Written by `mqavr export --c`, which replaces it. */\n"


def source_is_secret(key: Key, plan: Plan) -> bool:
    """A streamed public key's source holds the MAC key of its fingerprint."""
    return key.kind == "secret" or plan.layout.public_streamed or bool(plan.options.check_bits)


def public_layout(key: Key, plan: Plan) -> bytes:
    """The bytes that the library reads from flash, or from a `mqavr_reader`."""
    if key.kind != "public":
        raise InputError("only a public key can be streamed; export a secret key with --c")
    if plan.verify_refusal:
        raise InputError(plan.verify_refusal)
    return plan.layout.device_public(key.data)


def flash_bytes(key: Key, plan: Plan) -> int:
    """What the key's source adds to a program, besides the few instructions that load it."""
    fields, stored = _parts(key, plan)
    return sum(map(len, fields.values())) + len(stored) + len(_appendix(key, plan))


def layout_condition(kind: str, plan: Plan) -> str:
    """True in the preprocessor if a library reads such a key as this plan lays it out."""
    same = {"SET_TAG": set_tag(plan.name) & 0x7FFFFFFF, "LAYOUT_VERSION": LAYOUT_VERSION}
    if kind == "public":
        same["PUBLIC_BYTES"] = plan.layout.public_bytes
        same["CHECK_BITS"] = plan.options.check_bits
        same["KEY_STREAMED"] = int(plan.layout.public_streamed)
        same["STREAM_COLUMNS"] = plan.layout.stream_columns
    terms = [f"MQAVR_{name} == {value}" for name, value in same.items()]
    if kind == "secret":
        terms.append(
            f"(MQAVR_SECRET_FLASH_BYTES == {plan.layout.secret_flash_bytes} || !MQAVR_CAN_SIGN)"
        )
    return " && \\\n    ".join(terms)


def key_source(
    key: Key, plans: Sequence[Plan], function: str | None = None, prefix: str = DEFAULT_PREFIX
) -> str:
    """A C file with a function that fills in a `mqavr_secret_key` or `mqavr_public_key`. It has
    each layout that one of the plans needs, and the preprocessor picks."""
    function = function_name(key, function, prefix)
    if key.kind == "public" and len(key.data) != find_set(key.set_name).scheme.public_bytes:
        raise InputError("the library takes no expanded public key; export the compact one")
    what = f"The {key.kind} key"
    if key.kind == "public" and plans[0].options.check_bits:
        what = "A private check key for the public key"
    secret = any(source_is_secret(key, plan) for plan in plans)
    lines = [
        f"/* {what} {key.key_id.hex()} of {key.set_name}.{' Keep this file secret.' * secret} */",
        '#include "mqavr.h"\n',
        declarations(key, function, plans[0].options.hardened),
    ]
    # Of the plans with one layout the last stays, which has a self-check key if any has.
    ordered = sorted(plans, key=lambda plan: plan.layout.sign_check_bytes)
    layouts = {layout_condition(key.kind, plan): plan for plan in ordered}
    for number, (condition, plan) in enumerate(layouts.items()):
        lines += [f"#{'elif' if number else 'if'} {condition}\n", _definitions(key, plan, function)]
    error = (
        f"this key needs the SDK for {key.set_name} of the same release; give `mqavr export` the "
        "options that `mqavr sdk` had"
    )
    return with_prefix(prefix, "\n".join([*lines, "#else", f'#error "{error}"', "#endif\n"]))[0]


def key_header(
    key: Key,
    hardened: bool,
    source: Path,
    function: str | None = None,
    prefix: str = DEFAULT_PREFIX,
) -> Output | None:
    """The declarations, beside the source file. None if that is a stream or no C file, or if the
    name belongs to another header."""
    if is_stream(source) or source.suffix != ".c":
        return None
    path = source.with_suffix(".h")
    if path.stem == prefix or path.is_symlink() or (path.exists() and not _is_ours(path)):
        return None
    declared = declarations(key, function_name(key, function, prefix), hardened)
    (text,) = with_prefix(prefix, f'{_HEADER_MARK}#include "mqavr.h"\n\n{declared}')
    return Output(path, text.encode())


def _is_ours(header: Path) -> bool:
    try:
        return header.is_file() and header.read_text("utf-8").startswith(_HEADER_MARK)
    except (OSError, UnicodeError):
        return False


def function_name(key: Key, function: str | None, prefix: str) -> str:
    check_prefix(prefix)
    if function is None:
        return loader_name(key.kind, prefix)
    check_function_name(function, prefix)
    return function


def declarations(key: Key, function: str, hardened: bool = False) -> str:
    lines = [f"void {function}(mqavr_{key.kind}_key *key);"]
    if key.kind == "secret" and hardened:
        lines.append(f"mqavr_flash_address {function}_check(void); /* for mqavr_sign_checked */")
    return "\n".join(
        ['#ifdef __cplusplus\nextern "C" {\n#endif', *lines, "#ifdef __cplusplus\n}\n#endif\n"]
    )


def _definitions(key: Key, plan: Plan, function: str) -> str:
    """One array holds the fields that are copied to RAM, and then the data that stays in flash."""
    fields, stored = _parts(key, plan)
    array = f"mqavr_data_of_{function}"
    statements, data = [f"mqavr_flash_address data = MQAVR_FLASH_ADDRESS({array});\n"], b""
    for field, content in fields.items():
        statements.append(
            f"mqavr_read_flash(key->{field}, {_offset(len(data))}, sizeof key->{field});"
        )
        data += content
    if stored or key.kind == "secret":
        statements.append(f"key->flash = {_offset(len(data)) if stored else 0};")
    appendix = _appendix(key, plan)
    text = _flash_array(array, data + stored, appendix)
    text += _body(f"void {function}(mqavr_{key.kind}_key *key)", statements)
    if key.kind == "secret" and plan.options.hardened:
        offset = len(data + stored + appendix) - plan.layout.sign_check_bytes
        address = f"MQAVR_FLASH_ADDRESS({array}) + {offset}" if appendix else "0"
        text += _body(f"\nmqavr_flash_address {function}_check(void)", [f"return {address};"])
    return text


def _appendix(key: Key, plan: Plan) -> bytes:
    return plan.self_check_appendix(key.data) if key.kind == "secret" else b""


def _offset(count: int) -> str:
    return f"data + {count}" if count else "data"


def _body(prototype: str, statements: list[str]) -> str:
    return f"{prototype}\n{{\n" + "".join(f"    {line}\n" for line in statements) + "}\n"


def _parts(key: Key, plan: Plan) -> tuple[dict[str, bytes], bytes]:
    """The fields to copy to SRAM, and the data that stays in flash."""
    if key.kind == "secret":
        secret = plan.device_secret(key.data)
        return {"seed": secret.seed}, secret.flash
    layout = public_layout(key, plan)
    if not plan.layout.public_streamed:
        return {}, layout
    record = fingerprint_record(layout)
    return {"mac_key": record[:16], "fingerprint": record[16:]}, b""


def _flash_array(name: str, data: bytes, appendix: bytes) -> str:
    text = (
        "/* In assembly, because a C object ends at 32 KB. Among the code, because in .progmem it\n"
        " * would push other constants out of the lower 64 KB. */\n"
        f"extern const uint8_t {name}[];\n"
    )
    text += _assembly(name, [f".global {name}", f"{name}:", *_rows(data)])
    if appendix:
        text += "#if MQAVR_SIGN_CHECK_BITS /* the self-check key */\n"
        text += _assembly(name, _rows(appendix)) + "#endif\n"
    return text + _assembly(name, [f".size {name}, . - {name}", ".balign 2"]) + "\n"


def _rows(data: bytes) -> list[str]:
    return [
        ".byte " + ",".join(f"{byte:#04x}" for byte in data[start : start + _BYTES_PER_LINE])
        for start in range(0, len(data), _BYTES_PER_LINE)
    ]


def _assembly(name: str, lines: list[str]) -> str:
    text = ""
    for start in range(0, len(lines), _LINES_PER_STATEMENT):
        part = "".join(f'    "{line}\\n"\n' for line in lines[start : start + _LINES_PER_STATEMENT])
        text += f'__asm__(".pushsection .text.{name}, \\"ax\\", @progbits\\n"\n'
        text += f'{part}    ".popsection");\n'
    return text
