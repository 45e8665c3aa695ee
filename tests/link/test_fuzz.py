"""Random input for the device's parser, on the PC with sanitizers and in the simulator, and for
the host's reply parser."""

import random
import subprocess
from collections import Counter
from pathlib import Path
from types import SimpleNamespace

import pytest

from mqavr.build import set_tag
from mqavr.chips import DEFAULT_CHIP
from mqavr.device import Device
from mqavr.device.flash_map import FlashMap
from mqavr.errors import MqavrError
from mqavr.layouts import key_flash
from mqavr.serial_client import Client, Link
from mqavr.serial_client.framing import Frame, Splitter, encode
from mqavr.serial_client.link import Timing
from mqavr.serial_client.protocol import Command, Status
from mqavr.toolchain import source_dir
from support.link_rig import MESSAGE, SALT, holds_part_of
from support.pins import BUTTON

NATIVE = Path(__file__).parent / "native"
SEED = bytes(range(101, 133))
KEY_ID = b"fuzz key"


def campaign(quick, thorough):
    return pytest.mark.parametrize("count", [quick, pytest.param(thorough, marks=pytest.mark.slow)])


def native_plan(streamed):
    """The sizes in native/mqavr_params.h."""
    return SimpleNamespace(
        name="native",
        chip=DEFAULT_CHIP,
        can_sign=streamed != "signature",
        layout=SimpleNamespace(
            key_flash=key_flash(DEFAULT_CHIP),
            secret_flash_bytes=501,
            sign_check_bytes=0,
            public_bytes=700,
            public_streamed=streamed == "key",
            signature_streamed=streamed == "signature",
        ),
        scheme=SimpleNamespace(signature_bytes=300, salt_bytes=32),
    )


def pieces(command, data):
    return [(command, data[start : start + 96]) for start in range(0, len(data), 96)]


def script(rng, plan):
    """The requests of one proper operation, to be bent afterwards."""
    slots = FlashMap.of(plan)
    message = [(Command.MESSAGE_START, rng.randbytes(rng.randrange(97)))]
    message += pieces(Command.MESSAGE_MORE, rng.randbytes(rng.randrange(200)))
    key = SEED + KEY_ID + bytes([rng.random() < 0.5])
    slot = rng.choice([slots.public, slots.session, slots.provisioned])
    data = (SEED * 30)[: slot.data_bytes] if slot.data_bytes < 900 else b""
    header = slot.header(data.ljust(slot.data_bytes), KEY_ID)
    streamed = plan.layout.public_streamed or plan.layout.signature_streamed
    held = plan.scheme.salt_bytes if plan.layout.signature_streamed else plan.scheme.signature_bytes
    verify = pieces(Command.SIGNATURE, rng.randbytes(held))
    verify.append((Command.VERIFY, (700 * streamed).to_bytes(4, "little")))
    size = rng.choice([1, 4, 50, 96]) if rng.random() < 0.05 else 4
    verify += [(Command.STREAM, bytes(size))] * rng.choice([0, 3, 3, 3, 175]) * streamed
    new_key = [(Command.NEW_SEED, rng.randbytes(32)), (Command.PUBLIC_KEY, rng.randbytes(1))]
    new_key += [(Command.STREAM, b"")] * rng.randrange(5)
    new_key.append((Command.KEEP_SEED, KEY_ID + rng.randbytes(16) + bytes([rng.random() < 0.3])))
    return rng.choice(
        [
            [(Command.HELLO, b"\x01abcd")],
            [(rng.choice([Command.BYE, Command.INFO, Command.INFO, Command.ERASE]), b"")],
            [*message, *verify],
            [*message, (Command.SIGN, rng.randbytes(plan.scheme.salt_bytes))],
            [*message, (Command.SIGN_PROVISIONED, rng.randbytes(16))],
            [(Command.PREPARE, rng.randbytes(32))],
            [(Command.PREPARE_PROVISIONED, rng.randbytes(16) + bytes([rng.random() < 0.5]))],
            [(Command.LOAD_SEED, key)],
            [(Command.BUILD, b""), (Command.SET_RATE, bytes([rng.choice([0, 200])]))],
            [(Command.SLOT_OPEN, bend(rng, header)[: len(header)].ljust(len(header)))],
            new_key[rng.randrange(2) :],
            [(Command.PROVISION, key + rng.randbytes(16) + bytes([rng.random() < 0.3]))],
            [(Command.DERIVE, bytes([rng.randrange(4)]) + KEY_ID)],
            [
                (Command.SLOT_OPEN, header),
                *pieces(Command.SLOT_WRITE, data),
                (Command.SLOT_CLOSE, header),
            ],
        ]
    )


