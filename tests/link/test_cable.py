"""The client on real pseudo-terminals: noise, resets, unplugging, and ports that will not open."""

import errno
import itertools
import os
import random
import signal
import time
import tracemalloc
from contextlib import closing
from types import SimpleNamespace

import pytest
import serial
from serial.tools import list_ports

from mqavr.device import open_device
from mqavr.errors import DeviceError
from mqavr.plans import plan_for
from mqavr.serial_client import Link, Port, find_port, ports
from mqavr.serial_client.framing import Frame, Splitter, encode
from mqavr.serial_client.link import Timing
from mqavr.serial_client.protocol import Command
from support.cable import Cable
from support.command_line import refusal
from support.link_rig import MESSAGE, SALT, STORED, holds_part_of

LONG_MESSAGE = random.Random(0).randbytes(4000)


@pytest.fixture
def cable(seed_rig, tmp_path):
    with Cable(seed_rig.simulator, tmp_path / "port") as cable:
        yield cable


def signs_correctly(rig, cable, message=None, **options):
    with open_device(rig.plan, str(cable.path), **options) as device:
        device.load_secret(*rig.secret())
        signature = device.sign(message or [LONG_MESSAGE], SALT).signature
    return signature == rig.reference_signature(LONG_MESSAGE)


def on_nth_write(number, action):
    """A filter that runs `action` in place of passing that write on."""
    writes = itertools.count(1)

    def act(data):
        if next(writes) != number:
            return data
        action()
        return b""

    return act


@pytest.mark.parametrize("fault", ["dropped", "doubled", "flipped"])
def test_damaged_bytes_in_both_directions(seed_rig, cable, fault):
    rng = random.Random(fault)
    hits = []

    def noise(rate):
        def damage(byte):
            if rng.random() >= rate:
                return [byte]
            hits.append(byte)
            return {"dropped": [], "doubled": [byte] * 2}.get(fault, [byte ^ 1 << rng.randrange(8)])

        return lambda data: bytes(itertools.chain.from_iterable(map(damage, data)))

    cable.to_device, cable.to_host = noise(1 / 400), noise(1 / 100)
    assert signs_correctly(seed_rig, cable)
    assert len(hits) > 5


def test_boot_text_stale_frames_and_a_reset_on_opening(seed_rig, cable):
    def reset():
        seed_rig.simulator.reset()
        stale = b"".join(encode(Frame(sequence, 0, bytes(61))) for sequence in range(0, 256, 16))
        cable.tell_host(b"Bootloader v1.0\r\n" + stale + b"\x07half a fra")

    seed_rig.simulator.send(b"\x30AT+half a frame")
    cable.to_device = on_nth_write(1, reset)
    assert signs_correctly(seed_rig, cable)


def test_an_unplugged_cable_that_comes_back(seed_rig, cable):
    cable.to_device = on_nth_write(10, cable.replug)
    assert signs_correctly(seed_rig, cable, iter([LONG_MESSAGE]))


def test_a_reset_in_the_middle_starts_the_operation_again(seed_rig, cable):
    cable.to_device = on_nth_write(10, seed_rig.simulator.power_cycle)
    assert signs_correctly(seed_rig, cable)


def test_a_pipe_cannot_be_read_again_after_a_reset(seed_rig, cable):
    cable.to_device = on_nth_write(10, seed_rig.simulator.power_cycle)
    with pytest.raises(DeviceError, match="was reset"):
        signs_correctly(seed_rig, cable, iter([LONG_MESSAGE]))


@pytest.mark.parametrize("interrupted", [False, True])
def test_leaving_wipes_the_sessions_key(seed_rig, tmp_path, interrupted):
    def message():
        yield LONG_MESSAGE
        if interrupted:
            raise KeyboardInterrupt

    with Cable(seed_rig.simulator, tmp_path / "port") as cable:
        try:
            assert signs_correctly(seed_rig, cable, message())
        except KeyboardInterrupt:
            assert interrupted
    assert not holds_part_of(seed_rig.sram(), seed_rig.seed())


def test_the_trace_shows_frames_but_no_secret(seed_rig, cable):
    lines, reports = [], []
    options = {"trace": lines.append, "progress": lambda *report: reports.append(report)}
    with open_device(None, str(cable.path), **options) as device:
        device.load_secret(*seed_rig.secret())
        device.provision(*seed_rig.secret())
        device.sign([MESSAGE], SALT)
    trace = "\n".join(lines)
    assert "LOAD_SEED [41] (not shown)" in trace
    assert MESSAGE[:8].hex() in trace
    assert not holds_part_of(trace.encode(), seed_rig.seed().hex().encode())
    assert reports[-1] == ("message", 32, None)


def test_a_device_with_another_set_is_named(cable):
    with (
        pytest.raises(DeviceError, match=f"runs {STORED}-seed, not {STORED}; .* mqavr flash"),
        open_device(plan_for(STORED), str(cable.path)),
    ):
        pass


def test_a_silent_port_fails_and_a_bootloader_there_would_get_no_command(cable):
    heard = []
    cable.to_device = lambda data: heard.append(data) or b""
    with closing(Port(str(cable.path), 115200)) as port:
        for _ in range(10):
            with pytest.raises(DeviceError, match=r"no answer from .* at 115200 or 9600 baud"):
                Link(port, [115200, 9600], timing=Timing(resend=0.01, silence=0.05)).connect()
    sent = b"".join(heard)
    assert {frame.code for frame in Splitter().feed(sent)} == {Command.HELLO}
    assert not any(bytes([byte]).isalpha() for byte in sent)


