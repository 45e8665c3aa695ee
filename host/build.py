"""Compiling the firmware of one parameter set with avr-gcc."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from mqavr import field_tables
from mqavr.errors import InputError
from mqavr.schemes.base import Firmware, Scheme
from mqavr.toolchain import cached, run_tool, source_dir, tree_digest

TOOLCHAIN_PACKAGES = "gcc-avr avr-libc"
FIRMWARE = source_dir("firmware")
INCLUDES = [f"-I{FIRMWARE / folder}" for folder in ("include", "c", "asm")]
WARNINGS = ["-Wall", "-Wextra", "-Werror"]
_SECTIONS = ["-ffunction-sections", "-fdata-sections", "-fno-common"]
_COMMON_SOURCES = ("kernels/hooks.c",)
_ENTRY_SOURCES = tuple(
    f"api/{name}.c" for name in ("message", "prepare", "sign", "tables", "verify")
)
_COMMON_KERNELS = ("mqavr_wipe", "mqavr_scrub")
_AES_KERNELS = ("mqavr_aes_cbc_mac", "mqavr_aes_davies_meyer", "mqavr_aes_wipe")
_ASSEMBLY_ONLY = ("mqavr_scrub",)
_SIGNING_FILE = re.compile(r"sign|derive|(\w+_)?system|columns|vinegar")
"""The names of the files that a library which only verifies leaves out."""
_COMPACT_SOURCES = {"core/public_map/linked.c": "core/public_map/compact.c"}
_COMPACT_KERNELS = {"mqavr_gf_madd_flash": "mqavr_gf_madd_flash_compact"}
_MESSAGE_CALLS = ("mqavr_init", "mqavr_update", "mqavr_digest")

Defines = Mapping[str, int | str]


@dataclass(frozen=True)
class BuildOptions:
    portable: bool = False
    """Use the kernels' C twins."""
    hardened: bool = False
    """Compute everything twice, against faults."""
    compact: bool = False
    """Trade speed for code and RAM."""
    verify_only: bool = False
    mcu: str = "atxmega128a1"
    sources: tuple[str, ...] = ()
    """More C files for the library, absolute or relative to firmware/c."""
    flags: tuple[str, ...] = ()


@dataclass(frozen=True)
class CodeSizes:
    """Bytes of flash that the library adds to a program: code and tables, hashing included."""

    sign: int | None
    verify: int
    both: int
    sign_core: int | None
    """Without hashing, as the papers count."""


_DEFAULT = BuildOptions()


def parameters_header(scheme: Scheme, options: BuildOptions = _DEFAULT) -> str:
    """The text of mqavr_params.h."""
    firmware = scheme.firmware()
    can_sign = scheme.sign_refusal is None and not options.verify_only
    defines: Defines = {
        "MQAVR_SET_NAME": f'"{scheme.name}"',
        "MQAVR_SCHEME_HEADER": f'"{firmware.header}"',
        "MQAVR_SIGNATURE_BYTES": scheme.signature_bytes,
        "MQAVR_SALT_BYTES": scheme.salt_bytes,
        "MQAVR_SECRET_FLASH_BYTES": scheme.secret_flash_bytes if can_sign else 0,
        "MQAVR_PUBLIC_BYTES": scheme.public_layout_bytes,
        "MQAVR_CAN_SIGN": int(can_sign),
        "MQAVR_CAN_DERIVE": int(can_sign and scheme.secret_flash_optional),
        "MQAVR_CAN_PREPARE": int(can_sign and scheme.can_prepare and not options.hardened),
        "MQAVR_KEY_STREAMED": int(scheme.public_streamed),
        "MQAVR_SIGNATURE_STREAMED": int(scheme.signature_streamed),
        "MQAVR_HARDENED": int(options.hardened),
        "MQAVR_PORTABLE": int(options.portable),
        "MQAVR_COMPACT": int(options.compact),
        "MQAVR_NIST_NAMES": 0,
        "MQAVR_CHUNK_BYTES": 0,
        **firmware.defines,
    }
    return _header(defines)


