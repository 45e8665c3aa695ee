"""Both modes of DualModeMS on the host."""

import math

import pytest

from mqavr.errors import InputError
from mqavr.schemes.dualmodems import LEVELS, TRADE_OFFS
from mqavr.sets import find_set
from support.dualmodems import FORGERS, MESSAGE, PARTS, Forger, damaged, flip, signed

TOYS = ("dualmodems-toy", "dualmodems-toy-inner")
FULL_SETS = [f"dualmodems-{level}{mode}" for level in (128, 192, 256) for mode in ("", "-inner")]


@pytest.mark.parametrize(
    ("name", "public", "secret", "signature"),
    [
        # The authors' figures for the dual mode's secret keys at 192 and 256 bits count a seed
        # of 24 or 32 bytes, which their later implementation drops.
        ("dualmodems-128", 512, 18_032_874, 32_002),
        ("dualmodems-192", 1_536, 29_466_091 - 24, 79_415),
        ("dualmodems-256", 2_048, 44_319_512 - 32, 149_029),
        ("dualmodems-128-a2-d0", 32, 18_033_834, 34_306),
        ("dualmodems-128-a2-d9", 16_384, 18_001_130, 29_122),
        ("dualmodems-128-a1-d5", 1_024, 18_031_850, 28_829),
        ("dualmodems-128-a2-d4-t20", 512, 68_364_522, 28_418),
        ("dualmodems-128-a1-d4-t20", 512, 68_364_522, 25_821),
        ("dualmodems-128-inner", 1_232_128, 24_554, math.ceil(277 / 8)),
        ("dualmodems-192-inner", 4_243_728, 59_587, math.ceil(420 / 8)),
        ("dualmodems-256-inner", 10_635_328, 133_816, math.ceil(576 / 8)),
    ],
)
def test_sizes_are_the_published_ones(name, public, secret, signature):
    scheme = find_set(name).scheme
    sizes = scheme.public_bytes, scheme.secret_bytes, scheme.signature_bytes
    assert sizes == (public, secret, signature)


@pytest.mark.parametrize("label", ["128", "192", "256", *TRADE_OFFS])
def test_challenges_reach_the_level(label):
    transform, level = (LEVELS | TRADE_OFFS)[label], label[:3]
    agreement = transform.code.dimension(transform.monomials) / transform.forest.leaves
    assert -transform.openings * math.log2(agreement) >= int(level)
    assert transform.signatures * transform.combinations >= int(level)


@pytest.mark.parametrize(
    "name", [*TOYS, *(pytest.param(name, marks=pytest.mark.slow) for name in FULL_SETS)]
)
def test_a_signature_binds_its_message_and_length(name):
    sample = signed(name)
    scheme, signature = sample.scheme, sample.signature
    assert len(sample.secret) == scheme.secret_bytes
    assert len(sample.public) == scheme.public_bytes
    assert sample.accepts(signature)
    assert not sample.accepts(signature, MESSAGE + b"!")
    for wrong in (b"", signature[:-1], signature + b"\0", bytes(len(signature))):
        assert not sample.accepts(wrong)


@pytest.mark.parametrize("name", TOYS)
def test_signatures_repeat_and_belong_to_one_key(name):
    sample = signed(name)
    assert sample.scheme.sign(sample.secret, [MESSAGE[:5], MESSAGE[5:]], b"") == sample.signature
    assert not signed(name, seed=1).accepts(sample.signature)


@pytest.mark.parametrize("name", TOYS)
def test_the_last_bits_count_padding_included(name):
    sample = signed(name)
    bits = 8 * len(sample.signature)
    for bit in range(bits - 112, bits):
        assert not sample.accepts(flip(sample.signature, bit))


@pytest.mark.parametrize("part", PARTS)
def test_a_change_in_any_part_is_rejected(part):
    sample = signed("dualmodems-toy")
    assert not any(map(sample.accepts, damaged(sample, part)))


@pytest.mark.parametrize("forger", FORGERS)
def test_each_check_stops_a_forger_that_passes_the_others(forger):
    sample = signed("dualmodems-toy")
    assert Forger(sample).signature == sample.signature
    assert not sample.accepts(forger(sample).signature)


@pytest.mark.parametrize("damage", ["trapdoor", "system", "trees"])
def test_a_damaged_secret_key_gives_no_signature(damage):
    sample = signed("dualmodems-toy")
    transform = sample.scheme.transform
    start, end = {
        "trapdoor": (0, 100),
        "system": (transform.trapdoor.secret_bytes, transform.trapdoor.secret_bytes + 12),
        "trees": (len(sample.secret) - transform.forest.stored_bytes, len(sample.secret)),
    }[damage]
    secret = sample.secret[:start] + bytes(end - start) + sample.secret[end:]
    with pytest.raises(InputError, match="damaged"):
        sample.scheme.sign(secret, [MESSAGE], b"")


def test_a_singular_inner_key_has_no_public_key():
    scheme = find_set("dualmodems-toy-inner").scheme
    with pytest.raises(InputError, match="damaged"):
        scheme.derive_public(bytes(scheme.secret_bytes))


def test_key_generation_reports_steady_progress():
    reports = []
    find_set("dualmodems-toy").scheme.derive_secret(bytes(32), lambda *both: reports.append(both))
    done, totals = zip(*reports, strict=True)
    assert len(done) > 4
    assert list(done) == sorted(set(done))
    assert set(totals) == {done[-1]}
