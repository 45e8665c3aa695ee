"""Every kernel works wherever the linker puts it, and every key wherever it lies."""

import re

import pytest

from mqavr.build import FIRMWARE
from mqavr.chips import CHIPS, KB
from mqavr.errors import DeviceError
from mqavr.plans import BuildOptions, plan_for
from support.command_line import succeed
from support.sdk import library, link_calls, symbols, try_make

PLAIN, COMPACT = BuildOptions(), BuildOptions(compact=True)
BUILDS = [
    ("uov-21-28-seed", PLAIN),
    ("uov-21-28", COMPACT),
    ("uov-21-28", BuildOptions(check_bits=64)),
    ("uov01-21-28", PLAIN),
    ("uov01-21-28-seed", PLAIN),
    ("entts-5-20-28", PLAIN),
    ("entts-5-20-28-seed", PLAIN),
    ("uov-60-70-seed", PLAIN),
    ("mqsign-ss-46-72", BuildOptions(check_bits=64)),
    ("mqq-160", PLAIN),
    ("dualmodems-toy", PLAIN),
    ("uov-ip", PLAIN),
    ("uov-ip", BuildOptions(cache=100_000)),
    ("uov-ip", COMPACT),
    ("uov-is", PLAIN),
    ("mayo-2", PLAIN),
    ("mayo-2", COMPACT),
    ("mayo-1", PLAIN),
    ("uov-ip", BuildOptions(ram=4096)),
    ("snova-i-s", COMPACT),
    ("snova-i-s", PLAIN),
    ("snova-i-s-aes", COMPACT),
    ("snova-i-s-aes", PLAIN),
    ("snova-i-s-aes", BuildOptions(compact=True, verify_only=True, ram=2048)),
]
"""Together they use every kernel, each tried in the first that has it. Small keys go first."""
LARGE_CHIPS = ["atxmega384c3", "atmega2560"]
"""One with each back end of AES."""
VARIABLES = {"mqavr_shared_running", "mqavr_snova_draw"}


def kernel_names():
    texts = (path.read_text() for path in FIRMWARE.glob("asm/*/*.S"))
    pattern = r"^\s*(?:BEGIN_KERNEL|BEGIN_LOW_KERNEL|\.global) +(mqavr_\w+)"
    return {name for text in texts for name in re.findall(pattern, text, re.MULTILINE)} - VARIABLES


def fitting_plans(chip):
    plans = (plan_for(name, CHIPS[chip], options) for name, options in BUILDS)
    return [plan for plan in plans if plan.can_verify]


def check_behind(plan, folder, padding):
    """Keys go into the padding where that has room, and then lie across its last 64 KB boundary."""
    with library(plan, folder, padding) as device:
        start = device.simulator.symbol("padding")
        longest = max(plan.layout.secret_flash_bytes, plan.layout.public_bytes) + 4 * KB
        if longest < padding:
            boundary = (start + padding - 1) // (64 * KB) * 64 * KB
            device.key_address = max(start, min(boundary - 101, start + padding - longest))
        device.check()


@pytest.mark.parametrize("chip", LARGE_CHIPS)
def test_a_library_above_128_kb(chip, tmp_path):
    check_behind(plan_for("uov-21-28-seed", CHIPS[chip]), tmp_path, 160 * KB)


def test_the_placement_test_notices_a_short_jump(tmp_path):
    plan = plan_for("uov-21-28-seed", CHIPS["atmega2560"])
    link_calls(plan, tmp_path)
    arch = tmp_path / "mqavr" / "mqavr_kernels.S"
    arch.write_text(arch.read_text().replace(".trampolines", ".text"))
    with pytest.raises((AssertionError, DeviceError)):
        check_behind(plan, tmp_path, 160 * KB)


def test_only_arch_inc_knows_the_instructions_that_differ_between_chips():
    differing = re.compile(r"^\s+(e?ijmp|e?icall|elpm|\.section \.progmem)\b", re.MULTILINE)
    files = (path for path in FIRMWARE.glob("asm/*/*.*") if differing.search(path.read_text()))
    assert [path.name for path in files] == []
    for path in FIRMWARE.glob("asm/*/*.S"):
        text = path.read_text()
        jumps_within = "JUMP_TO_Z" in text and "pm_lo8" in text
        assert "BEGIN_LOW_KERNEL" in text or not jumps_within, path


def linked_kernels(folder):
    """The address and size of each, in the last program that was linked."""
    linked = {
        re.sub(r"shared_(\w+?)(_[0-9a-f]{8})?$", r"\1", name): place
        for name, place in symbols(folder / "firmware.elf").items()
    }
    return {name: linked[name] for name in kernel_names() & set(linked)}


@pytest.mark.slow
@pytest.mark.timeout(0)
@pytest.mark.parametrize("across", [False, True], ids=["high", "across"])
def test_every_kernel_high_and_across_each_boundary(across, tmp_path):
    """A kernel is cut in the middle by 64 KB (where its address needs a third byte) and by each
    128 KB (where the program counter's third byte changes)."""
    tried = set()
    for chip in LARGE_CHIPS:
        high = CHIPS[chip].application - 48 * KB
        boundaries = [size * KB for size in (64, 128, 256) if across and size * KB < high]
        for number, plan in enumerate(fitting_plans(chip)):
            folder = tmp_path / f"{chip}-{number}"
            link_calls(plan, folder, high)
            new = {name: at for name, at in linked_kernels(folder).items() if name not in tried}
            tried |= set(new)
            if new:
                check_behind(plan, folder, high)
            # Tables, and the kernels with computed jumps, always lie low.
            for address, size in (at for at in new.values() if at[0] > high):
                for boundary in boundaries:
                    check_behind(plan, folder, boundary - (address - high) - size // 4 * 2)
    assert kernel_names() - tried == set()


def test_linking_fails_if_our_tables_or_the_programs_own_are_pushed_out_of_reach(tmp_path):
    succeed("sdk", "uov-21-28-seed", "--chip", "atmega2560", "--out", tmp_path)
    (tmp_path / "main.c").write_text(
        '#include "mqavr.h"\nextern char big[];\n'
        "int main(void) { mqavr_update(0, (const uint8_t *)big, 1); }\n"
    )
    for section, size, complaint in (
        (".progmem.big", 62_000, ""),
        (".progmem.big", 65_000, "your PROGMEM data leave the lower 64 KB"),
        (".progmem.big", 66_000, ""),
        (".progmem.gcc_big", 66_000, "tables must lie in the lower 64 KB"),
    ):
        (tmp_path / "firmware.elf").unlink(missing_ok=True)
        (tmp_path / "table.S").write_text(
            f'.section {section}, "a"\n.global big\nbig: .skip {size}\n'
        )
        result = try_make(tmp_path)
        assert complaint in result.stderr and bool(result.returncode) == bool(complaint)
