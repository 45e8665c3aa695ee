"""The RAM of the library alone, in the least program that signs or verifies."""

from pathlib import Path

from mqavr.build import build_program
from mqavr.device.flash_map import lowest_key_address
from mqavr.errors import DeviceError
from mqavr.plans import Plan
from mqavr.samples import sample, sample_keys
from mqavr.serial_client.protocol import LIBRARY_OK
from mqavr.simulator import Simulator


def library_ram(plan: Plan, signing: bool) -> int:
    """Static data plus the stack's peak. It includes the message's state and the signature."""
    scheme, key_address = plan.scheme, lowest_key_address(plan.chip)
    secret, public = sample_keys(scheme.name)
    signature = scheme.sign(secret.data, [], sample(scheme).salt)
    flags = [f"-DFOOTPRINT_SIGNS={signing:d}", f"-DFOOTPRINT_KEY={key_address}"]
    elf = build_program(plan, [Path(__file__).with_suffix(".c")], flags)
    with Simulator(elf, chip=plan.chip) as simulator:
        simulator.write_sram(simulator.symbol("signature"), signature)
        if signing:
            key = plan.device_secret(secret.data)
            address = key_address.to_bytes(4, "little")
            simulator.write_sram(simulator.symbol("key"), key.seed + address)
        flash = key.flash if signing else plan.device_public(public.data)
        simulator.write_flash(key_address, flash)
        simulator.run_until("_exit")
        if simulator.read_sram(simulator.symbol("outcome"), 1)[0] != LIBRARY_OK:
            raise DeviceError(f"the library failed; check it with `mqavr kat {scheme.name}`")
        return simulator.static_ram + simulator.stack_peak
