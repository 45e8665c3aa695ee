"""The RAM of the library alone, in the least program that signs or verifies."""

from pathlib import Path

from mqavr.build import BuildOptions, build_program
from mqavr.device.flash_map import LOWEST_KEY_ADDRESS
from mqavr.errors import DeviceError
from mqavr.samples import sample, sample_keys
from mqavr.schemes.base import Scheme
from mqavr.serial_client.protocol import LIBRARY_OK
from mqavr.simulator import Simulator


def library_ram(scheme: Scheme, options: BuildOptions, signing: bool) -> int:
    """Static data plus the stack's peak. It includes the message's state and the signature."""
    secret, public = sample_keys(scheme.name)
    signature = scheme.sign(secret.data, [], sample(scheme).salt)
    flags = [f"-DFOOTPRINT_SIGNS={signing:d}", f"-DFOOTPRINT_KEY={LOWEST_KEY_ADDRESS}"]
    elf = build_program(scheme, [Path(__file__).with_suffix(".c")], options, flags)
    with Simulator(elf) as simulator:
        simulator.write_sram(simulator.symbol("signature"), signature)
        if signing:
            key = scheme.device_secret(secret.data)
            address = LOWEST_KEY_ADDRESS.to_bytes(4, "little")
            simulator.write_sram(simulator.symbol("key"), key.seed + address)
        flash = key.flash if signing else scheme.device_public(public.data)
        simulator.write_flash(LOWEST_KEY_ADDRESS, flash)
        simulator.run_until("_exit")
        if simulator.read_sram(simulator.symbol("outcome"), 1)[0] != LIBRARY_OK:
            raise DeviceError(f"the library failed; check it with `mqavr kat {scheme.name}`")
        return simulator.static_ram + simulator.stack_peak
