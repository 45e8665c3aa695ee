"""Building and writing the four files of an SDK."""

import re
from pathlib import Path

from mqavr.build import FIRMWARE, TOOLCHAIN_PACKAGES, build_library, library_sources
from mqavr.errors import InputError
from mqavr.files import Output, explained, write_files
from mqavr.plans import Plan
from mqavr.sdk.header import single_header
from mqavr.toolchain import cached, run_tool

MCUS = ("atxmega128a1", "atxmega128a1u", "atmega1284p", "atmega2560")

_TEMPLATES = FIRMWARE / "sdk"
_ARCHIVE = "libmqavr.a"
_TABLES_IN_SRAM = ("-include", "sdk/tables_in_sram.h")
_PUBLIC_PREFIXES = ("mqavr_", "crypto_sign")
_BOOT_PLACEMENT = ",--section-start=.text=0x20000"


def write_sdk(plan: Plan, folder: Path, boot_section: bool, force: bool = False) -> list[Path]:
    """Write libmqavr.a, mqavr.h, mqavr.ld and a Makefile into a folder, and return their paths."""
    _refuse_impossible(plan, boot_section)
    library = build_library(plan.but(flags=_TABLES_IN_SRAM) if boot_section else plan)
    names = _private_names(library / _ARCHIVE)
    header = re.sub(
        r"\w+(?=[(\[])", lambda word: names.get(word[0], word[0]), single_header(plan, library)
    )
    script = "boot_section.ld" if boot_section else "application.ld"
    contents = {
        _ARCHIVE: _repack(library, names, boot_section),
        "mqavr.h": header.encode(),
        "mqavr.ld": (_TEMPLATES / script).read_bytes(),
        "Makefile": _makefile(plan, boot_section).encode(),
    }
    with explained("make the folder", folder):
        folder.mkdir(parents=True, exist_ok=True)
    write_files(*(Output(folder / name, data) for name, data in contents.items()), force=force)
    return [folder / name for name in contents]


def _refuse_impossible(plan: Plan, boot_section: bool) -> None:
    if plan.chip.name not in MCUS:
        raise InputError(f"unknown chip {plan.chip.name!r}; choose one of: {', '.join(MCUS)}")
    if plan.verify_refusal:
        raise InputError(plan.verify_refusal)
    if plan.chip.name.startswith("atxmega"):
        return
    if boot_section:
        raise InputError(f"--boot-section is for the XMEGA; leave it out for the {plan.chip.name}")
    if any(path.name == "aes_stream.c" for path in library_sources(plan)):
        raise InputError(
            f"{plan.name} draws its key from the AES unit, which the {plan.chip.name} lacks; "
            "choose a set with a stored key, such as uov-21-28"
        )


def _private_names(archive: Path) -> dict[str, str]:
    """New names for the internal symbols. The linker would take a user's `sha2_init` for ours."""
    listing = run_tool(["avr-nm", "--extern-only", "--defined-only", archive], TOOLCHAIN_PACKAGES)
    symbols = re.findall(r"^[0-9a-f]+ \w (\w+)$", listing, re.MULTILINE)
    return {name: f"mqavr_{name}" for name in symbols if not name.startswith(_PUBLIC_PREFIXES)}


def _repack(library: Path, names: dict[str, str], tables_in_sram: bool) -> bytes:
    edits = [f"--redefine-sym={old}={new}" for old, new in names.items()]
    if tables_in_sram:
        listing = run_tool(["avr-objdump", "-h", library / _ARCHIVE], TOOLCHAIN_PACKAGES)
        tables = sorted(set(re.findall(r"\.progmem\S*", listing)))
        edits += [f"--rename-section={name}=.rodata{name}" for name in tables]
        edits.append("--redefine-sym=memcpy_P=memcpy")

    def make(folder: Path) -> None:
        command = ["avr-objcopy", "--enable-deterministic-archives", *edits]
        run_tool([*command, library / _ARCHIVE, folder / _ARCHIVE], TOOLCHAIN_PACKAGES)

    return (cached("sdk", [library, edits], make) / _ARCHIVE).read_bytes()


def _makefile(plan: Plan, boot_section: bool) -> str:
    fields = {
        "SET": plan.name,
        "MCU": plan.chip.name,
        "PLACEMENT": _BOOT_PLACEMENT if boot_section else "",
    }
    return re.sub(r"@(\w+)@", lambda field: fields[field[1]], (_TEMPLATES / "Makefile").read_text())
