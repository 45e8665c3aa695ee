"""The two sources of an SDK: what they hold, and that they are the firmware's own code."""

import re

import pytest

from mqavr.audit.findings import BOUNDED_BY_CONSTRUCTION
from mqavr.build import build_library, build_program, compiler, describe_library
from mqavr.chips import CHIPS
from mqavr.plans import BuildOptions, plan_for
from mqavr.sdk import write_sdk
from mqavr.sets import SETS
from mqavr.simulator import Simulator
from mqavr.simulator.taint import Place, SiteKind, TaintTracker
from support.sdk import KEPT, ROOT, Library, library, tool

slow = pytest.mark.slow


def build_of(name, chip, **options):
    plan = plan_for(name, CHIPS[chip], BuildOptions(**options))
    if plan.verify_shortfall:
        pytest.skip(plan.verify_shortfall)
    return plan


def test_the_folder_holds_two_readable_sources_of_this_build_alone(tmp_path):
    write_sdk(build_of("mayo-2", "atmega328p", verify_only=True), tmp_path)
    texts = {path.name: path.read_text() for path in (tmp_path / "mqavr").iterdir()}
    assert set(texts) == {"mqavr.c", "mqavr_kernels.S", "LICENSE", "VERSION"}
    assert texts["LICENSE"] == (ROOT / "LICENSE").read_text()
    both = texts["mqavr.c"] + texts["mqavr_kernels.S"]
    conditions = set(re.findall(r"(?m)^#\s*(?:if|el|pragma|include \").*", both))
    assert conditions == {"#if __AVR_ARCH__ != 5"}
    assert not re.search(r"#define \w+_H\n", both)
    for comment in ("Success is not zero", "lane complementing transform", "Horner's rule"):
        assert both.count(comment) == 1
    code = re.sub(r"/\*.*?\*/", "", both, flags=re.DOTALL)
    assert not re.search(r"gf_exp|fingerprint|sign_workspace|davies|gf16_products", code)


def kernel_code(archive):
    """The bytes of each section that the assembler has filled."""
    sections = {}
    for member in tool("avr-objdump", "-s", archive).stdout.split("file format"):
        for name, dump in re.findall(r"Contents of section (\S+):\n((?: .*\n)+)", member):
            sections[re.sub(r"shared_(\w+)_[0-9a-f]{8}$", r"\1", name)] = dump
    sections.pop(".group", None)  # It lists sections by their numbers.
    return sections


def sweep():
    yield "mayo-2", "atmega328p", {"verify_only": True}
    for name in (name for name, row in SETS.items() if not row.slow):
        yield pytest.param(name, "atxmega128a1", {}, marks=slow)
    for name in ("uov-ip", "uov-is", "mayo-1", "uov-21-28", "uov01-21-28", "mqsign-ss-46-72"):
        yield pytest.param(name, "atmega644p", {}, marks=slow)
        for options in ({"hardened": True}, {"compact": True}, {"portable": True}):
            yield pytest.param(name, "atxmega128a1", options, marks=slow)
    yield pytest.param("uov-ip", "atmega2560", {"check_bits": 64}, marks=slow)
    yield pytest.param("uov-ip", "atmega2560", {"cache": 100_000}, marks=slow)


@pytest.mark.parametrize(("name", "chip", "options"), list(sweep()), ids=str)
def test_they_compile_without_a_warning_to_the_firmwares_kernels(name, chip, options, tmp_path):
    plan = build_of(name, chip, **options)
    write_sdk(plan, tmp_path)
    command = [compiler(), f"-mmcu={chip}", *describe_library(plan).code_flags, "-c"]
    command += ["-Wall", "-Wextra", "-Werror", "-Wa,--fatal-warnings"]
    result = tool(*command, "mqavr/mqavr.c", "mqavr/mqavr_kernels.S", cwd=tmp_path)
    assert (result.returncode, result.stderr) == (0, "")
    joined = kernel_code(tmp_path / "mqavr_kernels.o")
    separate = kernel_code(build_library(plan) / "libmqavr.a")
    assert len(joined) > 3
    assert [name for name, code in joined.items() if separate[name] != code] == []


