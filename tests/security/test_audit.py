"""The constant-time audit passes the firmware, and catches each kind of deliberate leak."""

import re

import pytest

from mqavr.audit.constant_time import audit
from mqavr.build import BuildOptions
from mqavr.chips import find_chip
from mqavr.plans import plan_for
from mqavr.sets import SETS
from support.command_line import refusal, succeed

QUICK = [
    "rainbow-18-13-14",
    *("uov-21-28", "uov-21-28-seed", "uov01-21-28", "uov01-21-28-seed", "rainbow-15-10-10"),
    *("entts-5-20-28", "entts-5-20-28-seed", "mqsign-ss-46-72", "mqq-160", "uov-ip"),
    *("mayo-2", "mayo-1", "snova-i-s"),
]
SIGNERS = [name for name, row in SETS.items() if plan_for(row.scheme).can_sign]
SIGNING = [pytest.param(name, marks=[] if name in QUICK else pytest.mark.slow) for name in SIGNERS]
DECLASSIFIERS = {"api/sign.c", "api/prepare.c", "kernels/secrets.h", "schemes/nist_uov/system.c"}
DECLASSIFIERS |= {"app/signing.c", "app/slots.c", "schemes/mayo/oil.c", "schemes/mayo/sign.c"}
DECLASSIFIERS |= {"api/confirm.c", "api/own_key.c", "core/check_key.c"}
DECLASSIFIERS |= {"schemes/mayo/self_check.c", "schemes/snova/signer/self_check.c"}
DECLASSIFIERS |= {"schemes/snova/signer/own_data.c", "schemes/snova/signer/public_part.c"}

# Each replaces the watchdog's hook, which signing calls between its kernels.
LEAKS = {
    "a branch depends on a secret": "if (SEED[0] > 99) sink = 1, sink = 2",
    "a skip depends on a secret": 'asm("sbrc %0, 0\\nnop" :: "r"(SEED[0]))',
    "an indirect jump depends on a secret": (
        'asm("ldi r30, pm_lo8(1f)\\nldi r31, pm_hi8(1f)\\nadd r30, %0\\nadc r31, r1\\nijmp\\n'
        '1: nop\\nnop" :: "r"((uint8_t)(SEED[0] & 1)) : "r30", "r31")'
    ),
    "a secret address leaves SRAM": "(void)*(volatile uint8_t *)(SEED[0] & 3)",
    "a secret address may leave SRAM": (
        "volatile uint16_t x = SEED[0] << 8; (void)*(volatile uint8_t *)(0x2000 ^ x ^ x)"
    ),
    "a secret reaches the UART": "if (USARTC0.STATUS & 0x20) USARTC0.DATA = SEED[0]",
    "secret bytes are left in SRAM": "sink = SEED[0]",
    "a first attempt takes from": "for (uint8_t i = SEED[0]; i; i--) sink = 0",
}


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


def audit_with(source, replaced, name="entts-5-20-28", chip="atxmega128a1", **options):
    options = BuildOptions(sources=(str(source),), flags=(f"-Wl,--wrap={replaced}",), **options)
    return audit(plan_for(name, find_chip(chip), options))


@pytest.mark.parametrize("name", SIGNING)
def test_every_signing_set_passes(name):
    report = audit(plan_for(name))
    assert report.problems == []
    files = {place.split("firmware/c/")[1].split(":")[0] for place in report.declassified}
    assert "api/sign.c" in files and files <= DECLASSIFIERS


FIRST_ATTEMPT_FAILS = """
#include "schemes/scheme.h"
__typeof__(mqavr_scheme_sign_attempt) __real_mqavr_scheme_sign_attempt;
__typeof__(mqavr_scheme_sign_attempt) __wrap_mqavr_scheme_sign_attempt;
bool __wrap_mqavr_scheme_sign_attempt(uint8_t *signature, const mq_message *message,
    const mqavr_secret_key *key, uint8_t attempt, mqavr_sign_workspace *workspace)
{
    return __real_mqavr_scheme_sign_attempt(signature, message, key, attempt, workspace)
        && attempt > 0;
}
"""