def test_info_on_a_silent_port_names_the_token_and_the_loader(cable, monkeypatch):
    cable.to_device = lambda data: b""
    monkeypatch.setattr("mqavr.cli.info._KNOCKING_SECONDS", 0.05)
    monkeypatch.setattr("mqavr.device.connect._PORT_TIMING", Timing(resend=0.01, silence=0.05))
    told = refusal("info", "--target", cable.path, status=3)
    assert "mqavr flash" in told and "hold the button at a reset" in told


def test_time_outs_grow_with_the_work(cable):
    with closing(Port(str(cable.path), 115200)) as port:
        link = Link(port, [115200], timing=Timing(resend=0.05, silence=1))
        link.connect()
        back = time.monotonic() + 1.5
        cable.to_device = lambda data: data if time.monotonic() > back else b""
        assert link.request(Command.INFO, work_seconds=10).payload
        back = float("inf")
        with pytest.raises(DeviceError, match=r"no answer from .* for 1 s"):
            link.request(Command.INFO)


def test_a_dead_simulator_is_noticed(seed_rig):
    with open_device(seed_rig.plan) as device:
        os.kill(device.simulator.process.pid, signal.SIGKILL)
        with pytest.raises(DeviceError, match="simulator"):
            device.info()


def test_a_busy_port_names_the_fix(cable):
    with closing(Port(str(cable.path), 115200)), pytest.raises(DeviceError, match=r"busy; .*fuser"):
        Port(str(cable.path), 115200)


def test_missing_permission_names_the_group(tmp_path, monkeypatch):
    def deny(*_, **__):
        raise serial.SerialException(errno.EACCES, "Permission denied")

    monkeypatch.setattr(serial, "serial_for_url", deny)
    with pytest.raises(DeviceError, match=f"usermod -aG {tmp_path.group()} "):
        Port(str(tmp_path), 115200)


def test_what_is_no_port_is_refused(tmp_path):
    (tmp_path / "file").touch()
    for name, complaint in (
        (tmp_path / "absent", "there is no port"),
        (tmp_path / "file", "cannot use"),
        ("nonsense://", "cannot use"),
    ):
        with pytest.raises(DeviceError, match=complaint):
            Port(str(name), 115200)


def test_finding_the_port(seed_rig, cable, monkeypatch):
    plugged = [SimpleNamespace(device="modem", vid=0x1234), SimpleNamespace(device="S0", vid=None)]
    monkeypatch.setattr(list_ports, "comports", lambda: plugged)
    with pytest.raises(DeviceError, match=r"no Atmel board \(other USB serial ports: modem\)"):
        find_port()
    plugged.append(SimpleNamespace(device=str(cable.path), vid=0x03EB))
    with open_device(None, "auto") as device:
        assert device.scheme is seed_rig.scheme
    plugged.append(SimpleNamespace(device="second", vid=0x03EB))
    with pytest.raises(DeviceError, match="several boards"):
        find_port()


def test_an_arduino_is_found_and_its_bootloader_given_silence(cable, monkeypatch):
    plugged, pauses = [SimpleNamespace(device=str(cable.path), vid=0x03EB)], []
    monkeypatch.setattr(list_ports, "comports", lambda: plugged)
    monkeypatch.setattr(ports, "time", SimpleNamespace(sleep=pauses.append))
    Port(find_port(), 115200).close()
    assert pauses == []
    plugged[0].vid = 0x2341
    Port(find_port(), 115200).close()
    assert pauses == [ports.BOOTLOADER_SECONDS]


def test_behind_any_bridge_a_roused_bootloader_gets_its_silence(seed_rig, cable):
    """As on an Arduino Mega, whose bootloader stays until 5 s after the last byte."""
    stays_until = float("inf")

    def bootloader(data):
        nonlocal stays_until
        if time.monotonic() > stays_until:
            return data
        stays_until = time.monotonic() + 5
        return b""

    cable.to_device = bootloader
    with open_device(None, str(cable.path)) as device:
        assert device.scheme is seed_rig.scheme


@pytest.mark.parametrize("symptom", ["an empty read", "silence", "silence later"])
def test_a_serial_monitor_is_named_as_a_cause(cable, monkeypatch, symptom):
    """A second reader takes the replies, at times between the port's `select` and its `read`."""

    def empty_read(*_):
        raise serial.SerialException("device reports readiness to read but returned no data")

    monkeypatch.setattr(ports, "REPLUG_SECONDS", 0)
    with closing(Port(str(cable.path), 115200)) as port:
        link = Link(port, [115200])
        if symptom == "silence later":
            link.connect()
        link._timing = Timing(resend=0.05, silence=0.1)
        cable.to_host = lambda data: b""
        if symptom == "an empty read":
            monkeypatch.setattr(serial.Serial, "read", empty_read)
        with pytest.raises(DeviceError, match="serial monitor"):
            link.request(Command.INFO) if symptom == "silence later" else link.connect()


def test_a_long_message_takes_constant_memory(seed_rig):
    # Python keeps up to 2,000 freed tuples for reuse. Fill that store first, or it would count.
    seed_rig.client.send_message(bytes(1000) for _ in range(400))
    tracemalloc.start()
    try:
        seed_rig.client.send_message(bytes(1000) for _ in range(200))
        assert tracemalloc.get_traced_memory()[1] < 50_000
    finally:
        tracemalloc.stop()
