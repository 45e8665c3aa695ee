"""The move to a faster rate, behind a simulated bridge that garbles what it cannot pass."""

import pytest

from mqavr.chips import CHIPS
from mqavr.plans import plan_for
from mqavr.serial_client.link import Timing
from support.link_rig import MESSAGE, SALT, SEED, SteppedPort

LONG_MESSAGE = MESSAGE * 30


class BridgedPort(SteppedPort):
    def __init__(self, simulator, most_baud):
        super().__init__(simulator)
        self.most_baud, self.baud = most_baud, 115200
        self.set_baud(self.baud)

    def set_baud(self, baud):
        self.simulator.run_until_idle()
        self.baud = baud
        self.simulator.set_bridge(self.most_baud, baud)


@pytest.fixture
def bridged(make_rig):
    def make(most_baud, chip="atxmega128a1"):
        rig = make_rig(plan_for(SEED, CHIPS[chip]))
        rig.port = BridgedPort(rig.simulator, most_baud)
        rig.connect()
        rig.link._timing = Timing(resend=0.02, silence=0.3)
        rig.link.offer_rates(rig.client.build.rates)
        rig.device.load_secret(*rig.secret())
        return rig

    return make


def signs(rig):
    return rig.device.sign(LONG_MESSAGE, SALT).signature == rig.reference_signature(LONG_MESSAGE)


@pytest.mark.parametrize("most_baud", [115200, 500_000, 4_000_000])
def test_the_fastest_rate_that_passes_is_taken(bridged, most_baud):
    rig = bridged(most_baud)
    info = rig.device.info()
    assert len(info.rates) > 1
    assert info.line_baud == max(rate for rate in info.rates if rate <= most_baud)
    assert signs(rig)


@pytest.mark.slow
@pytest.mark.parametrize("chip", ["atxmega384c3", "atmega2560", "avr128da48"])
def test_each_family_keeps_up_with_its_fastest_rate_and_leaves_it(bridged, chip):
    rig = bridged(4_000_000, chip)
    assert signs(rig)
    assert rig.link.baud == rig.client.build.rates[-1]
    assert rig.connect().info().line_baud == 115200


@pytest.mark.parametrize("at_frame", [0, 4, 10])
def test_both_fall_back_when_the_line_fails(bridged, at_frame):
    rig = bridged(4_000_000)
    frames = iter(range(at_frame, -1, -1))

    def write(data):
        if next(frames, None) == 0:
            rig.port.most_baud = 115200
            rig.port.set_baud(rig.port.baud)
        return data

    rig.port.on_write = write
    assert signs(rig)
    assert rig.device.info().line_baud == 115200


def test_a_reset_at_the_fast_rate_is_survived(bridged):
    rig = bridged(4_000_000)
    rig.simulator.power_cycle()
    assert signs(rig)


def test_the_next_host_reaches_a_device_that_was_left_at_a_fast_rate(bridged):
    rig = bridged(4_000_000)
    assert rig.port.baud > 115200
    assert rig.connect().info().line_baud == 115200
