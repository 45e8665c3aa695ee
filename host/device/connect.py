"""Opening a device by its target: the simulator, a port, or whichever board is plugged in."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress

from mqavr.boards import BOARDS, CPU_HZ, baud_registers
from mqavr.device.device import Device
from mqavr.device.firmware import build_firmware
from mqavr.device.key_loader import Reporter
from mqavr.errors import DeviceError, InputError
from mqavr.plans import Plan, plan_for
from mqavr.serial_client import Client, DeviceReset, Link, Port, Trace, find_port
from mqavr.serial_client.link import Timing
from mqavr.sets import SETS
from mqavr.simulator import Simulator

# Our own simulator loses no bytes and closes the port if it dies, but a busy PC slows it down.
_SIMULATOR_TIMING = Timing(resend=2.0, silence=10.0, slowdown=20.0)
_WORST_CYCLES_PER_KEY_BYTE = 1000
_WORST_CYCLES_PER_SIGNATURE_BYTE = 5000


def work_seconds(plan: Plan) -> float:
    """A generous bound on one computation, with portable kernels and several retries."""
    key_bytes = max(*plan.scheme.raw_public_sizes(), plan.public_layout_bytes)
    cycles = key_bytes * _WORST_CYCLES_PER_KEY_BYTE
    return (cycles + plan.scheme.signature_bytes * _WORST_CYCLES_PER_SIGNATURE_BYTE) / CPU_HZ


def _no_report(what: str, done: int, total: int | None) -> None:
    """Discard a progress report."""


def _agree_on_set(plan: Plan | None, running: str, port: str) -> Plan:
    if plan is None:
        if running not in SETS:
            raise DeviceError(
                f"the device on {port} runs the unknown set {running}; "
                "update mqavr, or replace the firmware with: mqavr flash"
            )
        return plan_for(running)
    if running != plan.name:
        raise DeviceError(
            f"the device on {port} runs {running}, not {plan.name}; "
            f"replace the firmware with: mqavr flash {plan.name}"
        )
    return plan


@contextmanager
def open_device(
    plan: Plan | None,
    target: str = "sim",
    *,
    baud: int | None = None,
    trace: Trace | None = None,
    progress: Reporter | None = None,
) -> Iterator[Device]:
    """Hold a session with "sim", "auto", a serial port or a pyserial URL.

    Without a plan, the device's own is taken. Without `baud`, each board's rate is tried."""
    if baud is not None:
        baud_registers(baud)
    bauds = [baud] if baud else sorted({board.baud for board in BOARDS.values()}, reverse=True)
    with ExitStack() as stack:
        simulator, timing = None, Timing()
        if target == "sim":
            if plan is None:
                raise InputError(
                    "a new simulator holds no key and no set; start one with: mqavr sim SET, "
                    "and name its port with --target"
                )
            elf = build_firmware(plan, baud=baud)
            simulator = stack.enter_context(Simulator(elf, chip=plan.chip))
            target, timing = simulator.port, _SIMULATOR_TIMING
        elif target == "auto":
            target = find_port()
        port = stack.enter_context(closing(Port(target, bauds[0])))
        try:
            client = Client(Link(port, bauds, trace, timing))
        except DeviceError:
            if simulator:
                simulator.check()
            raise
        plan = _agree_on_set(plan, client.hello.set_name, target)
        client.work_seconds = work_seconds(plan)
        device = Device(plan, client, simulator, progress or _no_report)
        try:
            yield device
        except BaseException:
            # The link may be anywhere in an exchange. A new session wipes the old one's secrets.
            if device.holds_session_secret and not simulator:
                with suppress(DeviceError):
                    client.reconnect()
            raise
        if device.holds_session_secret and not simulator:
            with suppress(DeviceReset):
                client.bye()