def bend(rng, data):
    """Flip, drop, double, cut or lengthen."""
    at = rng.randrange(len(data) + 1)
    return rng.choice(
        [
            data[:at] + rng.randbytes(1) + data[at + 1 :],
            data[:at] + data[at + 1 :],
            data[: at + 1] + data[at:],
            data[:at],
            data + rng.randbytes(rng.randrange(300)),
        ]
    )


def hostile_frames(rng, plan, count):
    """Proper operations with wrong commands, payloads, order and framing mixed in."""
    sequence = produced = 0
    while produced < count:
        requests = script(rng, plan)
        if produced == 0 or rng.random() < 0.05:
            requests.insert(0, (Command.HELLO, b"\x01abcd"))
        hostility = rng.choice([0, 0, 0.3])
        for command, payload in requests:
            if rng.random() < hostility / 3:
                command = rng.choice([rng.randrange(256), rng.choice(list(Command))])
            if rng.random() < hostility:
                payload = bend(rng, payload)[:96]
            sequence = (sequence + 1) % 256
            wire = encode(Frame(sequence, command, payload))
            if rng.random() < hostility:
                stray = encode(Frame(rng.randrange(256), Command.INFO))
                yield (
                    rng.choice([bend(rng, wire), rng.randbytes(rng.randrange(120)), stray]) + b"\0"
                )
                produced += 1
            yield wire
            produced += 1


