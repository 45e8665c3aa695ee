"""Kernels, in assembly or as their C twins, called one at a time."""

from contextlib import contextmanager

import numpy as np
import pytest

from mqavr.build.kernels import build_kernels
from mqavr.field_tables import CODE_OF_VALUE
from mqavr.gf import elements
from mqavr.simulator import Simulator
from mqavr.simulator.calls import Caller

both_twins = pytest.mark.parametrize("portable", [False, True], ids=["assembly", "portable"])

ACROSS_64K = 0x10000 - 37
"""A flash address from which all but the shortest data crosses the 64 KB boundary."""


class Bench(Caller):
    """Arrays go in and out as numpy arrays."""

    def put(self, values, alignment=1):
        return self.place(np.asarray(values, dtype=np.uint8).tobytes(), alignment)

    def put_codes(self, values, with_sum=False):
        if with_sum:
            values = np.append(values, np.bitwise_xor.reduce(values))
        return self.put(CODE_OF_VALUE[values])

    def put_cursor(self, data, address=ACROSS_64K):
        """Writes flash; returns a cursor at it."""
        self.simulator.write_flash(address, data)
        return self.place(address.to_bytes(4, "little"))

    def get(self, address, count):
        return elements(self.simulator.read_sram(address, count))

    def cursor(self, address):
        return int.from_bytes(self.simulator.read_sram(address, 4), "little")

    @property
    def spare(self):
        return self.simulator.symbol("mqavr_gf_exp") + 512


@contextmanager
def bench(kernels, portable, defines=None, sources=()):
    defines = {"MQAVR_SCHEME_HEADER": '"kernels/gf.h"', "MQAVR_HARDENED": 0, **(defines or {})}
    defines |= {"mq_message": "char", "mqavr_verify_workspace": "char"}
    with Simulator(build_kernels(kernels, defines, portable, sources)) as simulator:
        yield Bench(simulator)


def draw(dice, *shape):
    """Random elements, a fifth of them zero."""
    values = dice.integers(0, 256, shape, dtype=np.uint8)
    values[dice.random(shape) < 0.2] = 0
    return values


def assert_equal(actual, expected):
    assert bytes(actual).hex() == np.asarray(expected, dtype=np.uint8).tobytes().hex()