def cycles_of(device):
    cycles = []
    for operation in (device.check_signing, device.check_verifying):
        start = device.simulator.cycles
        operation()
        cycles.append(device.simulator.cycles - start)
    return cycles


def leaks_of(device):
    """Where signing depends on the seed or the key's flash data, and what it leaves behind."""
    simulator, key = device.simulator, device.load_secret()
    seed = range(key, key + device.sizes["SEED_BYTES"])
    tracker = None

    def mark(workspace):
        nonlocal tracker
        tracker = TaintTracker(simulator, workspace)
        tracker.mark_sram(seed.start, len(seed))
        tracker.mark_flash(device.key_address, device.plan.layout.secret_flash_bytes)
        tracker.watch_return("mqavr_sign_final")

    device.check_signing(once_loaded=mark)
    sites = {(kind, simulator.symbols.function_at(at).name) for kind, at in tracker.sites()}
    sites -= {(SiteKind.UNBOUNDED, function) for function in BOUNDED_BY_CONSTRUCTION}
    left = tracker.residue(at_return=True)
    return [site for site in sites if site[0] != SiteKind.DECLASSIFY] + [
        byte for byte in left if not (byte.place == Place.SRAM and byte.position in seed)
    ]


SIGNERS = [
    ("uov-ip", "atxmega128a1", {}),
    pytest.param("mayo-2", "atxmega256a3u", {}, marks=slow),
    pytest.param("mayo-2", "atmega2560", {}, marks=slow),
    pytest.param("mayo-1", "atxmega128a1", {}, marks=slow),
    pytest.param("uov-is", "avr128da48", {}, marks=slow),
    pytest.param("uov-ip", "atxmega256a3u", {"hardened": True}, marks=slow),
    pytest.param("uov-21-28-seed", "atmega2560", {}, marks=slow),
]


@pytest.mark.parametrize(("name", "chip", "options"), SIGNERS, ids=str)
def test_joining_the_sources_costs_no_time_and_leaks_nothing(name, chip, options, tmp_path):
    plan = build_of(name, chip, **options)
    with library(plan, tmp_path) as device:
        joined = cycles_of(device)
        assert leaks_of(device) == []
    # As in the SDK, MAYO's table may then lie in any bank, which takes longer to read.
    plan = plan.but(flags=("-DMQAVR_SDK",))
    calls = ("init", "update", "sign_final", "verify_final")
    kept = [f"-Wl,-u,{symbol}" for symbol in (*KEPT, *(f"mqavr_{call}" for call in calls))]
    elf = build_program(plan, [ROOT / "tests/sdk/calls.c"], [*kept, f"-I{build_library(plan)}"])
    with Simulator(elf, chip=plan.chip) as simulator:
        simulator.run(200)
        separate = cycles_of(Library(simulator, plan, tmp_path))
    assert all(ours < 1.01 * theirs for ours, theirs in zip(joined, separate, strict=True))


@pytest.mark.parametrize("name", ["mayo-2", pytest.param("uov-21-28-seed", marks=slow)])
def test_link_time_optimization_moves_no_secret_out_of_the_wiped_stack(name, tmp_path):
    """As in an Arduino build."""
    with library(build_of(name, "atmega2560"), tmp_path, lto=True) as device:
        assert leaks_of(device) == []
        assert device.deepest["mqavr_sign_final"] <= device.sizes["SIGN_STACK_BYTES"]


@slow
def test_that_check_notices_a_missing_wipe(tmp_path):
    plan = build_of("uov-21-28-seed", "atxmega128a1")
    with library(plan, tmp_path) as device:
        assert leaks_of(device) == []
    source = tmp_path / "mqavr" / "mqavr.c"
    source.write_text(source.read_text().replace("mqavr_wipe(workspace, sizeof *workspace);", ""))
    with library(plan, tmp_path) as device:
        assert leaks_of(device)
