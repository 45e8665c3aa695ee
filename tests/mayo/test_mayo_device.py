"""MAYO on the simulated chips, against the submission's vectors and the reference."""

import pytest

from mqavr.chips import CHIPS
from mqavr.device import open_device
from mqavr.errors import InputError
from mqavr.gf import GF16, zeros
from mqavr.kat import flip_first_bit
from mqavr.plans import BuildOptions, plan_for
from mqavr.samples import sample, sample_keys
from mqavr.schemes.mayo import reference
from mqavr.sets import SETS
from support.mayo import keys_of, one_case_of_each_kind, with_vectors

ALL_FLASH = 1 << 20


def build(name, chip="atxmega128a1", slow=False, **options):
    label = "-".join([name, chip, *options])
    marks = [pytest.mark.slow] * slow
    return pytest.param(name, CHIPS[chip], BuildOptions(**options), id=label, marks=marks)


def builds(*rows):
    return pytest.mark.parametrize(("name", "chip", "options"), rows)


def signed_sample(name):
    (secret, public), scheme = sample_keys(name), SETS[name].scheme
    case = sample(scheme)
    return secret, public, case, scheme.sign(secret.data, [case.message], case.salt)


def assert_ram_as_planned(device):
    plan, simulator = device.plan, device.simulator
    planned = max(plan.facts.verify_ram, plan.facts.sign_ram * plan.can_sign)
    assert simulator.static_ram + simulator.stack_peak <= planned


@with_vectors
@builds(
    build("mayo-1"),
    build("mayo-2"),
    build("mayo-3", "atxmega256a3u", slow=True),
    build("mayo-5", "atxmega384c3", slow=True),
)
def test_the_device_gives_the_vectors_whoever_derives_its_data(name, chip, options):
    """They include a second attempt, and free columns in the middle."""
    with open_device(plan_for(name, chip, options)) as device:
        for case in one_case_of_each_kind(name):
            secret, public = keys_of(name, case)
            for derived in ("host", "device", "none"):
                device.load_secret(secret.data, secret.key_id, derived)
                signed = device.sign([case.message], case.randomizer)
                assert signed.signature == case.signature, derived
            device.load_public(public.data, public.key_id)
            assert device.verify([case.message], case.signature).valid
        assert_ram_as_planned(device)


@builds(
    build("mayo-2", compact=True),
    build("mayo-2", hardened=True),
    build("mayo-2", check_bits=128, slow=True),
    build("mayo-2", "atmega2560", check_bits=72, ram=4_300, slow=True),
    build("mayo-2", portable=True, check_bits=64, slow=True),
    build("mayo-2", ram=5_800, slow=True),
    build("mayo-2", ram=2_048, verify_only=True, slow=True),
    build("mayo-2", "atmega2560", cache=ALL_FLASH),
    build("mayo-1", cache=20_011),
    build("mayo-2", portable=True, slow=True),
    build("mayo-2", cache=ALL_FLASH, slow=True),
    build("mayo-2", compact=True, cache=5_000, slow=True),
    build("mayo-2", "atmega2560", slow=True),
    build("mayo-2", "avr128da48", slow=True),
    build("mayo-2", "atxmega32a4u", slow=True),
    build("mayo-1", portable=True, slow=True),
    build("mayo-1", compact=True, slow=True),
    build("mayo-1", hardened=True, slow=True),
    build("mayo-1", "atmega2560", slow=True),
    build("mayo-3", cache=ALL_FLASH, slow=True),
    build("mayo-3", "atmega1284p", cache=ALL_FLASH, slow=True),
    build("mayo-3", "avr128db48", hardened=True, slow=True),
    build("mayo-5", compact=True, slow=True),
    build("mayo-5", "atxmega384c3", hardened=True, cache=ALL_FLASH, slow=True),
)
def test_each_build_agrees_with_the_reference(name, chip, options):
    secret, public, case, signature = signed_sample(name)
    with open_device(plan_for(name, chip, options)) as device:
        for derived in ("device", "none") if device.plan.can_sign else ():
            device.load_secret(secret.data, secret.key_id, derived)
            assert device.sign([case.message], case.salt).signature == signature, derived
        device.load_public(public.data, public.key_id)
        assert device.verify([case.message], signature).valid
        assert not device.verify([case.message], flip_first_bit(signature)).valid
        assert_ram_as_planned(device)


