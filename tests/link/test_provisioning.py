"""The provisioned key: its life, its salts, and what power cuts and decay do to it."""

import itertools

import pytest

from mqavr.device.eeprom_image import COUNTER_ADDRESS, EEPROM_BYTES
from mqavr.device.flash_map import FlashMap
from mqavr.errors import DeviceError, InputError
from mqavr.serial_client import Refused, Status
from support.link_rig import DERIVING, MESSAGE, SALT, SEED, PowerCut, holds_part_of

COUNTER_PAGES = (EEPROM_BYTES - COUNTER_ADDRESS) // 32
TEARS = range(6)
"""Seeds for the simulator: the page as it was, the page finished, and four ways to tear it."""


def test_a_provisioned_key_signs_after_a_power_cycle(seed_rig):
    assert seed_rig.device.info().key_state == "none"
    with pytest.raises(DeviceError, match="mqavr provision"):
        seed_rig.device.sign_provisioned([MESSAGE])
    seed_rig.device.provision(*seed_rig.secret())
    assert not holds_part_of(seed_rig.sram(), seed_rig.seed())

    device, key_id = seed_rig.power_cycle(), seed_rig.secret()[1]
    info = device.info()
    assert (info.key_state, info.key_id, info.key_set) == ("ready", key_id.hex(), SEED)
    signature = device.sign_provisioned([MESSAGE], key_id).signature
    assert signature == seed_rig.scheme.sign(seed_rig.secret()[0], [MESSAGE], signature[-16:])
    assert not holds_part_of(seed_rig.sram(), seed_rig.seed())
    assert seed_rig.simulator.read_aes() == (bytes(16), bytes(16))


def test_a_wrong_key_id_is_named(seed_rig):
    seed_rig.device.provision(*seed_rig.secret())
    held, wanted = seed_rig.secret()[1], seed_rig.secret(1)[1]
    with pytest.raises(InputError, match=f"holds key {held.hex()}, not key {wanted.hex()}"):
        seed_rig.device.sign_provisioned([MESSAGE], wanted)


def test_replacing_a_key_takes_force_and_leaves_nothing_of_it(seed_rig):
    device = seed_rig.device
    device.provision(*seed_rig.secret())
    with pytest.raises(InputError, match="--force"):
        device.provision(*seed_rig.secret(1))
    with pytest.raises(Refused) as refusal:
        seed_rig.client.provision(bytes(32), bytes(8), False, bytes(16), replace=False)
    assert refusal.value.status == Status.KEY_EXISTS
    device.provision(*seed_rig.secret(1), force=True)
    assert seed_rig.accepts(device.sign_provisioned([MESSAGE]).signature, 1)
    assert not holds_part_of(seed_rig.simulator.read_eeprom(), seed_rig.seed())


def test_a_sessions_key_leaves_the_provisioned_one_alone(stored_rig):
    stored_rig.device.provision(*stored_rig.secret())
    eeprom = stored_rig.simulator.read_eeprom()
    device = stored_rig.connect()
    device.load_secret(*stored_rig.secret(1))
    assert stored_rig.accepts(device.sign([MESSAGE], SALT).signature, 1)
    device.prepare()
    assert stored_rig.accepts(device.sign([MESSAGE], SALT).signature, 1)
    # Preparing has moved the counter, which lies behind the records.
    assert stored_rig.simulator.read_eeprom()[:COUNTER_ADDRESS] == eeprom[:COUNTER_ADDRESS]
    assert stored_rig.accepts(stored_rig.connect().sign_provisioned([MESSAGE]).signature)


def test_only_the_provisioning_session_may_write_the_keys_data(stored_rig):
    stored_rig.device.provision(*stored_rig.secret())
    stored_rig.connect()
    slot = FlashMap.of(stored_rig.plan).provisioned
    chosen = bytes(slot.data_bytes)
    with pytest.raises(Refused) as refusal:
        stored_rig.client.write_slot(slot.header(chosen, stored_rig.secret()[1]), chosen)
    assert refusal.value.status == Status.SLOT_TAKEN


def test_erase_wipes_the_key_and_its_data_but_not_the_public_key(stored_rig):
    device, simulator = stored_rig.connect(preload=True), stored_rig.simulator
    device.load_public(*stored_rig.public())
    flash = simulator.read_flash()
    device.provision(*stored_rig.secret())
    simulator.write_flash(0x7000, b"left by an earlier firmware")
    device.erase()
    assert simulator.read_flash() == flash
    assert simulator.read_eeprom(0, COUNTER_ADDRESS) == b"\xff" * COUNTER_ADDRESS
    assert device.info().key_state == "none"


def test_a_host_that_replays_its_randomness_gets_fresh_salts(seed_rig):
    seed_rig.device.provision(*seed_rig.secret())
    salts = set()
    for _ in range(4):
        seed_rig.client.send_message([MESSAGE])
        salts.add(seed_rig.client.sign_provisioned(bytes(16), 65).signature[-16:])
        seed_rig.power_cycle()
    assert len(salts) == 4


