"""The kernels that evaluate public keys."""

import numpy as np
import pytest

from mqavr.field_tables import CODE_OF_VALUE
from mqavr.gf import GF256
from mqavr.schemes import quadratic
from mqavr.schemes.bit_planes import slice_strip
from mqavr.simulator.calls import Far
from support.kernels import ACROSS_64K, assert_equal, bench, both_twins, draw

WIDTHS = (1, 7, 8, 13, 16, 21, 22)
LINKED = ["mqavr_gf_link_row_publicinputs", "mqavr_gf_sum_linked_publicinputs"]


def linked(portable):
    return bench(LINKED, portable, {"GF_SUM_WIDTHS": sum(1 << width for width in WIDTHS)})


def evaluate_linked(chip, entries, point, address, rows=None):
    """`rows` are the scalars and first columns; by default those of a quadratic form."""
    chip.release()
    chip.simulator.write_sram(chip.spare, bytes(512))
    chip.simulator.write_flash(address, slice_strip(entries))
    width, codes = entries.shape[1], chip.put_codes([*point, 0])
    total, nodes = chip.put([0x55] * width), chip.put([0xAA] * 2 * len(entries))
    node = nodes
    for first, scalar in rows or enumerate(point):
        code = int(CODE_OF_VALUE[scalar])
        linking = chip.call(LINKED[0], node, code, codes + first, codes + len(point))
        node = int.from_bytes(linking.registers[24:26], "little")
    assert node == nodes + 2 * len(entries)
    chip.call(LINKED[1], total, width, nodes, len(entries), Far(address))
    return chip.get(total, width) ^ 0x55


@both_twins
@pytest.mark.parametrize("width", WIDTHS)
def test_a_quadratic_map_in_flash(portable, width, dice):
    entries = draw(dice, quadratic.monomial_count(30), width)
    points = [draw(dice, 30), np.zeros(30, np.uint8), np.ones(30, np.uint8)]
    with linked(portable) as chip:
        for address in (0x9000, ACROSS_64K, 0x10000 - entries.size, 0x10000):
            for point in points:
                image = evaluate_linked(chip, entries, point, address)
                assert_equal(image, quadratic.evaluate(entries, point))


@both_twins
def test_every_monomial_value_has_its_list(portable, dice):
    entries, point = draw(dice, 256, 21), np.arange(256, dtype=np.uint8)
    with linked(portable) as chip:
        for scalar in (1, 2, 3, 0xF6):
            image = evaluate_linked(chip, entries, point, 0x9000, [(0, scalar)])
            assert_equal(image, GF256.matmul(GF256.products[scalar], entries))


@both_twins
@pytest.mark.parametrize("columns", [1, 2, 17])
def test_a_streamed_chunk(portable, columns, dice):
    defines = {"GF_TABLE_STRIPS": 2, "GF_TABLE_WIDTH": 23}
    chunk, point, start = draw(dice, columns, 46), draw(dice, columns), draw(dice, 46)
    with bench(["mqavr_gf_madd_tables_publicinputs"], portable, defines) as chip:
        tables, total = chip.put(GF256.products[point], 256), chip.put(start)
        strips = chip.put(chunk.reshape(columns, 2, 23).transpose(1, 0, 2))
        chip.call("mqavr_gf_madd_tables_publicinputs", total, strips, tables, columns, 200)
        scalar = np.flatnonzero(CODE_OF_VALUE == 200)[0]
        assert_equal(
            chip.get(total, 46), start ^ GF256.products[scalar, GF256.matmul(point, chunk)]
        )


@both_twins
def test_vectors_of_bits(portable, dice):
    point = np.concatenate([dice.permutation(256).astype(np.uint8), draw(dice, 20)])
    bits = dice.integers(0, 2, (len(point), 24), dtype=np.uint8)
    kernels = ["mqavr_gf_bucket_bits_publicinputs", "mqavr_gf_fold_buckets"]
    with bench(kernels, portable, {"GF_BUCKET_LANES": 3}) as chip:
        buckets, codes = chip.put([0] * 768, 256), chip.put_codes([*point, 0])
        cursor = chip.put_cursor(np.packbits(bits, axis=1, bitorder="little").tobytes())
        chip.call(kernels[0], buckets, codes, 1, cursor, codes + len(point))
        assert chip.cursor(cursor) == ACROSS_64K + 3 * len(point)
        total = chip.put([9] * 24)
        for lane in range(3):
            chip.call(kernels[1], total + 8 * lane, buckets + 256 * lane)
        assert_equal(chip.get(total, 24), 9 ^ GF256.matmul(GF256.products[3, point], bits))


@both_twins
def test_a_row_is_sorted_by_the_digits_of_its_monomials(portable, dice):
    kernel = "mqavr_gf_sort_row_publicinputs"
    defines = {"GF_SUM_WIDTHS": sum(1 << width for width in WIDTHS)}
    with bench([kernel, "mqavr_flash_take"], portable, defines) as chip:
        for width, count in zip(WIDTHS, (255, 1, 2, 40, 40, 255, 40), strict=True):
            chip.release()
            values, entries = draw(dice, count), draw(dice, count, width)
            values[0] = dice.integers(1, 256) * (width != 13)
            expected = draw(dice, 4, 3, width)
            buckets, cursor = chip.put(expected), chip.put_cursor(entries.tobytes())
            chip.call(kernel, buckets, width, chip.put(values), count, cursor)
            for monomial, entry in zip(GF256.products[values[0], values], entries, strict=True):
                for place in range(4):
                    if digit := monomial >> 2 * place & 3:
                        expected[place, digit - 1] ^= entry
            assert_equal(chip.get(buckets, 12 * width), expected)
            assert chip.cursor(cursor) == ACROSS_64K + entries.size