def key_that_accepts(scheme, public, message, signature):
    """Changes P3[o-1][o-1], so that a signature is valid if its first vector ends in one and the
    others in zero: that word then counts once, times z^Z[0][0]."""
    p = scheme.parameters
    word = GF16.unpack(reference.residue(p, public, [message], signature))
    for _ in range(p.exponent(0, 0)):
        # Division by z: take away the multiple of the modulus that clears the constant term.
        top = GF16.products[GF16.inverses[p.modulus[0]], word[0]]
        word[:4] ^= GF16.products[top][list(p.modulus)]
        word[:-1], word[-1] = word[1:].copy(), top
    last = GF16.unpack(public[-p.word_bytes :]) ^ word
    return public[: -p.word_bytes] + GF16.pack(last)


@builds(build("mayo-2"), build("mayo-2", compact=True), build("mayo-1"))
def test_vectors_that_no_signer_would_draw_are_evaluated_right(name, chip, options):
    """The verifiers branch on the signature: its buckets may be empty, or one may hold it all."""
    scheme, public = SETS[name].scheme, sample_keys(name)[1]
    p = scheme.parameters
    vectors = zeros(p.k, p.n)
    vectors[0], vectors[1, 0], vectors[2, :15], vectors[3] = 1, 9, range(1, 16), 15
    vectors[1:, -1] = 0
    signature = GF16.pack(vectors) + bytes(scheme.salt_bytes)
    key = key_that_accepts(scheme, public.data, b"odd", signature)
    assert scheme.verify(key, [b"odd"], signature)
    with open_device(plan_for(name, chip, options)) as device:
        device.load_public(key, public.key_id)
        assert device.verify([b"odd"], signature).valid
        assert not device.verify([b"odd"], bytes(len(signature))).valid
        # The last equation alone is wrong.
        device.load_public(key[:-1] + bytes([key[-1] ^ 0x10]), bytes(8))
        assert not device.verify([b"odd"], signature).valid


def test_a_provisioned_key_signs_with_a_fresh_salt_and_never_offline():
    secret, public, case, _ = signed_sample("mayo-2")
    with open_device(plan_for("mayo-2")) as device:
        device.provision(secret.data, secret.key_id, derived="device")
        first, second = (device.sign_provisioned([case.message]).signature for _ in range(2))
        with pytest.raises(InputError, match="no offline signing"):
            device.prepare_provisioned()
    assert first[-24:] != second[-24:]
    assert all(public.scheme.verify(public.data, [case.message], each) for each in (first, second))


@builds(build("mayo-2", compact=True, slow=True), build("mayo-1", compact=True, slow=True))
def test_the_lean_signer_gives_its_public_key_in_parts(name, chip, options):
    secret, public = sample_keys(name)
    with open_device(plan_for(name, chip, options)) as device:
        device.provision(secret.data, secret.key_id, derived="none")
        assert device.public_key().data == public.data


@pytest.mark.slow
def test_the_self_check_spares_signing_again_with_the_table_among_the_code():
    """An Arduino Mega has it there, and so changes the flash bank for each piece of the key."""
    secret, _, case, signature = signed_sample("mayo-2")
    options = BuildOptions(hardened=True, ram=4_500, flags=("-DMQAVR_ARDUINO",))
    with open_device(plan_for("mayo-2", CHIPS["atmega2560"], options)) as device:
        signed = {}
        for derived in ("device", "host"):  # only the host makes a self-check key
            device.load_secret(secret.data, secret.key_id, derived)
            signed[derived] = device.sign([case.message], case.salt)
            assert signed[derived].signature == signature
    assert signed["host"].cycles_core < 0.7 * signed["device"].cycles_core


def test_the_larger_sets_sign_where_the_ram_allows():
    def signers(name):
        return {each for each, chip in CHIPS.items() if plan_for(name, chip).can_sign}

    assert signers("mayo-3") == {name for name, chip in CHIPS.items() if chip.sram >= 16_384}
    assert signers("mayo-5") == {"atxmega384c3"}
    for name in ("mayo-3", "mayo-5"):
        assert plan_for(name).verify_refusal is None
        assert "atxmega384c3" in plan_for(name).sign_refusal
