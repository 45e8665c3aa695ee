"""SNOVA's verifier where users meet it: the SDK in each format, jobs and the token."""

import pytest
from sdk.test_arduino import converse, write_library
from sdk.test_steps import check_jobs

import mqavr
from mqavr.chips import find_chip
from mqavr.plans import BuildOptions, plan_for
from support.command_line import refusal, run, succeed
from support.sdk import OK, STRICT, cmake, exit_status, library, make, write_verifier

slow = pytest.mark.slow


def verifier(name, chip, **options):
    return plan_for(f"snova-{name}", find_chip(chip), BuildOptions(verify_only=True, **options))


@pytest.mark.parametrize(
    ("name", "chip", "ram", "step"),
    [
        ("i-s", "atxmega128a1", 4096, 37),
        pytest.param("i-s", "atxmega256a3u", 7150, 3, marks=slow),
        pytest.param("i-b", "atmega2560", 3300, 11, marks=slow),
    ],
)
def test_the_workspace_may_lie_anywhere_in_a_page(name, chip, ram, step, tmp_path):
    """Its place decides which of the sums must make way for the pages of products."""
    with library(verifier(name, chip, ram=ram), tmp_path) as device:
        size, (key, _) = device.sizes["VERIFY_WORKSPACE_BYTES"], device.load_public()
        for offset in range(1, 257, step):
            message, signature = device.hashed(), device.place(device.expected)
            workspace = device.room(offset + size + 1) + offset
            assert device.status("mqavr_verify_final", signature, message, key, workspace) == OK
            around = device.simulator.read_sram(workspace - 1, size + 2)
            assert around[0] == around[-1] == 0xA5
        check_jobs(device)


@slow
@pytest.mark.parametrize(
    ("name", "chip", "options", "padding"),
    [
        ("i-s", "atmega2560", {}, 140_000),
        ("i-k", "atxmega256a3u", {}, 0),
        ("i-s-aes", "atxmega128a1", {"compact": True}, 70_000),
        ("i-b-aes", "avr128da48", {"compact": True, "ram": 2500}, 0),
    ],
)
def test_a_job_verifies_in_short_steps(name, chip, options, padding, tmp_path):
    with library(verifier(name, chip, **options), tmp_path, padding) as device:
        check_jobs(device)


@slow
@pytest.mark.parametrize("choice", [["snova-i-b"], ["snova-i-s-aes", "--compact"]], ids=" ".join)
def test_a_program_with_a_prefix_and_an_exported_key(choice, tmp_path):
    options = [*choice[1:], "--verify-only", "--prefix", "fast"]
    assert "is experimental" in succeed("sdk", choice[0], "--out", tmp_path, *options).err
    write_verifier(tmp_path, choice[0], *options)
    main = tmp_path / "main.c"
    main.write_text(main.read_text().replace("mqavr_", "fast_").replace("load_", "fast_load_"))
    assert exit_status(make(tmp_path, STRICT)) == OK


@slow
def test_a_program_built_by_cmake(tmp_path):
    succeed("sdk", "snova-i-s", "--format", "cmake", "--out", tmp_path / "mqavr", "--verify-only")
    write_verifier(tmp_path, "snova-i-s", "--verify-only")
    (tmp_path / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.18)\nproject(user C ASM)\nadd_subdirectory(mqavr)\n"
        "add_executable(user.elf main.c key.c)\ntarget_link_libraries(user.elf mqavr)\n"
    )
    assert exit_status(cmake(tmp_path)) == OK


@slow
@pytest.mark.parametrize(("board", "name"), [("uno", "snova-i-s-aes"), ("mega", "snova-i-s")])
def test_a_sketch_obeys_signed_commands(board, name, tmp_path):
    folder = write_library(tmp_path, name)
    signature = mqavr.sign(mqavr.SecretKey.load(folder / "extras" / "example.sk"), b"1 on\n").hex()
    answers = converse(folder, "VerifyCommand", board, [f"1 on|{signature}", f"2 off|{signature}"])
    assert answers == ["ready", "[on]", "done", "invalid"]


def test_a_chip_too_small_for_a_prepared_key_is_told_of_the_aes_variant(tmp_path):
    assert "snova-i-s-aes" in refusal("sdk", "snova-i-s", "--chip", "atmega328p", "--out", tmp_path)


@pytest.mark.parametrize(
    "choice",
    [
        ["snova-i-b"],
        pytest.param(["snova-i-k-aes", "--compact"], marks=slow),
        pytest.param(["snova-i-s-aes", "--chip", "atxmega32a4u"], marks=slow),
    ],
    ids=" ".join,
)
def test_the_token_gives_the_hosts_verdicts(choice, tmp_path):
    (secret, public), other = mqavr.keygen(choice[0]), mqavr.keygen(choice[0])[0]
    public.save(key := tmp_path / "key.pk")
    for text, signature, status in [
        (b"", mqavr.sign(secret, b""), 0),
        (bytes(136), mqavr.sign(secret, bytes(136)), 0),
        (b"", mqavr.sign(other, b""), 1),
    ]:
        (tmp_path / "text").write_bytes(text)
        (tmp_path / "text.sig").write_bytes(signature)
        command = ("verify", key, tmp_path / "text", tmp_path / "text.sig")
        assert run(*command, "--target", "host").status == status
        assert run(*command, "--target", "sim", *choice[1:]).status == status
