"""The SDK for make and CMake: the library's sources, and beside them the header, the archive, the
linker's checks and the build files."""

import re
from collections.abc import Iterable
from pathlib import Path

from mqavr.build import FIRMWARE, Description, build_library, describe_library
from mqavr.errors import InputError
from mqavr.files import Output
from mqavr.plans import Plan
from mqavr.sdk.folder import filled, write_folder
from mqavr.sdk.key_source import released_layout_macro
from mqavr.sdk.linker_checks import linker_checks
from mqavr.sdk.sources import source_tree

SOURCES = "mqavr"
"""The folder of the library's own sources."""
_PATH = re.compile(r"(?<=-[IBLT])[\w./-]+$|^[\w.][\w./-]*$")
"""In an option of the compiler."""


def write_sdk(
    plan: Plan, folder: Path, boot_section: bool = False, cmake: bool = False, force: bool = False
) -> list[Path]:
    """Write the SDK into a folder, and return the paths of the entries that it gains."""
    if boot_section and plan.chip.family != "xmega":
        raise InputError(
            f"--boot-section is for the XMEGAs; leave it out for the {plan.chip.title}"
        )
    library = describe_library(plan, boot_section)
    tree = source_tree(library.library_sources, library.params)
    texts = {f"{SOURCES}/{name}": text for name, text in (tree | _chip_files(library)).items()}
    texts["mqavr.h"] = library.header.replace(
        library.constants, library.constants + released_layout_macro(plan)
    )
    texts["mqavr.ld"] = linker_checks(plan.chip, library, boot_section)
    texts["Makefile"] = filled("Makefile", _fields(plan, library, tree, boot_section, cmake=False))
    if cmake:
        fields = _fields(plan, library, tree, boot_section, cmake=True)
        texts["CMakeLists.txt"] = filled("CMakeLists.txt", fields)

    # The archive comes last, so that make finds it newer than its sources.
    contents = {name: text.encode() for name, text in texts.items()}
    contents["libmqavr.a"] = (build_library(plan, boot_section) / "libmqavr.a").read_bytes()
    outputs = [Output(folder / name, content) for name, content in contents.items()]
    write_folder(outputs, folder / SOURCES, force)
    return [folder / name for name in dict.fromkeys(name.split("/")[0] for name in contents)]


def _chip_files(library: Description) -> dict[str, str]:
    """What stands in for avr-libc, where that does not know the chip."""
    words = (*library.chip_flags, *library.chip_ldflags, *library.chip_startup)
    named = [FIRMWARE / found[0] for word in words if (found := _own_path(word))]
    files = (file for path in named for file in (path, *path.rglob("*")) if file.is_file())
    return {file.relative_to(FIRMWARE).as_posix(): file.read_text("utf-8") for file in files}


def _own_path(word: str) -> re.Match[str] | None:
    found = _PATH.search(word)
    return found if found and (FIRMWARE / found[0]).exists() else None


def _fields(
    plan: Plan, library: Description, tree: Iterable[str], boot_section: bool, cmake: bool
) -> dict[str, str]:
    root, line_break = ("${MQAVR_DIR}", "\n    ") if cmake else ("$(MQAVR_DIR)", " \\\n    ")

    def moved(words: Iterable[str]) -> list[str]:
        return [
            f"{word[: found.start()]}{root}{SOURCES}/{found[0]}"
            if (found := _own_path(word))
            else word
            for word in words
        ]

    # Page-aligned tables go first, where they need no padding.
    placement = f",--section-start=.text={plan.chip.application:#x}" if boot_section else ""
    ldflags = [f"-Wl,--gc-sections,--sort-section=alignment{placement}", *library.chip_ldflags]
    return {
        "SET": plan.name,
        "CHIP": plan.chip.title,
        "CHIP_FLAGS": " ".join(moved(library.chip_flags)),
        "CODE_FLAGS": " ".join(library.code_flags),
        "LDFLAGS": " ".join(moved(ldflags)),
        "STARTUP": "".join(f"{path} " for path in moved(library.chip_startup)),
        "SOURCES": line_break.join(library.library_sources),
        "HEADERS": line_break.join(name for name in tree if name not in library.library_sources),
    }
