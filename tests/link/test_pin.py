"""A token with a PIN serves only whoever has it, whatever is heard on its line or done to its
supply."""

import contextlib
import itertools

import pytest

from mqavr import InputError, PinError
from mqavr.audit.counter_ring import newest_entry
from mqavr.chips import CHIPS
from mqavr.device.eeprom_image import COUNTER_ADDRESS, EEPROM_PAGE_BYTES
from mqavr.errors import DeviceError
from mqavr.plans import plan_for
from mqavr.serial_client import Refused, Status, pin_proofs
from mqavr.serial_client.framing import Frame, Splitter, encode
from mqavr.serial_client.protocol import Command, Policy
from support.link_rig import DERIVING, MESSAGE, SEED, PowerCut, holds_part_of
from support.pins import BUTTON, OTHER_PIN, PIN, overhear, quick_pins  # noqa: F401

pytestmark = pytest.mark.usefixtures("quick_pins")
PORT_OF_LED = 0x680
SECOND = 32_000_000


def protect(rig, touch=None):
    rig.device.provision(*rig.secret())
    rig.device.set_pin(PIN, touch)
    return rig


@pytest.fixture
def rig(seed_rig):
    return protect(seed_rig)


def client_with(rig, pin):
    device = rig.connect()
    device.use_pin(pin)
    return device


def signs(rig, pin=PIN):
    return rig.accepts(client_with(rig, pin).sign_provisioned(MESSAGE).signature)


def guess(rig, times=1):
    for _ in range(times):
        with pytest.raises(PinError, match="wrong PIN") as refusal:
            client_with(rig, OTHER_PIN).sign_provisioned(MESSAGE)
    return refusal.value


def tries_left(rig):
    return rig.connect().info().pin_tries_left


def pin_entries(rig):
    """What follows the value and its checksum in each page of the counter, unless it is blank."""
    ring = rig.simulator.read_eeprom()[COUNTER_ADDRESS:]
    tails = (ring[at + 8 : at + EEPROM_PAGE_BYTES] for at in range(0, len(ring), EEPROM_PAGE_BYTES))
    return [tail for tail in tails if tail.strip(b"\xff")]


def proof_for(rig, state, tries_left):
    secret = pin_proofs.Pin(PIN).secret(state.serial, state.label)
    transcript = rig.link.transcript
    return pin_proofs.proof(secret, tries_left, transcript, secret, state.label, bytes(16))


def guarded_requests(rig):
    key = rig.seed(1) + rig.secret(1)[1] + b"\0"
    return {
        Command.SIGN: rig.salt,
        Command.SIGN_PROVISIONED: bytes(16),
        Command.PREPARE: bytes(32),
        Command.PREPARE_PROVISIONED: bytes(17),
        Command.PROVISION: key + bytes(16) + b"\1",
        Command.PIN_POLICY: bytes([Policy.NONE]),
    }


def test_each_guarded_request_takes_a_proof(rig):
    before = rig.memories()
    rig.connect().load_secret(*rig.secret(1))
    for command, payload in guarded_requests(rig).items():
        rig.link.request(Command.MESSAGE_START, MESSAGE)
        assert rig.answer_to(command, payload) == Status.NEEDS_PIN, command.name
    with pytest.raises(InputError, match="has a PIN"):
        rig.device.sign_provisioned(MESSAGE)
    assert rig.memories() == before

    rig.device.load_public(*rig.public())
    assert rig.device.verify(MESSAGE, rig.reference_signature()).valid


def test_the_pin_opens_everything_and_outlasts_a_new_key(rig):
    rig.power_cycle()
    device = client_with(rig, PIN)
    long = bytes(range(250))
    assert rig.accepts(device.sign_provisioned(long).signature, message=long)
    assert rig.accepts(device.sign_provisioned(b"").signature, message=b"")
    device.load_secret(*rig.secret(1))
    device.prepare()
    assert device.sign(MESSAGE, rig.salt).prepared
    device.provision(*rig.secret(1), force=True)
    assert rig.accepts(device.sign_provisioned(MESSAGE).signature, index=1)
    assert (device.info().pin, device.info().pin_tries_left) == ("set", 8)


