"""The image with the serial application, for one plan and one board."""

import shlex
from pathlib import Path

from mqavr.boards import DEFAULT_BOARD, Board
from mqavr.build import build_image, build_library
from mqavr.errors import InputError
from mqavr.plans import Plan
from mqavr.toolchain import cached

_SQUEEZED = ("-mrelax", "-flto")
_FITTINGS = ((), _SQUEEZED, (*_SQUEEZED, "-DAPP_EXTRAS=0"))
"""Ways to fit the code below the keys, the best first. The last leaves out the self-test and the
making of keys."""


def build_firmware(plan: Plan, board: Board = DEFAULT_BOARD, baud: int | None = None) -> Path:
    """The ELF file. The same one runs on the board and in the simulator."""
    defines = {
        **board.defines(baud),
        "APP_CACHE": f"{min(plan.options.cache, plan.chip.application)}UL",
        "APP_CHIP_SIGNATURE": f"{plan.chip.signature:#x}UL",
    }
    flags = [f"-D{name}={value}" for name, value in defines.items()]

    def build(fitting: int) -> Path:
        return build_image(plan, {"APP_FLAGS": shlex.join([*flags, *_FITTINGS[fitting]])})

    def choose(folder: Path) -> None:
        for fitting in range(len(_FITTINGS)):
            try:
                build(fitting)
            except InputError:
                if fitting == len(_FITTINGS) - 1:
                    raise
            else:
                (folder / "fitting").write_text(str(fitting))
                return

    choice = cached(f"fitting-{plan.name}", [build_library(plan), flags, _FITTINGS], choose)
    return build(int((choice / "fitting").read_text()))
