"""Building and writing the four files of an SDK."""

import re
from dataclasses import dataclass
from pathlib import Path

from mqavr.build import FIRMWARE, TOOLCHAIN_PACKAGES, BuildOptions, build_library
from mqavr.errors import InputError
from mqavr.files import Output, explained, write_files
from mqavr.schemes.base import Scheme
from mqavr.sdk.header import single_header
from mqavr.toolchain import cached, run_tool

MCUS = ("atxmega128a1", "atxmega128a1u", "atmega1284p", "atmega2560")

_TEMPLATES = FIRMWARE / "sdk"
_ARCHIVE = "libmqavr.a"
_API_SOURCES = tuple(
    f"api/{name}.c"
    for name in ("nist_open", "nist_sign", "sign_final", "streamed_key", "verify_final")
)
_PUBLIC_PREFIXES = ("mqavr_", "crypto_sign")
_BOOT_PLACEMENT = ",--section-start=.text=0x20000"


@dataclass(frozen=True)
class SdkOptions:
    mcu: str = MCUS[0]
    verify_only: bool = False
    boot_section: bool = False
    """Link at the XMEGA's boot section, and keep the constant tables in SRAM."""
    portable: bool = False
    hardened: bool = False
    compact: bool = False


def write_sdk(scheme: Scheme, folder: Path, options: SdkOptions, force: bool = False) -> list[Path]:
    """Write libmqavr.a, mqavr.h, mqavr.ld and a Makefile into a folder, and return their paths."""
    _refuse_impossible(scheme, options)
    library = build_library(scheme, _build_options(options))
    names = _private_names(library / _ARCHIVE)
    header = re.sub(
        r"\w+(?=[(\[])", lambda word: names.get(word[0], word[0]), single_header(scheme, library)
    )
    script = "boot_section.ld" if options.boot_section else "application.ld"
    contents = {
        _ARCHIVE: _repack(library, names, options.boot_section),
        "mqavr.h": header.encode(),
        "mqavr.ld": (_TEMPLATES / script).read_bytes(),
        "Makefile": _makefile(scheme, options).encode(),
    }
    with explained("make the folder", folder):
        folder.mkdir(parents=True, exist_ok=True)
    write_files(*(Output(folder / name, data) for name, data in contents.items()), force=force)
    return [folder / name for name in contents]


def _refuse_impossible(scheme: Scheme, options: SdkOptions) -> None:
    if options.mcu not in MCUS:
        raise InputError(f"unknown chip {options.mcu!r}; choose one of: {', '.join(MCUS)}")
    if scheme.verify_refusal:
        raise InputError(scheme.verify_refusal)
    if options.mcu.startswith("atxmega"):
        return
    if options.boot_section:
        raise InputError(f"--boot-section is for the XMEGA; leave it out for the {options.mcu}")
    if any(kernel.startswith("mqavr_aes_") for kernel in scheme.firmware().kernels):
        raise InputError(
            f"{scheme.name} draws its key from the AES unit, which the {options.mcu} lacks; "
            "choose a set with a stored key, such as uov-21-28"
        )


def _build_options(options: SdkOptions) -> BuildOptions:
    return BuildOptions(
        portable=options.portable,
        hardened=options.hardened,
        compact=options.compact,
        mcu=options.mcu,
        verify_only=options.verify_only,
        sources=(*_API_SOURCES, "core/fingerprint.c"),
        flags=("-include", str(_TEMPLATES / "tables_in_sram.h")) if options.boot_section else (),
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


def _makefile(scheme: Scheme, options: SdkOptions) -> str:
    fields = {
        "SET": scheme.name,
        "MCU": options.mcu,
        "PLACEMENT": _BOOT_PLACEMENT if options.boot_section else "",
    }
    return re.sub(r"@(\w+)@", lambda field: fields[field[1]], (_TEMPLATES / "Makefile").read_text())
