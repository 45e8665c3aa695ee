"""The ways in which tools and programming languages print bytes."""

import ast
import base64
import re
import warnings
from collections.abc import Callable, Iterator
from contextlib import suppress

from asn1crypto import pem

_NOT_TEXT = re.compile("[\0-\x08\x0e-\x19\N{REPLACEMENT CHARACTER}]")
_ONLY_HEX = re.compile(r"(?:0x)?[0-9a-f-]+", re.IGNORECASE)
_COMMENT = re.compile(r"//.*|/\*[^*]*(?:\*(?!/)[^*]*)*(?:\*/|\Z)|^[ \t]*#.*", re.MULTILINE)
_LABEL = re.compile(r"[^\n=:\"']{1,120}(?:=|:\s)\s*(?=[^\s=])")
"""As in `sk = `, `Signature: ` and `const char *key = `."""
_BRACKETED = re.compile(r"[\[{(]([^\[\]{}()]*)[\]})]")
_CAST = re.compile(r"\((?:byte|char|uint8_t|unsigned char)\)")
_NUMBER = re.compile(r"(-?(?:0x[0-9a-f]{1,2}|0|[1-9]\d{0,2}))(?:_?u8|u)?", re.ASCII)
_QUOTED = re.compile(r"\"([^\"\n]*)\"|'([^'\n]*)'")
_LONGEST_LITERAL = 1 << 24

_NAMED_FORMS = {
    r"(?:^:[0-9a-f]{10,}\s*){2}": "Intel HEX text (convert it with `objcopy -I ihex -O binary`)",
    r"\A(?:0{7,8}:|0{6,8}[ \t]) ?[0-9a-f ]{2}": "a dump with offsets (print it with `xxd -p`)",
    r"\A(?:0x)?(?:[0-9a-f]{2})*[0-9a-f]\s*\Z": "an odd number of hex digits",
    r"^-----BEGIN ": "a PEM block",
    r"^begin \d{3} ": "uuencoded text (decode it with `uudecode`)",
    r"\A<~": "Ascii85 text (print it as hex or base64)",
    r"\A\{\s*\"": "a JSON object (give the one value alone)",
    r"^count = \d+\s": "a NIST response file (give one value, or use `mqavr kat SET --rsp`)",
}


def decode(text: str) -> Iterator[tuple[str, bytes]]:
    """Each spelling that fits the text, by its name, the likeliest first."""
    text = text.removeprefix("\N{BYTE ORDER MARK}").rstrip("\0\x1a").strip()
    if _NOT_TEXT.search(text):
        return
    bodies = [text]
    if label := _LABEL.match(text):
        bodies.append(text[label.end() :])
    if strings := _QUOTED.findall(text):
        bodies.append("".join(double + single for double, single in strings))
    for body in bodies:
        for form, decoder in _DECODERS.items():
            with suppress(ValueError):
                yield form, decoder(body)


def name_form(text: str) -> str | None:
    """What a text is, if it is in a known form that is not read."""
    for pattern, name in _NAMED_FORMS.items():
        if re.search(pattern, text.lstrip()[:4096], re.IGNORECASE | re.MULTILINE):
            return name
    return None


def _hex(text: str) -> bytes:
    return bytes.fromhex(re.sub(r"[\s:-]|\\x", "", text.lower().removeprefix("0x")))


def _unpadded(text: str, group: int) -> str:
    digits = "".join(text.split())
    # Hex of the wrong length must not pass for another spelling of the right one.
    if _ONLY_HEX.fullmatch(digits):
        raise ValueError("hex digits")
    return digits + "=" * (-len(digits) % group)


def _base64(text: str) -> bytes:
    """Either alphabet, with or without padding."""
    return base64.b64decode(_unpadded(text, 4), altchars=b"-_", validate=True)


def _base32(text: str) -> bytes:
    return base64.b32decode(_unpadded(text, 8), casefold=True)


def _pem(text: str) -> bytes:
    if text.count("-----BEGIN ") != 1:
        raise ValueError("not one PEM block")
    lines = "\n".join(line.strip() for line in text.splitlines())
    content: bytes = pem.unarmor(lines.encode())[2]
    return content


def _numbers(text: str) -> bytes:
    """An array of C, Java, Rust, Go, Python or JSON, or its numbers alone."""
    text = _CAST.sub("", _COMMENT.sub("", text.lower()))
    # A declaration has brackets of its own, as in `key[32] =`, but the values are the longest.
    words = max(_BRACKETED.findall(text), key=len, default=text).replace(",", " ").split()
    if all(len(word) == 2 and word[0] != "-" for word in words):
        return bytes.fromhex("".join(words))
    values = []
    for word in words:
        if not (number := _NUMBER.fullmatch(word)):
            raise ValueError("not a byte")
        value = int(number[1], 0)
        values.append(value + 256 if -128 <= value < 0 else value)
    return bytes(values)


def _python_bytes(text: str) -> bytes:
    literal = text.removeprefix("bytearray(").removesuffix(")")
    if not literal.startswith(("b'", 'b"')) or len(literal) > _LONGEST_LITERAL:
        raise ValueError("no bytes literal")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("error")
            value = ast.literal_eval(literal)
    except (SyntaxError, TypeError, RecursionError, MemoryError) as error:
        raise ValueError("no bytes literal") from error
    if not isinstance(value, bytes):
        raise ValueError("no bytes literal")
    return value


_DECODERS: dict[str, Callable[[str], bytes]] = {
    "hex": _hex,
    "base64": _base64,
    "a list of numbers": _numbers,
    "base32": _base32,
    "PEM": _pem,
    "Python bytes": _python_bytes,
}
