"""The ways in which tools and programming languages print bytes."""

import base64
import re
import warnings
from collections.abc import Callable, Iterator
from contextlib import suppress

_ONLY_HEX = re.compile(r"(?:0x)?[0-9a-f-]+", re.IGNORECASE)
_COMMENT = re.compile(r"//.*|/\*(?s:.*?)(?:\*/|\Z)|^[ \t]*#.*", re.MULTILINE)
_LABEL = re.compile(r"[^\n=:\"']{1,120}(?:=|:\s)\s*(?=[^\s=])")
"""As in `sk = `, `Signature: ` and `const char *key = `."""
_BRACKETED = re.compile(r"[\[{(]([^\[\]{}()]*)[\]})]")
_CAST = re.compile(r"\((?:byte|char|uint8_t|unsigned char)\)")
_NUMBER = re.compile(r"(-?(?:0x[0-9a-f]{1,2}|0|[1-9]\d{0,2}))(?:_?u8|u)?", re.ASCII)
_QUOTED = re.compile(r"\"[^\"\n]*\"|'[^'\n]*'")
_WORD = re.compile(r"[^\s,]+")
_PEM_BLOCK = re.compile(r"-----BEGIN [^-]{1,80}-----([^-]*)-----END ")

_NAMED_FORMS = {
    r"(?:^:[0-9a-f]{10,}\s*){2}": "Intel HEX text (convert it with `objcopy -I ihex -O binary`)",
    r"\A(?:0{7,8}:|0{6,8}[ \t]) ?[0-9a-f ]{2}": "a dump with offsets (print it with `xxd -p`)",
    r"\A(?:0x)?(?:[0-9a-f]{2})*[0-9a-f]\s*\Z": "an odd number of hex digits",
    r"-----BEGIN ": "a PEM block that is damaged or holds something else",
    r"^begin \d{3} ": "uuencoded text (decode it with `uudecode`)",
    r"\A<~": "Ascii85 text (print it as hex or base64)",
    r"\A\{\s*\"": "a JSON object (give the one value alone)",
    r"^count = \d+\s": "a NIST response file (give one value, or use `mqavr kat SET --rsp`)",
}


def decode(text: str) -> Iterator[tuple[str, bytes]]:
    """Each spelling that fits the text, by its name, the likeliest first."""
    text = text.rstrip("\0\x1a").strip()  # C ends a string with the one, DOS a file with the other
    for block in _PEM_BLOCK.finditer(text):
        with suppress(ValueError):
            # In a variable or in JSON, a block is often on one line, with \n written out.
            yield "PEM", _base64(block[1].replace("\\n", "").replace("\\r", ""))
    bodies = [text]
    if label := _LABEL.match(text):
        bodies.append(text[label.end() :])
    if quoted := "".join(each[0][1:-1] for each in _QUOTED.finditer(text)):
        bodies.append(quoted)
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


def _unspaced(text: str) -> str:
    return "".join(text.split())


def _hex(text: str) -> bytes:
    digits = _unspaced(text.lower().removeprefix("0x").replace("\\x", ""))
    return bytes.fromhex(digits.replace(":", "").replace("-", ""))


def _unpadded(text: str, group: int) -> str:
    digits = _unspaced(text)
    # Hex of the wrong length must not pass for another spelling of the right one.
    if _ONLY_HEX.fullmatch(digits):
        raise ValueError("hex digits")
    return digits + "=" * (-len(digits) % group)


def _base64(text: str) -> bytes:
    """Either alphabet, with or without padding."""
    return base64.b64decode(_unpadded(text, 4), altchars=b"-_", validate=True)


def _base32(text: str) -> bytes:
    return base64.b32decode(_unpadded(text, 8), casefold=True)


def _numbers(text: str) -> bytes:
    """An array of C, Java, Rust, Go, Python or JSON, or its numbers alone."""
    text = _CAST.sub("", _COMMENT.sub("", text.lower()))
    # A declaration has brackets of its own, as in `key[32] =`, but the values are the longest.
    inside = max((each[1] for each in _BRACKETED.finditer(text)), key=len, default=text)
    if all(len(word[0]) == 2 and word[0][0] != "-" for word in _WORD.finditer(inside)):
        return bytes.fromhex(_unspaced(inside.replace(",", "")))
    values = bytearray()
    for word in _WORD.finditer(inside):
        if not (number := _NUMBER.fullmatch(word[0])):
            raise ValueError("not a byte")
        value = int(number[1], 0)
        values.append(value + 256 if -128 <= value < 0 else value)
    return bytes(values)


def _python_bytes(text: str) -> bytes:
    literal = text.removeprefix("bytearray(").removesuffix(")")
    if not (literal.startswith(("b'", 'b"')) and literal[2:].endswith(literal[1])):
        raise ValueError("no bytes literal")
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # of an unknown escape, which stays as it is
        return literal[2:-1].encode("ascii").decode("unicode_escape").encode("latin-1")


_DECODERS: dict[str, Callable[[str], bytes]] = {
    "hex": _hex,
    "base64": _base64,
    "a list of numbers": _numbers,
    "base32": _base32,
    "Python bytes": _python_bytes,
}