def build_native(folder, streamed, replaced=None):
    firmware = source_dir("firmware")
    sources = {path.name: path for path in (firmware / "c/app").glob("*.c")} | (replaced or {})
    defines = {
        "SET_TAG": f"{set_tag('native')}UL",
        "BOARD_BAUD": 115200,
        "MQAVR_KEY_STREAMED": int(streamed == "key"),
        "MQAVR_SIGNATURE_STREAMED": int(streamed == "signature"),
    }
    command = ["gcc", "-g", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
    command += ["-Wall", "-Wextra", "-Werror", "-o", folder / "device"]
    command += [f"-I{path}" for path in (NATIVE, firmware, firmware / "include", firmware / "c")]
    command += [f"-D{name}={value}" for name, value in defines.items()]
    command += [*sources.values(), *NATIVE.glob("*.c"), firmware / "c/core/fingerprint.c"]
    subprocess.run(command, check=True)
    return folder / "device"


def run_native(program, streamed, count):
    frames = b"".join(hostile_frames(random.Random(count), native_plan(streamed), count))
    farewell = b"".join(b"\0" + encode(Frame(n, Command.HELLO, b"\x01last")) for n in range(99))
    return subprocess.run(
        [program],
        input=frames + farewell,
        capture_output=True,
        timeout=900,
        env={"ASAN_OPTIONS": "detect_leaks=0"},
    )


@campaign(15_000, 340_000)
@pytest.mark.parametrize("streamed", ["nothing", "key", "signature"])
def test_the_application_under_sanitizers(tmp_path, streamed, count):
    result = run_native(build_native(tmp_path, streamed), streamed, count)
    assert result.returncode == 0, result.stderr.decode()
    replies = Splitter().feed(result.stdout)
    assert None not in replies
    # A flood may have swallowed the very last ones.
    assert any(reply.payload.startswith(b"\x01last") for reply in replies[-30:])
    assert not holds_part_of(b"".join(reply.payload for reply in replies), SEED)

    reached = Counter(Status(reply.code) for reply in replies)
    assert reached[Status.OK] + reached[Status.MORE] > count / 4
    expected = {Status.BAD_FRAME, Status.BAD_REQUEST, Status.WRONG_LAYOUT}
    expected |= {
        "nothing": {
            Status.NO_KEY,
            Status.FAULT,
            Status.SIGN_FAILED,
            Status.KEY_EXISTS,
            Status.SLOT_TAKEN,
            Status.NO_ENTROPY,
        },
        "key": {Status.MORE, Status.WRONG_STREAM},
        "signature": {Status.MORE, Status.UNSUPPORTED},
    }[streamed]
    assert expected <= set(reached)


def test_the_sanitizers_catch_a_missing_bounds_check(tmp_path):
    source = (source_dir("firmware") / "c/app/verifying.c").read_text()
    broken = source.replace("length > HELD_SIGNATURE_BYTES", "length > 9999")
    assert broken != source
    (tmp_path / "verifying.c").write_text(broken)
    program = build_native(tmp_path, "nothing", {"verifying.c": tmp_path / "verifying.c"})
    assert b"AddressSanitizer" in run_native(program, "nothing", 15_000).stderr


@campaign(1_000, 30_000)
def test_the_firmware_in_the_simulator(seed_rig, count):
    """The simulator stops the chip on any stray access."""
    rng = random.Random(count)
    code = seed_rig.simulator.read_flash(0, FlashMap.of(seed_rig.plan).start)
    frames = list(hostile_frames(rng, seed_rig.plan, count))
    replies = []
    while frames:
        burst = rng.choice([1] * 30 + [2, 2, 9])
        replies += seed_rig.exchange(b"".join(frames[:burst]))
        del frames[:burst]
    assert None not in replies
    assert sum(reply.code == Status.OK for reply in replies) > count / 10
    assert not holds_part_of(b"".join(reply.payload for reply in replies), SEED)
    assert seed_rig.simulator.read_flash(0, len(code)) == code
    if seed_rig.connect().info().pin != "none":  # Any bytes of a proof's length set a first one.
        seed_rig.simulator.tap(BUTTON)
        seed_rig.device.erase()
    seed_rig.device.load_secret(*seed_rig.secret())
    assert seed_rig.device.sign([MESSAGE], SALT).signature == seed_rig.reference_signature()


class LyingPort:
    """Answers each request like the device, but often with a bent payload or status."""

    name = "the liar"

    def __init__(self, rng, answers):
        self.rng, self.answers = rng, answers
        self.pending = b""
        self.replies = 0

    def set_baud(self, baud):
        pass

    def write(self, data):
        rng = self.rng
        for request in Splitter().feed(data):
            status, payload = self.answers.get(request.code, (Status.OK, b""))
            if rng.random() < 0.2:
                payload = rng.choice([bend(rng, payload), rng.randbytes(len(payload))])
            if rng.random() < 0.05:
                status = rng.choice([Status.MORE, Status.NO_SESSION, rng.randrange(4, 256)])
            if request.code == Command.HELLO:
                payload = payload[:1].ljust(1) + request.payload[1:] + payload[5:]
            wire = encode(Frame(request.sequence, status, payload))
            if rng.random() < 0.2:
                self.pending += bend(rng, wire) + b"\0"
                self.replies += 1
            self.pending += wire
            self.replies += 1

    def read(self):
        data, self.pending = self.pending, b""
        return data


@campaign(10_000, 1_000_000)
def test_the_host_survives_any_reply(seed_rig, count):
    operations = [
        lambda device: device.info(),
        lambda device: device.prepare_provisioned(),
        lambda device: device.sign_provisioned([MESSAGE * 9]),
        lambda device: device.client.verify(bytes(65), bytes(300)),
        lambda device: device.erase(),
    ]
    seed_rig.device.provision(*seed_rig.secret())
    answers = {
        Command.HELLO: b"\x01abcd",
        Command.BUILD: b"",
        Command.INFO: b"",
        Command.PREPARE_PROVISIONED: bytes(17),
        Command.PIN_STATE: bytes(16),
        Command.MESSAGE_START: b"",
        Command.MESSAGE_MORE: b"",
        Command.SIGN_PROVISIONED: bytes(16),
    }
    for sequence, (command, payload) in enumerate(answers.items()):
        answers[command] = seed_rig.exchange(Frame(sequence, command, payload))[0][1:]
    answers[Command.VERIFY] = (Status.MORE, b"\xc8\0")
    answers[Command.STREAM] = (Status.OK, bytes(13))

    port = LyingPort(random.Random(count), answers)
    outcomes = Counter()
    while port.replies < count:
        try:
            client = Client(Link(port, [115200], lambda line: None, Timing(silence=0.5)))
            port.rng.choice(operations)(Device(seed_rig.plan, client, None, lambda *_: None))
            outcomes["done"] += 1
        except MqavrError as error:
            assert "\n" not in str(error)
            outcomes["refused"] += 1
    assert min(outcomes["done"], outcomes["refused"]) > count / 100


def test_endless_bytes_without_a_frame_take_bounded_memory():
    splitter = Splitter()
    for _ in range(1000):
        assert splitter.feed(b"x" * 10_000) == []
    assert len(splitter._unfinished) < 2000
    assert splitter.feed(b"\0" + encode(Frame(1, 2))) == [None, Frame(1, 2)]
