"""The image with the serial application, for one plan and one board."""

import shlex
from pathlib import Path

from mqavr.boards import DEFAULT_BOARD, Board
from mqavr.build import build_image
from mqavr.plans import Plan


def build_firmware(plan: Plan, board: Board = DEFAULT_BOARD, baud: int | None = None) -> Path:
    """The ELF file. The same one runs on the board and in the simulator."""
    flags = (f"-D{name}={value}" for name, value in board.defines(baud).items())
    return build_image(plan, {"APP_FLAGS": shlex.join(flags)})