@pytest.mark.parametrize(
    ("name", "compact"),
    [
        (name, compact) if (name, compact) == ("mayo-1", False) else slow(name, compact)
        for name in SIGNERS
        for compact in (False, True)
    ],
)
def test_no_retry_is_steered_by_what_the_attempt_before_has_left(name, compact, tmp_path):
    """The audit itself meets a retry only by chance."""
    # Asked here, as a compact plan runs make, which would slow down every collection.
    if refused := plan_for(name, options=BuildOptions(compact=compact)).sign_refusal:
        pytest.skip(refused)
    source = tmp_path / "retry.c"
    source.write_text(FIRST_ATTEMPT_FAILS)
    report = audit_with(source, "mqavr_scheme_sign_attempt", name, compact=compact)
    # The wrapper's frame lies outside the stack that is wiped, and no attempt here is a first.
    expected = re.compile("secret bytes are left|a first attempt")
    assert [each for each in report.problems if not expected.search(each)] == []


@pytest.mark.parametrize(
    ("name", "build"),
    [
        ("uov-21-28-seed", "--hardened"),
        ("uov-21-28", "--hardened"),
        ("uov-21-28", "--compact"),
        pytest.param("uov-ip-r2", "--cache=7000", marks=pytest.mark.slow),
        ("uov-21-28-seed", "--portable"),
    ],
)
def test_the_other_builds_pass(name, build):
    assert f"{name}: ok" in succeed("audit", name, build).out


@pytest.mark.parametrize("finding", LEAKS)
def test_a_deliberate_leak_is_found(finding, tmp_path):
    source = tmp_path / "leak.c"
    source.write_text(
        '#include <avr/io.h>\n#include "mqavr.h"\n#define SEED session_key.seed\n'
        "extern volatile mqavr_secret_key session_key; volatile uint8_t sink;\n"
        f"void __wrap_mqavr_keep_alive(void) {{ {LEAKS[finding]}; }}\n"
    )
    report = audit_with(source, "mqavr_keep_alive")
    (problem, *_) = [problem for problem in report.problems if finding in problem]
    assert "first attempt" in problem or re.search(r"keep_alive \(.*leak.c:5", problem)


@pytest.mark.parametrize(
    ("without", "left"),
    [("mqavr_aes_wipe", "AES_KEY"), ("mqavr_scrub", "REGISTER"), ("mqavr_scrub", "SRAM")],
)
def test_a_missing_wipe_is_found(without, left, tmp_path):
    source = tmp_path / "nothing.c"
    source.write_text(f"void __wrap_{without}(void); void __wrap_{without}(void) {{}}\n")
    assert f"left in {left}" in " ".join(audit_with(source, without).problems)


def test_a_set_that_cannot_sign_is_refused():
    assert "cannot sign" in refusal("audit", "dualmodems-toy")


@pytest.mark.parametrize(
    "arguments",
    [
        "uov-21-28 --check-bits 64",
        "entts-5-20-28 --chip atmega328p",
        "uov-21-28 --check-bits 64 --chip atmega644p",
        *(
            slow(arguments)
            for arguments in (
                "uov-21-28 --check-bits 72 --chip atmega328p",
                "uov-21-28-seed --chip atxmega128a4u",
                "uov-21-28-seed --chip atxmega128d4",
                "uov-ip --check-bits 64 --chip atxmega128d4",
                "mayo-2 --chip atxmega128a4u",
                "uov-21-28-seed --chip atmega2560",
                "uov-21-28-seed --chip avr128da48",
                "uov-ip --check-bits 112",
                "uov-is --check-bits 64",
                "uov-21-28 --check-bits 64 --hardened",
                "entts-5-20-28-seed --chip atmega328p",
                "mayo-2 --hardened",
                "mayo-5 --chip atxmega384c3",
                "uov-ip --chip atxmega256a3u --check-bits 128",
                "uov-ip --chip atmega2560 --check-bits 112",
                "uov-ip --chip avr128db48",
                "mayo-2 --chip atmega2560",
                "mayo-2 --chip avr128da48",
            )
        ),
    ],
)
def test_check_keys_and_other_chips_pass(arguments):
    [report] = succeed("audit", *arguments.split(), "--json").json()
    assert report["problems"] == [] and report["declassified"]
    assert any("check key" in path for path in report["paths"]) == ("--check-bits" in arguments)


def wrapper(tmp_path, function, parameters, arguments, after):
    """A source whose function stands in for a kernel, and does something more after it."""
    source = tmp_path / "leak.c"
    source.write_text(
        '#include <avr/io.h>\n#include "kernels/secrets.h"\nvolatile uint8_t sink;\n'
        f"void __real_{function}({parameters}), __wrap_{function}({parameters});\n"
        f"void __wrap_{function}({parameters}) {{ __real_{function}({arguments}); {after}; }}\n"
    )
    return source, function