def test_no_proof_is_given_for_a_message_that_it_does_not_cover(rig):
    """Idleness drops the lent key after the message was hashed."""

    class SlowOnce:
        pauses = iter([21])

        def __iter__(self):
            yield MESSAGE * 4
            rig.simulator.pass_time(next(self.pauses, 0.001))

    rig.device.load_secret(*rig.secret(1))
    heard = overhear(rig)
    signature = rig.device.sign(SlowOnce(), rig.salt).signature
    assert signature == rig.reference_signature(MESSAGE * 4, index=1)
    steps = [Command.PIN_STATE, Command.MESSAGE_START, Command.PIN_PROOF, Command.SIGN]
    assert [frame.code for frame in heard() if frame.code in steps] == steps * 2

    SlowOnce.pauses = iter([21])
    with pytest.raises(DeviceError, match="save a slow message to a file"):
        rig.device.sign(iter(SlowOnce()), rig.salt)


def test_the_pin_is_typed_before_a_key_is_lent(rig):
    def slow_typist(tries_left):
        rig.simulator.pass_time(21)
        return PIN

    device = client_with(rig, slow_typist)
    device.load_secret(*rig.secret(1))
    signature = device.sign(iter([MESSAGE]), rig.salt).signature
    assert signature == rig.reference_signature(index=1)


def test_a_prepared_signature_waits_for_the_pin(rig):
    rig.device.prepare_provisioned(refill=True)
    rig.connect()
    rig.link.request(Command.MESSAGE_START, MESSAGE)
    assert rig.answer_to(Command.SIGN_PROVISIONED, bytes(16)) == Status.NEEDS_PIN
    for _ in range(2):
        signed = client_with(rig, PIN).sign_provisioned(MESSAGE)
        assert signed.prepared and rig.accepts(signed.signature)


def test_a_pin_may_come_before_the_key_that_the_token_makes(make_rig):
    rig = make_rig(DERIVING)
    rig.device.set_pin(PIN)
    rig.connect().client.link.request(Command.NEW_SEED, bytes(32))
    assert rig.answer_to(Command.KEEP_SEED, bytes(24) + b"\1") == Status.NEEDS_PIN
    heard = overhear(rig)
    with pytest.raises(PinError):
        client_with(rig, OTHER_PIN).generate_key()
    assert Command.NEW_SEED not in [frame.code for frame in heard()]
    public = client_with(rig, PIN).generate_key()
    assert rig.connect().info().key_id == public.key_id.hex()


def test_changing_and_removing_take_the_pin(rig):
    for change in (lambda device: device.set_pin("my own"), lambda device: device.remove_pin()):
        with pytest.raises(PinError):
            change(client_with(rig, OTHER_PIN))
    client_with(rig, PIN).set_pin(OTHER_PIN)
    assert rig.accepts(rig.device.sign_provisioned(MESSAGE).signature)
    with pytest.raises(PinError):
        signs(rig, PIN)
    client_with(rig, OTHER_PIN).remove_pin()
    assert signs(rig, None) and not pin_entries(rig)


def test_eight_wrong_pins_in_a_row_block_it_until_it_is_erased(rig):
    assert guess(rig, 7).tries_left == 1
    assert signs(rig) and tries_left(rig) == 8
    assert "now blocked" in str(guess(rig, 8))
    assert rig.power_cycle().info().pin == "blocked"
    with pytest.raises(PinError, match=r"blocked.*mqavr erase"):
        signs(rig)
    # Nor does a host that ignores the count get an answer.
    state = rig.client.pin.read_state()
    assert rig.answer_to(Command.PIN_TRY) == Status.BLOCKED
    assert rig.answer_to(Command.PIN_PROOF, proof_for(rig, state, 1)) == Status.WRONG_PIN

    rig.simulator.tap(BUTTON)
    client_with(rig, PIN).erase()
    assert (rig.device.info().pin, rig.device.info().key_state) == ("none", "none")
    assert not pin_entries(rig) and not holds_part_of(rig.simulator.read_eeprom(), rig.seed())
    rig.connect().provision(*rig.secret())
    assert signs(rig, None)


