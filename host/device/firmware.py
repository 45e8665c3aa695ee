"""The image with the serial application, for one plan and one board."""

import shlex
from pathlib import Path

from mqavr.boards import Board, board_for
from mqavr.build import build_image, build_library
from mqavr.errors import InputError
from mqavr.plans import Plan
from mqavr.plans.room import runs_application
from mqavr.toolchain import cached

_SQUEEZED = ("-mrelax", "-flto")
_LEAN = (*_SQUEEZED, "-DAPP_EXTRAS=0")
_SHORTENED = ("-mcall-prologues", "-mrelax", "-DGF_FILLS_TABLE=1")
_FITTINGS = (
    ((), ()),
    (_SQUEEZED, ()),
    (_LEAN, ()),
    (_LEAN, _SHORTENED),
    (_LEAN, (*_SHORTENED, "-DMQAVR_SMALL_CODE=1")),
    (_LEAN, (*_SHORTENED, "-DMQAVR_SMALL_CODE=2")),
)
"""Ways to fit the code below the keys, the best first: options for the application, and for the
library too. `_LEAN` leaves out the self-test and the making of keys; small code is slower."""


def build_firmware(plan: Plan, board: Board | None = None, baud: int | None = None) -> Path:
    """The ELF file. The same one runs on the board and in the simulator."""
    if not runs_application(plan.chip):
        raise InputError(
            f"the {plan.chip.title} has too little RAM for the serial application; build the "
            f"library into your own program with: mqavr sdk {plan.name} --chip {plan.chip.name}"
        )
    if plan.options.cache:
        plan = plan.but(flags=(*plan.options.flags, "-DMQAVR_NO_SEED_KEYS=1"))
    defines = {
        **(board or board_for(plan.chip)).defines(baud),
        "APP_CACHE": f"{min(plan.options.cache, plan.chip.application)}UL",
        "APP_CHIP_SIGNATURE": f"{plan.chip.signature:#x}UL",
    }
    flags = [f"-D{name}={value}" for name, value in defines.items()]

    def build(fitting: int) -> Path:
        own, shared = _FITTINGS[fitting]
        fitted = plan.but(flags=(*plan.options.flags, *shared))
        return build_image(fitted, {"APP_FLAGS": shlex.join([*flags, *own])})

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
