import numpy as np
import pytest

from mqavr.gf import GF256, identity
from support.kernels import assert_equal, bench, both_twins, draw
from tools.benchmark.solvers import solve_both_ways

SIZES = [1, 2, 9, 10, 11, 21, 45]


def systems(dice, size):
    """Random ones, ones that need a pivot at every step, and singular ones."""
    yield from (draw(dice, size, size) for _ in range(6))
    yield identity(size)[::-1] * 7
    yield np.roll(np.triu(dice.integers(1, 256, (size, size), dtype=np.uint8)), 1, axis=0)
    yield from (dice.integers(0, 2, (size, size), dtype=np.uint8) for _ in range(6))
    yield identity(size) * 0
    for position in {0, size // 2, size - 1}:
        system = draw(dice, size, size)
        system[position] = 0
        system[position] = GF256.matmul(draw(dice, size), system)
        yield from (system, system.T)


@both_twins
@pytest.mark.parametrize("size", SIZES)
def test_lu_solves_or_finds_singular_always_in_the_same_time(portable, size, dice):
    outcomes, times = set(), set()
    with bench(["mqavr_gf_lu_factor", "mqavr_gf_lu_solve"], portable) as chip:
        for system in systems(dice, size):
            chip.release()
            right_side = draw(dice, size)
            matrix, pivots, vector = chip.put(system), chip.put([0] * size), chip.put(right_side)
            factoring = chip.call("mqavr_gf_lu_factor", matrix, size, pivots)
            solving = chip.call("mqavr_gf_lu_solve", vector, matrix, size, pivots)
            expected = GF256.solve(system.T, right_side)
            assert factoring.registers[24] == (0 if expected is None else 0xFF)
            if expected is not None:
                assert_equal(chip.get(vector, size), expected)
            outcomes.add(expected is None)
            times.add((factoring.cycles, solving.cycles))
    assert outcomes == {False, True} and len(times) == 1


def test_the_block_method_agrees_with_lu_unless_its_first_block_is_singular(dice):
    system, unknowns = dice.integers(0, 256, (46, 46), dtype=np.uint8), draw(dice, 46)
    by_lu, by_blocks = solve_both_ways(system, GF256.matmul(unknowns, system))
    assert by_lu.unknowns == by_blocks.unknowns == unknowns.tobytes()
    system[0, :23] = 0
    by_lu, by_blocks = solve_both_ways(system, GF256.matmul(unknowns, system))
    assert (by_lu.unknowns, by_blocks.unknowns) == (unknowns.tobytes(), None)
