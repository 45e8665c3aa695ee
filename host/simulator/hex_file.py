"""Reading a firmware from Intel HEX."""

import io
from pathlib import Path

from intelhex import IntelHex, IntelHexError

from mqavr.errors import InputError


def read_hex(path: Path | str) -> dict[int, bytes]:
    """The file's pieces by their addresses, which are avr-gcc's: EEPROM is at 0x810000."""
    try:
        text = Path(path).read_text(encoding="utf-8-sig")
        image = IntelHex(io.StringIO(text))
    except OSError as error:
        raise InputError(f"cannot load {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise InputError(f"cannot load {path}: it is not Intel HEX, which is text") from None
    except IntelHexError as error:
        raise InputError(f"cannot load {path}: it is not sound Intel HEX ({error})") from None
    if not len(image):
        raise InputError(f"cannot load {path}: it holds no code")
    if ":00000001FF" not in text.upper():
        raise InputError(f"cannot load {path}: it is truncated, since its end record is missing")
    return {start: image.gets(start, end - start) for start, end in image.segments()}
