"""Filling in the templates of firmware/sdk, and writing a folder of files."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from mqavr.build import FIRMWARE
from mqavr.files import Output, check_writable, explained, write_files
from mqavr.outputs import check_output


def filled(template: str, fields: Mapping[str, str]) -> str:
    text = (FIRMWARE / "sdk" / template).read_text(encoding="utf-8")
    return re.sub(r"@([A-Z_]+)@", lambda field: fields[field[1]], text)


def write_folder(outputs: Sequence[Output], sources: Path, force: bool) -> None:
    """Write files and make their folders. `sources` is the folder of the library's own sources,
    from which those of an earlier set go, since some build systems compile all that they find."""
    for output in outputs:
        if output.path.exists():
            check_output(output.path)
            check_writable(output.path, force)
    for folder in sorted({output.path.parent for output in outputs}):
        with explained("make the folder", folder):
            folder.mkdir(parents=True, exist_ok=True)
    write_files(*outputs, force=force)
    for stale in set(sources.rglob("*.*")) - {output.path for output in outputs}:
        if force and (FIRMWARE / stale.relative_to(sources)).is_file():
            with explained("remove", stale):
                stale.unlink()