def test_a_program_that_loops_spends_one_try(rig):
    for source in (OTHER_PIN, lambda tries_left: "  " + OTHER_PIN):
        device = client_with(rig, source)
        for _ in range(9):
            with pytest.raises(PinError):
                device.sign_provisioned(MESSAGE)
    assert tries_left(rig) == 6


def test_erasing_takes_the_pin_or_a_long_press(rig):
    with pytest.raises(PinError, match="wrong PIN"):
        client_with(rig, OTHER_PIN).erase()
    rig.connect()
    rig.simulator.send(encode(Frame((rig.link._sequence + 1) % 256, Command.ERASE)))
    for pressed, seconds in ((False, 0.1), (True, 0.9), (False, 0.1), (True, 0.9), (False, 0)):
        rig.simulator.hold_low(BUTTON, pressed)
        rig.simulator.run(int(seconds * SECOND) + 1)
    assert not rig.simulator.receive()
    assert rig.power_cycle().info().key_state == "ready"
    client_with(rig, PIN).erase()
    assert (rig.device.info().pin, rig.device.info().key_state) == ("none", "none")


def test_with_touch_each_signature_waits_while_the_led_blinks(seed_rig):
    rig, asked, lit = protect(seed_rig, touch=True), [], []
    assert rig.device.info().touch
    rig.device.prepare_provisioned()
    rig.device.use_pin(PIN, asked.append)
    read = rig.port.read

    def press_late():
        if len(asked) > len(lit):
            lit.append(set())
            for _ in range(8):
                rig.simulator.run(SECOND // 20)
                lit[-1].add(rig.simulator.read_port(PORT_OF_LED)[1] & 1)
            assert not rig.simulator.receive()
            rig.simulator.hold_low(BUTTON)
        replies = read()
        rig.simulator.hold_low(BUTTON, False)
        return replies

    rig.port.read = press_late
    for is_prepared in (True, False):
        signed = rig.device.sign_provisioned(MESSAGE)
        assert rig.accepts(signed.signature) and signed.prepared == is_prepared
    rig.device.set_pin(OTHER_PIN)
    assert rig.device.info().touch
    rig.device.set_pin(None, touch=False)
    assert lit == [{0, 1}] * 3
    assert signs(rig, OTHER_PIN)


def test_one_press_serves_one_request(seed_rig):
    rig = protect(seed_rig, touch=True)
    rig.simulator.hold_low(BUTTON)
    read, answered_while_held = rig.port.read, []

    def let_go_late():
        if asked:
            asked.clear()
            rig.simulator.run(SECOND // 2)
            answered_while_held.append(bool(rig.simulator.receive()))
            rig.simulator.hold_low(BUTTON, False)
            rig.simulator.run(SECOND // 20)
            rig.simulator.hold_low(BUTTON)
        return read()

    rig.device.use_pin(PIN, (asked := []).append)
    rig.port.read = let_go_late
    for _ in range(2):
        assert rig.accepts(rig.device.sign_provisioned(MESSAGE).signature)
    assert answered_while_held == [False, False]


@pytest.mark.slow
def test_a_new_key_asks_for_no_press_that_could_no_longer_stop_it(make_rig):
    rig, asked = make_rig(DERIVING), []
    rig.device.set_pin(PIN, touch=True)
    rig.device.use_pin(PIN, asked.append)
    assert rig.device.generate_key().key_id.hex() == rig.device.info().key_id and not asked
    with pytest.raises(InputError, match="touch must be of type bool"):
        rig.device.set_pin(None, touch="no")


@pytest.mark.slow
def test_without_a_press_nothing_happens(seed_rig):
    rig = protect(seed_rig, touch=True)
    for act in (
        lambda: signs(rig),
        lambda: client_with(rig, PIN).remove_pin(),
        lambda: rig.connect().erase(),
    ):
        with pytest.raises(PinError, match="button in vain"):
            act()
    info = rig.connect().info()
    assert (info.touch, info.pin_tries_left, info.key_state) == (True, 8, "ready")


# ---- On the line ----


def replay(rig, frames):
    replies = rig.exchange(Frame(frames[0].sequence - 1 & 255, Command.HELLO, b"\1abcd"), *frames)
    return [Status(reply.code) for reply in replies[1:]]


def test_what_is_heard_holds_no_pin_and_replays_to_nothing(seed_rig):
    rig = seed_rig
    rig.device.provision(*rig.secret())
    heard = overhear(rig)
    rig.device.set_pin(PIN)
    setting = heard()
    rig.device.sign_provisioned(MESSAGE)
    rig.device.set_pin(OTHER_PIN)
    rig.device.sign_provisioned(MESSAGE)
    frames = heard()
    line = b"".join(frame.payload for frame in frames)
    assert PIN.encode() not in line and OTHER_PIN.encode() not in line

    key = rig.simulator.read_eeprom(0, COUNTER_ADDRESS)
    open_to_all = (Command.PIN_STATE, Command.MESSAGE_START, Command.PIN_TRY)
    for attempt in (setting, frames[-5:]):
        for frame, status in zip(attempt, replay(rig, attempt), strict=True):
            assert frame.code in open_to_all or status != Status.OK
    assert rig.simulator.read_eeprom(0, COUNTER_ADDRESS) == key and signs(rig, OTHER_PIN)


def unmask(masked, mask):
    return bytes(a ^ b for a, b in zip(masked, mask, strict=True))


def follow(frames):
    """Each proof's password, with the verifier that it answers and the one that it brings."""
    verifier, transcript = pin_proofs.NO_VERIFIER, b""
    for _, command, payload in frames:
        if command == Command.PIN_PROOF:
            mask = pin_proofs.absorb(verifier, transcript)
            password = unmask(payload[38:54], pin_proofs.absorb(mask, payload[:38]))
            yield password, verifier, (verifier := unmask(payload[:16], mask))
        else:
            earlier = pin_proofs.EMPTY if command == Command.PIN_STATE else transcript
            transcript = pin_proofs.absorb_request(earlier, command, payload)


@pytest.mark.parametrize("cut_at_write", [None, 2])
def test_whoever_follows_every_proof_from_the_first_has_only_spent_passwords(
    seed_rig, cut_at_write
):
    """Even one that the token never got to store as spent."""
    rig = seed_rig
    rig.device.provision(*rig.secret())
    heard = overhear(rig)
    rig.device.set_pin(PIN)
    rig.simulator.cut_power_at(cut_at_write, 0)
    with pytest.raises(PowerCut) if cut_at_write else contextlib.nullcontext():
        rig.device.sign_provisioned(MESSAGE)
    *_, (password, answered, brought) = proofs = list(follow(heard()))
    assert len(proofs) == 3 and pin_proofs.absorb(pin_proofs.EMPTY, password) == answered
    verifier = answered if cut_at_write else brought
    rig.power_cycle()
    assert newest_entry(rig.simulator.read_eeprom()).verifier == verifier

    for counts_a_try, known in itertools.product((False, True), (password, answered, brought)):
        state = rig.connect().client.pin.read_state()
        if counts_a_try:
            rig.link.request(Command.PIN_TRY)
        mask = pin_proofs.absorb(verifier, rig.link.transcript)
        bound = bytes(16) + state.label + bytes(16)
        proof = bound + unmask(known, pin_proofs.absorb(mask, bound))
        assert rig.answer_to(Command.PIN_PROOF, proof) == Status.WRONG_PIN
    assert signs(rig)


def altering(rig, command, change):
    def on_write(data):
        (frame,) = Splitter().feed(data)
        return encode(change(frame)) if frame.code == command else data

    rig.port.on_write = on_write


def flipping(index):
    def change(frame):
        payload = bytearray(frame.payload)
        payload[index] ^= 1
        return frame._replace(payload=bytes(payload))

    return change


@pytest.mark.parametrize(
    ("command", "change"),
    [
        (Command.MESSAGE_START, flipping(95)),
        (Command.MESSAGE_MORE, flipping(0)),
        (Command.MESSAGE_MORE, lambda frame: frame._replace(payload=frame.payload + b"\0")),
        (Command.MESSAGE_MORE, lambda frame: frame._replace(code=Command.MESSAGE_START)),
        *((Command.PIN_PROOF, flipping(index)) for index in (0, 16, 22, 38)),
        (Command.SIGN_PROVISIONED, flipping(0)),
        (Command.SIGN_PROVISIONED, lambda frame: frame._replace(code=Command.SIGN)),
    ],
)
def test_a_proof_serves_only_what_its_owner_sent(rig, command, change):
    altering(rig, command, change)
    with pytest.raises((PinError, Refused), match=r"wrong PIN|no proof"):
        rig.device.sign_provisioned(MESSAGE * 4)
    rig.port.on_write = lambda data: data
    assert signs(rig)


def test_a_proof_serves_only_the_next_request(rig):
    heard = overhear(rig)
    rig.device.sign_provisioned(MESSAGE)
    own = heard()[-1].payload[:16]
    rig.link.request(Command.MESSAGE_START, b"another")
    assert rig.answer_to(Command.SIGN_PROVISIONED, own) == Status.NEEDS_PIN

    rig.client.send_message([MESSAGE])
    rig.client.pin._prove(rig.client.pin._state, rig.link.hash_of(Command.SIGN_PROVISIONED, own))
    rig.link.request(Command.MESSAGE_MORE, b"and more")
    assert rig.answer_to(Command.SIGN_PROVISIONED, own) == Status.NEEDS_PIN


def test_a_repeated_proof_counts_once(rig):
    rig.port.on_write = lambda data: data * 2
    guess(rig)
    assert tries_left(rig) == 7 and signs(rig)


# ---- Power cuts ----


def after_each_cut(rig, act, every=1):
    """Yields after `act` was cut at each write in turn: before it, after it, and torn."""
    start = rig.simulator.read_eeprom()
    for step in itertools.count(1, every):
        for seed in (0, 1, 2 + step):
            rig.simulator.write_eeprom(0, start)
            rig.power_cycle()
            rig.simulator.cut_power_at(step, seed)
            try:
                act()
            except PowerCut:
                rig.power_cycle()
                yield
            else:
                assert step > 1
                rig.simulator.cut_power_at(None)
                return


EVERY_FAMILY = pytest.mark.parametrize(
    ("chip", "every"),
    [
        ("atxmega128a1", 1),
        pytest.param("atmega2560", 5, marks=pytest.mark.slow),
        pytest.param("avr128da48", 5, marks=pytest.mark.slow),
    ],
)


def test_a_proof_is_checked_only_just_after_its_try_was_counted(rig):
    def answer(*before):
        state = rig.client.pin.read_state()
        for command in before:
            rig.link.request(command)
        tries = state.tries_left + (Command.PIN_TRY not in before)
        return rig.answer_to(Command.PIN_PROOF, proof_for(rig, state, tries))

    assert answer(Command.PIN_TRY, Command.INFO) == Status.WRONG_PIN
    assert answer() == Status.WRONG_PIN
    rig.client.pin.read_state()
    rig.link.request(Command.PIN_TRY)
    assert rig.power_cycle().info().pin_tries_left == 6
    assert answer() == Status.WRONG_PIN
    assert answer(Command.PIN_TRY) == Status.OK and tries_left(rig) == 8


def test_a_supply_that_fails_at_each_proof_costs_one_try_a_run(rig):
    def reset_at_a_proof(data):
        if [frame.code for frame in Splitter().feed(data)] == [Command.PIN_PROOF]:
            rig.simulator.power_cycle()
            rig.simulator.run_until_idle()
        return data

    rig.port.on_write = reset_at_a_proof
    with pytest.raises(DeviceError, match="one of its 8 tries"):
        rig.device.sign_provisioned(MESSAGE)
    rig.port.on_write = lambda data: data
    assert rig.device.info().pin_tries_left == 7
    assert rig.accepts(rig.device.sign_provisioned(MESSAGE).signature)


@EVERY_FAMILY
def test_no_cut_gives_a_try_back_or_loses_the_pin(make_rig, chip, every):
    rig = protect(make_rig(plan_for(SEED, CHIPS[chip])))
    guess(rig, 3)
    assert {tries_left(rig) for _ in after_each_cut(rig, lambda: guess(rig), every)} <= {4, 5}
    left = set()
    for _ in after_each_cut(rig, lambda: signs(rig), every):
        left.add(tries_left(rig))
        assert signs(rig)
    assert left == {3, 4, 8}


@EVERY_FAMILY
def test_a_cut_leaves_the_old_pin_or_the_new(make_rig, chip, every):
    def works(pin):
        try:
            return signs(rig, pin)
        except (PinError, InputError):
            return False

    rig = make_rig(plan_for(SEED, CHIPS[chip]))
    rig.device.provision(*rig.secret())
    for old, new in ((None, PIN), (PIN, OTHER_PIN), (OTHER_PIN, None)):

        def change(old=old, new=new):
            device = client_with(rig, old)
            device.set_pin(new) if new else device.remove_pin()

        left = {
            "old" if works(old) and (new or not works(None)) else works(new) and "new"
            for _ in after_each_cut(rig, change, every if new else every**2)
        }
        assert left == {"old", "new"}


@EVERY_FAMILY
def test_a_cut_erase_never_leaves_the_key_without_its_pin(make_rig, chip, every):
    rig = protect(make_rig(plan_for(SEED, CHIPS[chip])))
    for _ in after_each_cut(rig, lambda: client_with(rig, PIN).erase(), every**2):
        if rig.device.info().pin == "none":
            assert not holds_part_of(rig.simulator.read_eeprom(), rig.seed())


def test_a_decayed_entry_or_a_lost_counter_opens_nothing(rig):
    counter = rig.device.info().counter
    rig.flip_eeprom(COUNTER_ADDRESS + counter * EEPROM_PAGE_BYTES + 30)
    assert rig.connect().info().pin == "set" and signs(rig)
    rig.simulator.write_eeprom(COUNTER_ADDRESS, bytes(rig.plan.chip.eeprom - COUNTER_ADDRESS))
    for act in (lambda: signs(rig, None), lambda: rig.connect().set_pin(OTHER_PIN)):
        with pytest.raises(DeviceError, match="counter is blank"):
            act()


def test_the_pin_goes_round_the_counters_ring(rig):
    for _ in range(21):
        rig.device.sign_provisioned(b"")
    assert rig.device.info().counter > len(pin_entries(rig)) == 58
    assert signs(rig)


@pytest.mark.slow
def test_the_button_of_other_boards(make_rig):
    rig = protect(make_rig(plan_for(SEED, CHIPS["avr128da48"])), touch=True)
    rig.simulator.tap("PC7")
    assert signs(rig)
    rig = protect(make_rig(plan_for(SEED, CHIPS["atmega2560"])))
    with pytest.raises(InputError, match="no button"):
        rig.device.set_pin(None, touch=True)
    assert rig.answer_to(Command.ERASE) == Status.NO_BUTTON
    assert "flash --force" in str(guess(rig, 8))