def build_library(scheme: Scheme, options: BuildOptions = _DEFAULT) -> Path:
    """A folder with libmqavr.a and mqavr_params.h."""
    if options.hardened and not scheme.can_harden:
        raise InputError(
            f"{scheme.name} has no hardened build, which verifies twice and so needs its public "
            "key in flash; use uov-ip, or a small UOV, Rainbow or enTTS set"
        )
    firmware = _compacted(scheme, options) if options.compact else scheme.firmware()
    header = parameters_header(scheme, options)
    kernels = [*firmware.kernels, *_COMMON_KERNELS]
    sources = [*firmware.sources, *_COMMON_SOURCES, *_ENTRY_SOURCES, *options.sources]
    if options.mcu.startswith("atxmega"):
        kernels += _AES_KERNELS
    else:
        sources.append("kernels/aes_software.c")
    files = [FIRMWARE / "c" / name for name in sources] + _kernel_files(kernels, options.portable)

    if options.verify_only:
        files = [path for path in files if not _SIGNING_FILE.fullmatch(path.stem)]

    def make(folder: Path) -> None:
        tables = _write_generated(folder, header, firmware.tables)
        _gcc(options, folder, "-c", tables, *(_alias(folder, path) for path in files))
        objects = sorted(folder.glob("*.o"))
        run_tool(["avr-ar", "rcsD", "libmqavr.a", *objects], TOOLCHAIN_PACKAGES, folder)
        for path in objects:
            path.unlink()

    foreign = [path.read_bytes() for path in files if FIRMWARE not in path.parents]
    fingerprint = [_recipe(), header, files, foreign, firmware.tables, options]
    return cached(f"lib-{scheme.name}", fingerprint, make)


def build_program(
    scheme: Scheme,
    sources: Iterable[Path],
    options: BuildOptions = _DEFAULT,
    flags: Sequence[str] = (),
) -> Path:
    """Link sources that have a `main` with the library; returns the ELF file."""
    library = build_library(scheme, options)
    files = [path.absolute() for path in sources]

    def make(folder: Path) -> None:
        _link(options, folder, f"-I{library}", *flags, *files, library / "libmqavr.a")

    fingerprint = [library, flags, [(path, path.read_bytes()) for path in files]]
    return cached(scheme.name, fingerprint, make) / "firmware.elf"


def build_image(
    scheme: Scheme, options: BuildOptions = _DEFAULT, app_defines: Defines | None = None
) -> Path:
    """The serial application with this set's library; returns the ELF file."""
    defines = app_defines or {}
    folders = [FIRMWARE / "c" / "app", FIRMWARE / "c" / "hal" / "xmega"]
    sources = sorted(path for folder in folders for path in folder.glob("*.[cS]"))
    flags = [f"-D{name}={value}" for name, value in sorted(defines.items())]
    flags += ["-mcall-prologues", "-fno-tree-switch-conversion"]
    flags += ["-Wl,--section-start=.boot=0x21E00", str(FIRMWARE / "linker" / "key_region.ld")]
    flags.append(f"-Wl,--defsym=key_region_start={defines.get('KEY_REGION_START', 0x20000)}")
    return build_program(scheme, [*sources, FIRMWARE / "c" / "core/fingerprint.c"], options, flags)


def build_kernels(
    kernels: Sequence[str],
    defines: Defines,
    portable: bool = False,
    sources: Sequence[str] = (),
) -> Path:
    """An image of bare kernels, and of C files below firmware/c, to be called one by one."""
    files = [FIRMWARE / "c" / name for name in (*sources, *_COMMON_SOURCES)]
    files += _kernel_files(kernels, portable)

    def make(folder: Path) -> None:
        tables = _write_generated(folder, _header(defines), {})
        (folder / "main.c").write_text("int main(void) { for (;;) {} }\n")
        _gcc(_DEFAULT, folder, "-o", "firmware.elf", tables, "main.c", *files)

    return cached("kernels", [_recipe(), files, dict(defines)], make) / "firmware.elf"


