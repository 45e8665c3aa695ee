"""The board rows, the baud rates, and how much of the line a long message uses."""

import pytest

from mqavr.boards import BOARDS, CPU_HZ, baud_registers, find_board
from mqavr.device import build_firmware, open_device
from mqavr.errors import InputError
from mqavr.simulator import Simulator
from support.link_rig import DERIVING, MESSAGE, SALT, SEED

PORTS = {"C": 0x640, "E": 0x680, "Q": 0x7C0}


@pytest.mark.parametrize("board", BOARDS.values(), ids=BOARDS)
def test_each_board_signs_and_drives_only_its_own_pins(seed_rig, board):
    elf = build_firmware(seed_rig.plan, board=board)
    chip = "a1u" if board.part.endswith("u") else "a1"
    with Simulator(elf, chip=chip, usart=board.usart) as simulator:
        with open_device(None, simulator.port) as device:
            device.load_secret(*seed_rig.secret())
            started = simulator.seconds
            assert device.sign([MESSAGE], SALT).signature == seed_rig.reference_signature()
            assert simulator.seconds - started > 130 * 10 / board.baud
            assert (device.info().board, device.info().baud) == (board.name, board.baud)
        outputs = dict.fromkeys(PORTS, 0)
        outputs[board.usart[0]] |= 1 << board.tx_pin
        outputs[board.led_port] |= 1 << board.led_pin
        for port, pins in outputs.items():
            assert simulator.read_port(PORTS[port]) == (pins, pins), "TX idles high, the LED is off"
        assert simulator.hertz == CPU_HZ


@pytest.mark.parametrize("baud", [600, 9600, 57600, 115200, 460800, 921600, 1000000, 2000000])
def test_baud_registers_follow_the_manuals_formula(baud):
    control_a, control_b = baud_registers(baud)
    select, scale = (control_b & 15) << 8 | control_a, ((control_b >> 4) ^ 8) - 8
    assert -6 <= scale <= 0
    assert CPU_HZ / (16 * (2**scale * select + 1)) == pytest.approx(baud, rel=0.01)


@pytest.mark.parametrize("baud", [-1, 0, 50, 3_000_000])
def test_an_impossible_rate_is_refused(baud):
    with pytest.raises(InputError, match="cannot make"):
        baud_registers(baud)


def test_board_names():
    assert find_board("XMEGA-A1 xplained") is find_board("A1-Xplained")
    with pytest.raises(InputError, match="xplain, a1-xplained, a1u-xplained-pro"):
        find_board("uno")


def share_of_the_line(rig, length, poll_seconds=0.001):
    """In simulated time, for a host that looks at its port once a millisecond, as USB does."""
    polls = 0

    def poll():
        nonlocal polls
        polls += 1
        rig.simulator.run(int(CPU_HZ * poll_seconds))
        return rig.simulator.receive()

    rig.port.read = poll
    rig.client.send_message([bytes(length)])
    return length * 10 / rig.client.hello.baud / (polls * poll_seconds)


@pytest.mark.parametrize("name", [SEED, DERIVING])
def test_a_long_message_fills_the_line(make_rig, name):
    assert 0.9 < share_of_the_line(make_rig(name), 20_000) < 1


def test_waiting_for_each_reply_would_not_fill_the_line(seed_rig):
    seed_rig.link._window = 1
    assert share_of_the_line(seed_rig, 5_000) < 0.85