def test_the_counter_wears_its_pages_evenly(seed_rig):
    seed_rig.device.provision(*seed_rig.secret())
    changed_pages = []
    for _ in range(COUNTER_PAGES + 2):
        before = seed_rig.simulator.read_eeprom()
        seed_rig.device.sign_provisioned([MESSAGE])
        after = seed_rig.simulator.read_eeprom()
        (page,) = {at // 32 for at in range(EEPROM_BYTES) if before[at] != after[at]}
        changed_pages.append(page)
    assert len(set(changed_pages[:COUNTER_PAGES])) == COUNTER_PAGES
    assert seed_rig.device.info().counter == COUNTER_PAGES + 3


def test_a_decayed_counter_entry_is_not_used_again(seed_rig):
    seed_rig.device.provision(*seed_rig.secret())
    seed_rig.device.sign_provisioned([MESSAGE])
    seed_rig.flip_eeprom(COUNTER_ADDRESS + 2 * 32 + 5)
    assert seed_rig.device.info().counter == 1
    seed_rig.device.sign_provisioned([MESSAGE])
    assert seed_rig.device.info().counter == 3


def test_every_corrupted_byte_of_the_record_is_detected(seed_rig):
    seed_rig.device.provision(*seed_rig.secret())
    for offset in range(68):
        seed_rig.flip_eeprom(offset)
        seed_rig.client.send_message([MESSAGE])
        with pytest.raises(DeviceError, match="fails its checksum"):
            seed_rig.client.sign_provisioned(bytes(16), 65)
        assert seed_rig.device.info().key_state == "damaged"
        seed_rig.flip_eeprom(offset)


def test_corrupted_key_data_is_detected(stored_rig):
    stored_rig.device.provision(*stored_rig.secret())
    stored_rig.flip_flash(FlashMap.of(stored_rig.plan).provisioned.start + 777)
    assert stored_rig.device.info().key_state == "damaged"
    with pytest.raises(DeviceError, match="fails its checksum"):
        stored_rig.device.sign_provisioned([MESSAGE])


def cut_at_every_step(rig, operation, tears, stride=1):
    """Yield a new session after each cut, every time from the chip's present contents."""
    flash, eeprom = rig.simulator.read_flash(), rig.simulator.read_eeprom()
    for step in itertools.count(1, stride):
        for tear in tears:
            rig.simulator.write_flash(0, flash)
            rig.simulator.write_eeprom(0, eeprom)
            device = rig.power_cycle()
            rig.simulator.cut_power_at(step, tear)
            try:
                operation(device)
            except PowerCut:
                yield rig.power_cycle()
            else:
                rig.simulator.cut_power_at(None)
                return


def key_that_signs(rig, device):
    """The index of the key that the device names and signs with, or None if it refuses."""
    info = device.info()
    if info.key_state != "ready":
        with pytest.raises(Refused):
            device.sign_provisioned([MESSAGE])
        return None
    index = [rig.secret(index)[1].hex() for index in (0, 1)].index(info.key_id)
    assert rig.accepts(device.sign_provisioned([MESSAGE]).signature, index)
    return index


@pytest.mark.parametrize("earlier_keys", [1, 2], ids=["first place", "second place"])
def test_a_cut_in_provisioning_leaves_the_old_key_or_the_new(seed_rig, earlier_keys):
    for _ in range(earlier_keys):
        seed_rig.device.provision(*seed_rig.secret())
    survivors = []
    for device in cut_at_every_step(
        seed_rig, lambda device: device.provision(*seed_rig.secret(1), force=True), TEARS
    ):
        survivors.append(key_that_signs(seed_rig, device))
        assert not holds_part_of(seed_rig.simulator.read_eeprom(), seed_rig.seed(1 - survivors[-1]))
    assert set(survivors) == {0, 1}


def test_a_cut_in_the_first_provisioning_is_mended_by_the_next(seed_rig):
    def provision(device):
        device.provision(*seed_rig.secret())

    outcomes = set()
    for device in cut_at_every_step(seed_rig, provision, TEARS[:4]):
        outcomes.add(key_that_signs(seed_rig, device))
        provision(device)
        assert key_that_signs(seed_rig, device) == 0
    assert outcomes == {None, 0}


def test_a_cut_in_erasing_never_brings_an_older_key_back(seed_rig):
    seed_rig.device.provision(*seed_rig.secret())
    seed_rig.device.provision(*seed_rig.secret(1), force=True)
    outcomes = set()
    for device in cut_at_every_step(seed_rig, lambda device: device.erase(), TEARS):
        outcomes.add(key_that_signs(seed_rig, device))
        device.erase()
        assert seed_rig.simulator.read_eeprom(0, COUNTER_ADDRESS) == b"\xff" * COUNTER_ADDRESS
    assert outcomes == {None, 1}


@pytest.mark.parametrize(
    ("tears", "stride"), [([2], 23), pytest.param(TEARS[:3], 1, marks=pytest.mark.slow)]
)
def test_a_cut_never_mixes_two_stored_keys(stored_rig, tears, stride):
    stored_rig.device.provision(*stored_rig.secret())
    outcomes = set()
    for operation in (
        lambda device: device.provision(*stored_rig.secret(1), force=True),
        lambda device: device.erase(),
    ):
        for device in cut_at_every_step(stored_rig, operation, tears, stride):
            outcomes.add(key_that_signs(stored_rig, device))
    assert None in outcomes


@pytest.mark.parametrize(
    ("tears", "stride"), [([2], 0), pytest.param(TEARS[:3], 1, marks=pytest.mark.slow)]
)
def test_with_derived_data_a_cut_still_leaves_a_key_that_signs(make_rig, tears, stride):
    rig = make_rig(DERIVING)
    rig.device.provision(*rig.secret(), derived="device")
    assert rig.device.info().key_data == "whole"
    stride = stride or rig.simulator.nvm_steps // 2

    def replace(device):
        device.provision(*rig.secret(1), force=True)

    cuts = cut_at_every_step(rig, replace, tears, stride)
    assert {key_that_signs(rig, device) for device in cuts} == {0, 1}
