"""A key as C source for firmware that uses the SDK."""

import re
import zlib

from mqavr.device.flash_map import LAYOUT_VERSION, fingerprint_record
from mqavr.errors import InputError
from mqavr.keys import Key
from mqavr.plans import Plan
from mqavr.sets import SETS

_BYTES_PER_LINE = 16


def layout_id(plan: Plan) -> int:
    """Ties an exported key to a library that reads the same layout."""
    sizes = plan.secret_flash_bytes, plan.public_layout_bytes
    return zlib.crc32(f"{plan.name} {LAYOUT_VERSION} {sizes}".encode())


def source_is_secret(key: Key, plan: Plan) -> bool:
    """A streamed public key's source holds the MAC key of its fingerprint."""
    return key.kind == "secret" or plan.public_streamed


def public_layout(key: Key, plan: Plan) -> bytes:
    """The bytes that the library reads from flash, or from a `mqavr_reader`."""
    if key.kind != "public":
        raise InputError("only a public key can be streamed; export a secret key with --c")
    if plan.verify_refusal:
        raise InputError(plan.verify_refusal)
    return plan.device_public(key.data)


def key_source(key: Key, plan: Plan, function: str | None = None) -> str:
    """A C file with one function, which fills in a `mqavr_secret_key` or `mqavr_public_key`."""
    if function is None:
        function = f"load_{key.kind}_key"
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_]*", function):
        raise InputError(f"{function!r} is no C name; use letters, digits and _, a letter first")

    if key.kind == "public" and len(key.data) != SETS[key.set_name].scheme.public_bytes:
        raise InputError("the library takes no expanded public key; export the compact one")
    near, far = _parts(key, plan)
    arrays = [_near_array(field, data) for field, data in near.items()]
    statements = [f"memcpy_P(key->{field}, {field}, sizeof key->{field});" for field in near]
    if far:
        arrays.append(_far_array(f"{function}_data", far))
        statements.append(f"key->flash = pgm_get_far_address({function}_data);")
    elif key.kind == "secret":
        statements.append("key->flash = 0;")

    warning = " Keep this file secret." if source_is_secret(key, plan) else ""
    prototype = f"void {function}(mqavr_{key.kind}_key *key)"
    lines = [
        f"/* The {key.kind} key {key.key_id.hex()} of {key.set_name}.{warning} */",
        "#include <avr/pgmspace.h>\n",
        '#include "mqavr.h"\n',
        f"#if MQAVR_LAYOUT_ID != {layout_id(plan):#010x}",
        f'#error "this key needs the SDK for {key.set_name} of the same release and --cache"',
        "#endif\n",
        *arrays,
        f"{prototype};\n",
        f"{prototype}\n{{",
        *(f"    {statement}" for statement in statements),
        "}\n",
    ]
    return "\n".join(lines)


def _parts(key: Key, plan: Plan) -> tuple[dict[str, bytes], bytes]:
    """The fields to copy to SRAM, and the data that stays in flash."""
    if key.kind == "secret":
        secret = plan.device_secret(key.data)
        return {"seed": secret.seed}, secret.flash
    layout = public_layout(key, plan)
    if not plan.public_streamed:
        return {}, layout
    record = fingerprint_record(layout)
    return {"mac_key": record[:16], "fingerprint": record[16:]}, b""


def _rows(data: bytes) -> list[str]:
    starts = range(0, len(data), _BYTES_PER_LINE)
    return [",".join(f"{byte:#04x}" for byte in data[i : i + _BYTES_PER_LINE]) for i in starts]


def _near_array(name: str, data: bytes) -> str:
    rows = "".join(f"    {row},\n" for row in _rows(data))
    return f"static const uint8_t {name}[{len(data)}] PROGMEM = {{\n{rows}}};\n"


def _far_array(name: str, data: bytes) -> str:
    rows = "".join(f'    ".byte {row}\\n"\n' for row in _rows(data))
    return (
        "/* In assembly, because a C object ends at 32 KB. Among the code, because in .progmem it\n"
        " * would push other constants out of the lower 64 KB. */\n"
        f"extern const uint8_t {name}[];\n"
        "__asm__(\n"
        f'    ".pushsection .text.{name}, \\"ax\\", @progbits\\n"\n'
        f'    ".global {name}\\n"\n'
        f'    "{name}:\\n"\n'
        f"{rows}"
        f'    ".size {name}, . - {name}\\n"\n'
        '    ".balign 2\\n"\n'
        '    ".popsection");\n'
    )
