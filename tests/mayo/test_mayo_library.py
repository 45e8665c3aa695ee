"""MAYO as a C library: the NIST names under a 1 kHz timer interrupt, and what a verifier links."""

import struct

import pytest

from mqavr.build import code_sizes
from mqavr.kat import flip_first_bit
from mqavr.plans import BuildOptions, plan_for
from mqavr.samples import sample, sample_keys
from support.chips import Report, build_driver, run_on_xmega

FAILED = 0xFF


def test_a_signed_message_is_the_signature_and_then_the_message(tmp_path):
    def sized(data):
        return struct.pack("<Q", len(data)) + data

    secret = sample_keys("mayo-2")[0]
    case = sample(secret.scheme, 0, 50)
    signature = secret.scheme.sign(secret.data, [case.message], case.salt)
    whole = signature + case.message
    script = b"S" + sized(case.message) + b"\1" + case.salt + b"O" + sized(whole)
    round_2_length = 186
    script += b"O" + sized(flip_first_bit(whole)) + b"O" + sized(whole[:round_2_length])
    # The driver's own message and buffers lie beside the NIST call's.
    output = run_on_xmega(build_driver(tmp_path, "mayo-2", "--ram", "6900"), script)
    for status, expected in [(0, whole), (0, case.message), (FAILED, b""), (FAILED, b"")]:
        report, output = Report.parse(output)
        assert (report.status, output[: len(expected)]) == (status, expected)
        assert report.longest_gap * 1024 < 1_000_000, "the watchdog is fed"
        output = output[len(expected) :]


@pytest.mark.slow
def test_the_compact_verifier_links_no_table_although_the_library_can_sign():
    """A checked one also links the message's second hash."""
    plan = plan_for("mayo-2", options=BuildOptions(compact=True, unchecked=True))
    assert plan.can_sign
    alone = code_sizes(plan.but(verify_only=True)).verify
    assert code_sizes(plan).verify - alone < 256
    assert code_sizes(plan.but(unchecked=False)).verify - alone < 512
