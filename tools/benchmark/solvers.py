"""LU against MQ-Sign's block matrix inversion, on one random system of each size."""

import functools
from typing import NamedTuple

import numpy as np

from mqavr.build.kernels import build_kernels
from mqavr.gf import GF256, Elements
from mqavr.simulator import Simulator
from mqavr.simulator.calls import Caller

SIZES = (46, 72)
_KERNELS = [
    f"mqavr_gf_{name}"
    for name in ("lu_factor", "lu_solve", "to_codes", "add_scaled", "madd_sram", "make_zero_free")
]


class Solution(NamedTuple):
    unknowns: bytes | None
    """None if the solver has failed."""
    cycles: int


def solve_both_ways(system: Elements, image: Elements) -> tuple[Solution, Solution]:
    """Solve x · system = image on the simulated chip: by LU, and by blocks."""
    size, half = len(system), len(system) // 2
    defines = {"GF_MADD_SRAM_WIDTH": str(half), "GF_MADD_SRAM_STRIPS": f"STRIPS_OF({half})"}
    elf = build_kernels(_KERNELS, defines, sources=["schemes/mqsign/block_solve.c"])
    with Simulator(elf) as simulator:
        chip = Caller(simulator)
        vector, matrix = chip.place(image.tobytes()), chip.place(system.tobytes())
        pivots = chip.place(bytes(size))
        factoring = chip.call("mqavr_gf_lu_factor", matrix, size, pivots)
        cycles = (
            factoring.cycles + chip.call("mqavr_gf_lu_solve", vector, matrix, size, pivots).cycles
        )
        by_lu = simulator.read_sram(vector, size) if factoring.registers[24] else None

        chip.release()
        (a, b), (c, d) = (np.hsplit(rows, 2) for rows in np.vsplit(system, 2))
        blocks = b"".join([a.tobytes(), b.tobytes(), bytes(half), c.tobytes(), d.tobytes()])
        vector = chip.place(image.tobytes())
        solving = chip.call("block_solve", vector, chip.place(blocks))
        by_blocks = simulator.read_sram(vector, size) if solving.registers[24] else None
    return Solution(by_lu, cycles), Solution(by_blocks, solving.cycles)


@functools.cache
def cycles_of(size: int) -> tuple[int, int]:
    """Both take the same time on every system."""
    generator = np.random.default_rng(size)
    system = generator.integers(0, 256, (size, size), dtype=np.uint8)
    unknowns = generator.integers(0, 256, size, dtype=np.uint8)
    by_lu, by_blocks = solve_both_ways(system, GF256.matmul(unknowns, system))
    if not by_lu.unknowns == by_blocks.unknowns == unknowns.tobytes():
        raise SystemExit(f"a solver is wrong on {size} unknowns")
    return by_lu.cycles, by_blocks.cycles
