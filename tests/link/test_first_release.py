"""Devices of release 4fd75c6. release/ has its firmware, and what its `provision` wrote for the key
whose seed is the bytes 0 to 31."""

import functools
import hashlib
import json
import lzma
from pathlib import Path

import pytest

import mqavr
from mqavr.device.flash_map import FlashMap
from mqavr.errors import DeviceError, InputError
from mqavr.plans import BuildOptions, plan_for
from support.link_rig import MESSAGE, SALT

RELEASE = Path(__file__).parent / "release"
PROVISIONED = json.loads((RELEASE / "provisioned.json").read_text())
IMAGES = sorted(path.name.removesuffix(".hex.xz") for path in RELEASE.glob("*.hex.xz"))
SLOW_TO_BUILD = ("uov-ip-cache-20000", "uov-is-cache-200000")


@functools.cache
def key_pair(name):
    return mqavr.keygen(name, bytes(range(32)))


def plan_of(label):
    facts = PROVISIONED[label]
    options = BuildOptions(cache=facts["cache"], hardened=facts["hardened"])
    return plan_for(facts["set"], options=options)


@pytest.fixture
def old_rig(make_rig, tmp_path):
    def make(label):
        image = tmp_path / "old.hex"
        image.write_bytes(lzma.decompress((RELEASE / f"{label}.hex.xz").read_bytes()))
        return make_rig(plan_of(label), image=image)

    return make


@pytest.mark.parametrize("label", IMAGES)
def test_the_host_works_with_that_firmware_and_finds_its_cache(old_rig, label):
    rig = old_rig(label)
    secret, public = key_pair(rig.scheme.name)
    device = rig.connect_as_user()
    device.load_secret(secret.data, secret.key_id)
    signature = device.sign(MESSAGE, SALT).signature
    assert signature == mqavr.sign(secret, MESSAGE, SALT)
    device = rig.connect_as_user()
    device.load_public(public.data, public.key_id)
    assert device.verify(MESSAGE, signature).valid
    assert not device.verify(b"another", signature).valid

    rig.connect_as_user().provision(secret.data, secret.key_id)
    device = rig.connect_as_user()
    assert (device.info().key_state, device.info().cache) == ("ready", None)
    assert mqavr.verify(public, MESSAGE, device.sign_provisioned(MESSAGE).signature)


def test_a_new_session_leaves_its_prepared_state_alone(old_rig):
    rig = old_rig("uov-21-28-seed")
    rig.device.provision(*rig.secret())
    rig.device.prepare_provisioned()
    assert rig.connect_as_user().info().prepared
    assert rig.connect_as_user().sign_provisioned(MESSAGE).prepared


def test_a_key_without_its_cache_is_not_called_ready(old_rig):
    rig = old_rig("uov-ip-cache-20000")
    rig.connect_as_user().provision(*rig.secret())
    rig.flip_flash(FlashMap.of(rig.plan).provisioned.start)
    assert rig.connect_as_user().info().key_state == "damaged"


def test_only_what_it_lacks_asks_for_new_firmware(old_rig):
    rig = old_rig("uov-ip")
    before = rig.memories()
    device = rig.connect_as_user()
    for lacking in (device.generate_key, device.public_key, lambda: rig.client.selftest(b"\0")):
        with pytest.raises(DeviceError, match="mqavr flash"):
            lacking()
    with pytest.raises(InputError, match="mqavr flash uov-ip --check-bits 64"):
        rig.connect_as_user(rig.plan.but(check_bits=64))
    assert rig.memories() == before


@pytest.mark.parametrize(
    "label",
    [
        pytest.param(label, marks=[pytest.mark.slow] * (label in SLOW_TO_BUILD))
        for label in PROVISIONED
    ],
)
def test_a_key_that_it_provisioned_signs_under_todays_firmware(make_rig, label):
    facts, plan = PROVISIONED[label], plan_of(label)
    secret, public = key_pair(plan.name)
    slot = FlashMap.of(plan).provisioned
    flash = b""
    if slot.data_bytes:
        flash = slot.image(plan.device_secret(secret.data).flash, secret.key_id)
    assert slot.start == facts["flash_from"]
    assert hashlib.sha256(flash).hexdigest() == facts["flash_sha256"]

    rig = make_rig(plan)
    if flash:
        rig.simulator.write_flash(slot.start, flash)
    rig.simulator.write_eeprom(0, bytes.fromhex(facts["eeprom"]))
    rig.power_cycle()
    device = rig.connect_as_user()
    assert device.info().key_state == "ready"
    assert device.info().key_data == ("whole" if flash else "none")
    assert mqavr.verify(public, MESSAGE, device.sign_provisioned(MESSAGE).signature)
