"""The header's bounds on each call's stack hold, and the linker refuses a program without room."""

import pytest

from mqavr.chips import CHIPS
from mqavr.errors import InputError
from mqavr.plans import BuildOptions, plan_for
from mqavr.sets import SETS
from mqavr.simulator import Simulator
from support.command_line import succeed
from support.sdk import OK, constants, exit_status, library, make, try_make

BOUNDS = {
    "nist_verify": "CRYPTO_VERIFY",
    "nist_signature": "CRYPTO_SIGN",
    "verify": "VERIFY",
    "trust": "VERIFY",
    "shake256": "SHAKE256",
    "sha2": "SHA2",
    **dict.fromkeys(["sign", "prepare", "derive"], "SIGN"),
    "write_public_key": "KEYPAIR",
    **dict.fromkeys(["init", "update", "digest"], "MESSAGE"),
}
"""By the beginning of a call's name."""
BUILDS = {
    "plain": BuildOptions(),
    "hardened": BuildOptions(hardened=True),
    "compact": BuildOptions(compact=True),
    "portable": BuildOptions(portable=True),
    "checked": BuildOptions(check_bits=64),
}
CACHED = BuildOptions(cache=1 << 20)
"""A verifier is deepest if its key in flash takes several batches."""
QUICK = [("uov-21-28-seed", "atmega2560", "plain"), ("mayo-2", "atmega328p", "plain")]
QUICK += [("mayo-1", "atxmega128a1", "plain")]
ONE_OF_EACH_KIND = ["uov-ip", "uov-is", "mayo-2", "uov-21-28", "uov-21-28-seed", "mqsign-ss-46-72"]
ONE_OF_EACH_KIND += ["uov01-21-28", "rainbow-18-13-14", "entts-5-20-28-seed", "mqq-160"]
CASES = [
    *(
        (name, "atxmega384c3", "plain")
        for name, row in SETS.items()
        if not row.slow and "-r2" not in name
    ),
    *((name, "atmega2560", build) for name in ONE_OF_EACH_KIND for build in BUILDS),
    # MAYO's verifiers keep buffers on the stack, which grow with the set.
    *((name, "avr128da48", build) for name in ("mayo-1", "mayo-3", "mayo-5") for build in BUILDS),
    *((name, "atxmega128a1", "plain") for name in ("uov-ip", "mayo-1", "rainbow-36-21-22")),
    *((name, "avr128da48", "plain") for name in ("uov-ip", "mayo-2")),
    ("mayo-2", "atmega328p", "plain"),
    *((name, "atxmega256a3u", "cached") for name in ("uov-ip", "uov-is")),
]


def use_every_call(device):
    plan, sizes, case = device.plan, device.sizes, device.case
    device.check()
    device.call("mqavr_digest", device.hashed(), device.place(case.salt + b"\0"))
    state, text = device.room(sizes["SHAKE256_STATE_BYTES"]), device.place(bytes(150))
    for call in ("shake256_init", "shake256_absorb", "shake256_finish", "shake256_squeeze"):
        device.call(f"mqavr_{call}", state, text, 150)
    for call in ("sha2_init", "sha2_update", "sha2_final"):
        device.call(f"mqavr_{call}", state, text, 150)
    if plan.can_sign and plan.layout.sign_check_bytes:  # It then checks itself by a verifier.
        device.check_signing(appendix=plan.self_check_appendix(device.secret.data))
    if plan.can_sign and plan.layout.secret_flash_optional:
        device.check_signing(with_flash=False)
    for ability, call in (("CAN_DERIVE", "derive"), ("CAN_MAKE_KEYS", "write_public_key")):
        # These take long, and their stack does not grow with the set.
        if sizes[ability] and plan.name in ("uov-ip", "mayo-2"):
            device.release()
            key, workspace = device.load_secret(), device.room(sizes["SIGN_WORKSPACE_BYTES"])
            status = device.status(f"mqavr_{call}", key, device.variable("writer"), 0, workspace)
            assert status == OK or call == "derive"  # which returns nothing
    if sizes["CAN_PREPARE"]:
        message, key = device.hashed(), device.load_secret()
        device.call("mqavr_digest", message, device.place(case.salt))
        prepared = device.room(sizes["PREPARED_STATE_BYTES"] + 1 + 72 * sizes["CHECKED"])
        assert device.status("mqavr_prepare", prepared, key, device.place(bytes(32))) == OK
        signature = device.room(len(device.expected))
        assert device.status("mqavr_sign_prepared", signature, message, prepared) == OK
    if sizes["NIST_NAMES"]:
        use_the_nist_calls(device)