@pytest.mark.parametrize(
    ("finding", "leak"),
    [
        ("a branch depends on a secret", "if (sum[0] > 99) sink = 1, sink = 2"),
        slow("verifying takes from", "for (uint8_t i = sum[0]; i; i--) sink = 0"),
        slow("a secret reaches the UART", "if (USARTC0.STATUS & 0x20) USARTC0.DATA = sum[0]"),
        slow("secret bytes are left in SRAM", "sink = sum[0]"),
        ("more of the check key public than the verdict", "mqavr_declassify(sum, 4)"),
    ],
)
def test_a_leak_of_the_check_key_is_found(finding, leak, tmp_path):
    parameters = "uint8_t *sum, uint8_t width, void *nodes, uint32_t entries"
    kernel = "mqavr_gf_check_linked_publicinputs"
    leaky = wrapper(tmp_path, kernel, parameters, "sum, width, nodes, entries", leak)
    assert finding in " ".join(audit_with(*leaky, check_bits=64, verify_only=True).problems)


@pytest.mark.slow
def test_a_leak_in_mayo_is_found(tmp_path):
    parameters = "uint8_t *sum, const uint8_t *bytes, uint8_t count, uint8_t scalar"
    leak = "if (scalar > 7) sink = 1, sink = 2"
    leaky = wrapper(
        tmp_path, "mqavr_gf16_add_scaled", parameters, "sum, bytes, count, scalar", leak
    )
    problems = " ".join(audit_with(*leaky, "mayo-2").problems)
    assert re.search(r"depends on a secret in \w*gf16_add_scaled \(\S*leak.c", problems)


@pytest.mark.parametrize("chip", ["atmega328p", slow("avr128da48")])
def test_a_leak_behind_software_aes_is_found(chip, tmp_path):
    """Only the cipher's output is looked at, so the secret must have been followed through it."""
    leak = "if (bytes[0] > 99) sink = 1, sink = 2"
    parameters = "uint8_t *bytes, uint8_t count"
    leaky = wrapper(tmp_path, "mqavr_aes_ofb_read", parameters, "bytes, count", leak)
    problems = " ".join(audit_with(*leaky, "entts-5-20-28-seed", chip).problems)
    assert re.search(r"a branch depends on a secret in \w*aes_ofb_read \(\S*leak.c", problems)


def test_leaks_are_found_in_the_library_alone(tmp_path):
    """One build leaks the check key, the seed and the key's data in flash, each in its own line."""
    chip = find_chip("atmega644p")
    source = tmp_path / "leak.c"
    kernel = "mqavr_gf_check_linked_publicinputs"
    parameters = "uint8_t *sum, uint8_t width, void *nodes, uint32_t entries"
    wrapper(tmp_path, kernel, parameters, "sum, width, nodes, entries", "LEAK(sum[0])")
    lines = [
        '#include <avr/pgmspace.h>\n#include "mqavr.h"',
        "#define LEAK(byte) if ((byte) > 99) sink = 1, sink = 2",
        *source.read_text().splitlines(),
        "extern volatile mqavr_secret_key key __attribute__((weak));",
        "void __wrap_mqavr_keep_alive(void) { if (&key) {",
        "LEAK(key.seed[0]);",
        f"LEAK(pgm_read_byte({chip.application - 1}U));",
        "} }",
    ]
    source.write_text("\n".join(lines) + "\n")
    flags = (f"-Wl,--wrap={kernel},--wrap=mqavr_keep_alive",)
    options = BuildOptions(sources=(str(source),), flags=flags, check_bits=64)
    problems = " ".join(audit(plan_for("uov-21-28", chip, options)).problems)
    found = re.findall(r"a branch depends on a secret in \S+ \(\S*leak.c:(\d+)", problems)
    written = source.read_text().splitlines()
    leaky = [n for n, line in enumerate(written, 1) if "LEAK(" in line and "#define" not in line]
    assert sorted(set(map(int, found))) == leaky and len(leaky) == 3


@pytest.mark.slow
def test_a_missing_wipe_of_the_aes_unit_is_found_in_the_library_alone(tmp_path):
    source = tmp_path / "nothing.c"
    source.write_text("void __wrap_mqavr_aes_wipe(void); void __wrap_mqavr_aes_wipe(void) {}\n")
    report = audit_with(source, "mqavr_aes_wipe", chip="atxmega128a4u")
    assert "left in AES_KEY" in " ".join(report.problems)
