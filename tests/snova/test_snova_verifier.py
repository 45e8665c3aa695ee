"""SNOVA's verifiers on simulated chips, in assembly and as C twins, against the reference."""

from contextlib import closing

import numpy as np
import pytest

from mqavr import kat
from mqavr.bench.meter import read_meter
from mqavr.chips import find_chip
from mqavr.device.library import LibraryChip
from mqavr.gf import GF16, zeros
from mqavr.plans import BuildOptions, plan_for
from mqavr.plans.configuration import FIRMWARE, run_make
from mqavr.plans.facts import findings
from mqavr.schemes.snova import points, reference
from mqavr.schemes.snova.algebra import powers_of_s, product, products
from tools import snova_terms

A1, MEGA, UNO = "atxmega128a1", "atmega2560", "atmega328p"
SMALL_XMEGA, LARGE_XMEGA = "atxmega32a4u", "atxmega384c3"
LONGEST_GAP = 32_000


def build(name, chip, *marks, **options):
    plan = plan_for(f"snova-{name}", find_chip(chip), BuildOptions(verify_only=True, **options))
    label = "-".join([name, chip, *(f"{key}={value}" for key, value in options.items())])
    return pytest.param(plan, id=label, marks=marks)


slow = pytest.mark.slow
ASSEMBLY = [
    build("i-s", A1),
    build("i-b", MEGA, slow),
    build("i-k-aes", A1, slow, ram=4096),
    build("i-s-aes", UNO),
    build("i-s-aes", UNO, slow, ram=1700),
    build("i-s-aes", A1, compact=True),
    build("i-s-aes", A1, slow, compact=True, ram=7500),
    build("i-b-aes", SMALL_XMEGA, slow),
    build("i-k-aes", SMALL_XMEGA, slow, ram=2048),
    build("i-s", A1, slow, compact=True),
    build("i-s", "avr128da48", slow),
    build("i-k", LARGE_XMEGA, slow),
    build("i-b-aes", UNO, slow),
    build("iii-s", LARGE_XMEGA, slow),
    build("iii-k", MEGA, slow),
    build("iii-s-aes", A1, slow),
    build("iii-b-aes", "atmega1284p", slow),
    build("iii-k-aes", "atxmega128a1u", slow),
]
OTHERS = [
    build("i-b", A1, slow, portable=True),
    build("i-s-aes", SMALL_XMEGA, slow, portable=True),
    build("i-s", MEGA, portable=True),
    build("i-k-aes", "atmega644p", slow, portable=True),
    build("i-s-aes", UNO, slow, portable=True),
    build("i-s", A1, slow, hardened=True),
]


def loaded(plan):
    answer, chip = kat.known_answer(plan.name, 0), LibraryChip(plan)
    chip.load_public(answer.public.data, answer.public.key_id)
    return answer, closing(chip)


def test_the_tables_of_terms_are_up_to_date():
    for path, text in snova_terms.files().items():
        assert path.read_text() == text, "run: python -m tools.snova_terms"


def test_seven_products_give_all_sixteen():
    """For every pair of unit vectors, and so for every pair."""
    at_points = products(points.POINTS[:, :, None], points.POINTS[:, None, :])
    folding = GF16.products[points.MERGE, points.MERGE_SCALES]
    folded = at_points[:4] ^ product(folding, at_points[4:])
    assert np.array_equal(product(points.BASIS, folded), powers_of_s(4))


@pytest.mark.parametrize("plan", ASSEMBLY + OTHERS)
def test_the_chip_computes_the_references_residue(plan):
    """All that the verdict rests on, also for signatures that are far from valid."""
    p, size = plan.scheme.parameters, plan.scheme.signature_bytes
    answer, running = loaded(plan)
    public, message = answer.public.data, answer.sample.message
    odd = [] if plan.options.portable else [bytes(size), b"\xff" * size]
    with running as chip:
        for signature in (answer.signature, kat.flip_first_bit(answer.signature), *odd):
            assert chip.verify([message], signature).valid == (signature == answer.signature)
            digest, x = reference.digest_of([message]), reference.matrix_of(p, signature)
            residue = reference.target(p, reference.key_hash(public), digest, signature[-16:])
            residue ^= reference.evaluate(p, reference.public_forms(p, public), x)
            outputs = zeros(p.o, 4, p.r + p.r % 2)
            outputs[..., : p.r] = residue.swapaxes(1, 2)
            offset = 6 + 4 * int(findings(plan)["SNOVA_PAIRS"])
            address = chip.simulator.symbol("workspace") + offset
            assert chip.simulator.read_sram(address, outputs.size // 2) == GF16.pack(outputs)


@pytest.mark.parametrize("plan", ASSEMBLY)
def test_gaps_are_short_and_the_ram_is_within_its_bound(plan):
    reading = read_meter(plan, "verify")
    assert reading.gaps[0].cycles <= LONGEST_GAP, reading.gaps[:3]
    assert reading.ram <= int(findings(plan)["fact_library_verify_ram"])


@pytest.mark.slow
@pytest.mark.parametrize("plan", [build("i-s", A1), build("i-s-aes", SMALL_XMEGA)])
def test_every_byte_of_a_signature_matters(plan):
    answer, running = loaded(plan)
    with running as chip:
        for place in range(len(answer.signature)):
            changed = bytearray(answer.signature)
            changed[place] ^= 1 << place % 8
            assert not chip.verify([answer.sample.message], bytes(changed)).valid, place


@slow
@pytest.mark.parametrize("name", ["i-s", "i-b", "i-k", "iii-s", "iii-b", "iii-k"])
def test_each_budget_that_a_plan_accepts_gives_a_verifier_that_compiles(name, tmp_path):
    """The verifier asserts that its arrays fit into the room that the budget has left it."""
    plans = (
        plan_for(f"snova-{name}", find_chip(LARGE_XMEGA), BuildOptions(verify_only=True, ram=ram))
        for ram in range(2_500, 9_000, 450)
    )
    accepted = [plan for plan in plans if plan.can_verify]
    assert accepted
    for plan in accepted:
        target = str(tmp_path / "c_schemes_snova_prepared.o")
        run_make(FIRMWARE, [target], plan.variables() | {"BUILD": str(tmp_path)})