def use_the_nist_calls(device):
    """Their lengths are 64 bits long, so the calls without those stand for all."""
    device.release()
    text, length = device.place(device.case.message), len(device.case.message)
    signature, size = device.place(device.expected), len(device.expected)
    key, _ = device.load_public()
    assert device.status("mqavr_nist_verify", signature, size, text, length, key) == 0
    if device.plan.can_sign:
        arguments = signature, device.room(2), text, length, device.load_secret()
        source, case = device.variable("random_source"), device.case
        assert device.status("mqavr_nist_signature", *arguments, source) == 0
        exact = device.plan.scheme.sign(device.secret.data, [case.message], case.salt)
        assert device.simulator.read_sram(signature, size) == exact


def spare_stack(device):
    """How far each call stayed below its bound."""
    spare = {}
    for call, depth in device.deepest.items():
        bound = next(BOUNDS[start] for start in BOUNDS if call.startswith(f"mqavr_{start}"))
        spare[call] = device.sizes[f"{bound}_STACK_BYTES"] - depth
    return spare


@pytest.mark.parametrize(
    ("name", "chip", "build"),
    [pytest.param(*case, marks=[] if case in QUICK else [pytest.mark.slow]) for case in CASES],
)
def test_each_call_stays_within_its_bound(name, chip, build, tmp_path):
    try:
        plan = plan_for(name, CHIPS[chip], CACHED if build == "cached" else BUILDS[build])
    except InputError as error:
        pytest.skip(str(error))
    if plan.verify_shortfall:
        pytest.skip(plan.verify_shortfall)
    with library(plan, tmp_path) as device:
        device.max_cycles *= 16  # for a public key of UOV in portable C
        use_every_call(device)
        assert {call: spare for call, spare in spare_stack(device).items() if spare < 0} == {}


NIST_SIGNER = """
#include <string.h>
#include "mqavr.h"
unsigned char text[TEXT_BYTES], seed[CRYPTO_SECRETKEYBYTES], signature[CRYPTO_BYTES];
int randombytes(unsigned char *x, unsigned long long n) { memset(x, 1, n); return 0; }
int main(void)
{
    static size_t length;
    memset(text, 0xA5, sizeof text);
    memset(seed, 7, sizeof seed);
    if (crypto_sign_signature(signature, &length, text, sizeof text, seed))
        return 1;
    for (size_t i = 0; i < sizeof text; i++)
        if (text[i] != 0xA5)
            return 2;
    return 0;
}
"""


def test_the_largest_program_that_links_also_runs(tmp_path):
    succeed("sdk", "uov-ip", "--out", tmp_path)
    (tmp_path / "main.c").write_text(NIST_SIGNER)
    elf = make(tmp_path, "CPPFLAGS=-DTEXT_BYTES=1")
    needed = constants(tmp_path)["CRYPTO_SIGN_STACK_BYTES"]
    with Simulator(elf) as chip:
        largest = 1 + chip.chip.sram - needed - chip.static_ram
    assert 300 < largest < 1024

    elf.unlink()
    refused = try_make(tmp_path, f"CPPFLAGS=-DTEXT_BYTES={largest + 1}")
    assert f"takes {needed:,} bytes of stack" in refused.stderr and not elf.exists()
    assert exit_status(make(tmp_path, f"CPPFLAGS=-DTEXT_BYTES={largest}")) == 0
