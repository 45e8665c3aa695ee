"""NIST UOV against the submission's vectors, on the host and on the device."""

import hashlib
import json
import re
from pathlib import Path

import pytest

from mqavr.build import BuildOptions
from mqavr.device import open_device
from mqavr.errors import InputError
from mqavr.kat import flip_first_bit
from mqavr.keys import SecretKey, keygen
from mqavr.plans import plan_for
from mqavr.samples import sample, sample_keys
from mqavr.sets import SETS
from mqavr.targets import connect

VECTORS = Path(__file__).resolve().parents[3] / "shared" / "vectors" / "nist-uov"
FILES = {
    f"uov-{level.lower()}{suffix}": VECTORS / f"{round_}-{level}.json"
    for level in ("Ip", "Is", "III", "V")
    for round_, suffix in (("r3", ""), ("r2", "-r2"))
}
with_vectors = pytest.mark.skipif(not VECTORS.is_dir(), reason="the vectors are not at hand")


def cases(name):
    for case in json.loads(FILES[name].read_text())["cases"]:
        secret, public = keygen(name, bytes.fromhex(case["sk_seed"]))
        yield secret, public, *(bytes.fromhex(case[key]) for key in ("msg", "salt", "sig")), case


@with_vectors
@pytest.mark.parametrize("name", FILES)
def test_the_host_gives_every_vector(name):
    for secret, public, message, salt, signature, case in cases(name):
        keys = {"cpk": public.to_raw(), "epk": public.to_raw(True), "esk": secret.to_raw(True)}
        for form, raw in keys.items():
            assert hashlib.sha256(raw).hexdigest() == case[f"{form}_sha256"], form
        assert secret.scheme.sign(secret.data, [message], salt) == signature
        assert secret.scheme.verify(public.data, [message], signature)
        assert not secret.scheme.verify(public.data, [message], flip_first_bit(signature))


@with_vectors
@pytest.mark.parametrize("name", ["uov-ip", "uov-ip-r2", "uov-is"])
def test_the_device_gives_every_vector_whoever_derives_its_data(name):
    with open_device(plan_for(name)) as device:
        attempts = set()
        for secret, public, message, salt, signature, case in cases(name):
            attempts.add(case["attempts"])
            for derived in ("host", "device", "none"):
                device.load_secret(secret.data, secret.key_id, derived)
                assert device.sign([message], salt).signature == signature, derived
            device.load_public(public.data, public.key_id)
            assert device.verify([message], signature).valid
        assert max(attempts) > 1


@pytest.mark.parametrize(
    ("name", "budget"),
    [
        ("uov-ip", 1 << 20),
        ("uov-ip-r2", 20_000),
        pytest.param("uov-is", 1 << 20, marks=pytest.mark.slow),
    ],
)
def test_a_cache_changes_the_time_and_nothing_else(name, budget):
    plain = plan_for(name)
    cached = plain.but(cache=budget)
    assert 0 < cached.layout.secret_flash_bytes - plain.layout.secret_flash_bytes <= budget
    assert 0 < cached.layout.public_bytes - plain.layout.public_bytes <= budget
    (secret, public), case = sample_keys(name), sample(plain.scheme)
    expected = plain.scheme.sign(secret.data, [case.message], case.salt)
    with connect(cached, "sim") as chip:
        assert chip.sign(secret, case.message, case.salt) == expected
        assert chip.verify(public, case.message, expected)
        assert not chip.verify(public, case.message, expected[:90] + b"?" + expected[91:])


def test_a_zero_in_the_vinegar_is_met():
    """The kernels divide by the vinegar."""
    secret, scheme = sample_keys("uov-ip")[0], SETS["uov-ip"].scheme
    candidates = (sample(scheme, index) for index in range(100))
    signed = ((case, scheme.sign(secret.data, [case.message], case.salt)) for case in candidates)
    case, signature = next(
        each for each in signed if not scheme.vinegar_of(secret.data, each[1]).all()
    )
    for portable in (False, True):
        with connect(scheme, "sim", options=BuildOptions(portable)) as chip:
            assert chip.sign(secret, case.message, case.salt) == signature


def test_refusals_give_their_figures():
    assert re.search(r"12,... bytes of RAM.* 8,192.*atxmega384c3", plan_for("uov-v").sign_refusal)
    assert "no key cache" in plan_for("uov-v", options=BuildOptions(cache=1000)).verify_refusal


def test_a_damaged_expanded_secret_key_is_refused():
    raw = sample_keys("uov-ip")[0].to_raw(expanded=True)
    with pytest.raises(InputError, match="does not follow from its seed"):
        SecretKey.from_raw("uov-ip", raw[:-1] + bytes([raw[-1] ^ 1]))