def code_sizes(scheme: Scheme, options: BuildOptions = _DEFAULT) -> CodeSizes:
    """Measure the library alone, by linking an empty program with and without it."""
    library = build_library(scheme, options)
    sign, verify = ("mqavr_sign_digest",), ("mqavr_verify_digest",)
    uses: dict[str, tuple[str, ...]] = {"empty": (), "verify": _MESSAGE_CALLS + verify}
    if scheme.sign_refusal is None:
        uses |= {"sign": _MESSAGE_CALLS + sign, "both": _MESSAGE_CALLS + sign + verify}
        uses["core"] = sign

    def make(folder: Path) -> None:
        (folder / "main.c").write_text("int main(void) { return 0; }\n")
        for use, symbols in uses.items():
            roots = [f"-Wl,--undefined={symbol}" for symbol in symbols]
            _link(options, folder, *roots, "main.c", library / "libmqavr.a")
            report = run_tool(["avr-size", "firmware.elf"], TOOLCHAIN_PACKAGES, folder)
            text, data = report.splitlines()[1].split()[:2]
            (folder / use).write_text(str(int(text) + int(data)))

    folder = cached(f"sizes-{scheme.name}", [library], make)
    sizes = {use: int((folder / use).read_text()) for use in uses}
    added = {use: size - sizes["empty"] for use, size in sizes.items()}
    both = added.get("both", added["verify"])
    return CodeSizes(added.get("sign"), added["verify"], both, added.get("core"))


def _compacted(scheme: Scheme, options: BuildOptions) -> Firmware:
    """The set's firmware with small stand-ins, which read the same keys."""
    firmware = scheme.firmware()
    if _COMPACT_SOURCES.keys().isdisjoint(firmware.sources):
        raise InputError(
            f"{scheme.name} has no compact build; it is for sets whose public key is dense and "
            "lies in flash, such as uov-21-28"
        )
    kernels = {} if options.portable else _COMPACT_KERNELS
    return replace(
        firmware,
        sources=tuple(_COMPACT_SOURCES.get(name, name) for name in firmware.sources),
        kernels=(*(kernels.get(name, name) for name in firmware.kernels), "mqavr_flash_take"),
    )


def _recipe() -> tuple[str, bytes, str]:
    """Everything outside the arguments that decides what a build gives."""
    return tree_digest(FIRMWARE), Path(__file__).read_bytes(), field_tables.assembly()


def _header(defines: Defines) -> str:
    lines = "".join(f"#define {name} {value}\n" for name, value in defines.items())
    return f"#ifndef MQAVR_PARAMS_H\n#define MQAVR_PARAMS_H\n{lines}#endif\n"


def _write_generated(folder: Path, header: str, tables: Mapping[str, bytes]) -> str:
    (folder / "mqavr_params.h").write_text(header)
    own = "".join(field_tables.define(symbol, data) for symbol, data in tables.items())
    # The reference pulls in the start-up code that copies mqavr_gf_exp to SRAM.
    (folder / "tables.S").write_text(f".global __do_copy_data\n{field_tables.assembly()}{own}")
    return "tables.S"


def _alias(folder: Path, path: Path) -> str:
    """A source under a name of its own, since an object is named after its file alone."""
    name = f"{path.parent.name}_{path.name}"
    (folder / name).write_text(f'#include "{path}"\n')
    return name


def _kernel_files(kernels: Iterable[str], portable: bool) -> list[Path]:
    return [
        FIRMWARE / "c" / "kernels" / "portable" / f"{name.removeprefix('mqavr_')}.c"
        if portable and name not in _ASSEMBLY_ONLY
        else next(FIRMWARE.glob(f"asm/*/{name.removeprefix('mqavr_')}.S"))
        for name in dict.fromkeys(kernels)
    ]


def _gcc(options: BuildOptions, folder: Path, *arguments: str | Path) -> None:
    level = "-O2" if options.portable else "-Os"
    common = [f"-mmcu={options.mcu}", "-std=gnu11", level, "-gdwarf-2", "-pipe", "-I."]
    common += [*options.flags, *(["-mcall-prologues", "-mrelax"] if options.compact else [])]
    command = ["avr-gcc", *common, *WARNINGS, *_SECTIONS, *INCLUDES, *arguments]
    run_tool(command, TOOLCHAIN_PACKAGES, folder)


def _link(options: BuildOptions, folder: Path, *arguments: str | Path) -> None:
    # Page-aligned tables go first, where they need no padding.
    layout = "-Wl,--gc-sections,--sort-section=alignment"
    _gcc(options, folder, layout, "-o", "firmware.elf", *arguments)
