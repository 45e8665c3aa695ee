"""An image of bare kernels, to be called one by one in the simulator."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from mqavr.build.make import FIRMWARE, TOOLCHAIN_PACKAGES
from mqavr.chips import DEFAULT_CHIP, Chip
from mqavr.toolchain import cached, run_tool, tree_digest

_FLAGS = ("-std=gnu11", "-Os", "-gdwarf-2", "-Wall", "-Wextra", "-Werror", "-fno-common")
_ALWAYS = ("kernels/hooks.c", "kernels/gf_tables.c")


def build_kernels(
    kernels: Sequence[str],
    defines: Mapping[str, int | str],
    portable: bool = False,
    sources: Sequence[str] = (),
    chip: Chip = DEFAULT_CHIP,
) -> Path:
    """`kernels` are named by their symbols, and `sources` by their paths below firmware/c."""
    files = [FIRMWARE / "c" / name for name in (*sources, *_ALWAYS)]
    files += [_kernel_file(name, portable) for name in dict.fromkeys(kernels)]
    includes = [f"-I{FIRMWARE / folder}" for folder in ("", "include", "c", "asm")]

    macros = {"MQAVR_AES_UNIT": int(chip.aes), **defines}

    def build(folder: Path) -> None:
        lines = [f"#define {name} {value}\n" for name, value in macros.items()]
        (folder / "mqavr_params.h").write_text("".join(['#include "kernels/params.h"\n', *lines]))
        (folder / "main.c").write_text("int main(void) { for (;;) {} }\n")
        command = ["avr-gcc", f"-mmcu={chip.name}", *_FLAGS, "-I.", *includes, "-fdata-sections"]
        run_tool([*command, "-o", "firmware.elf", "main.c", *files], TOOLCHAIN_PACKAGES, folder)

    fingerprint = [tree_digest(FIRMWARE), files, dict(defines), chip.name]
    return cached("kernels", fingerprint, build) / "firmware.elf"


def _kernel_file(symbol: str, portable: bool) -> Path:
    name = symbol.removeprefix("mqavr_")
    twin = FIRMWARE / "c" / "kernels" / "portable" / f"{name}.c"
    return twin if portable and twin.exists() else max(FIRMWARE.glob(f"asm/*/{name}.S"))
