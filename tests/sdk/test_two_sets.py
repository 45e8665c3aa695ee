"""Two sets in one firmware, and the mixtures that must not build."""

import pytest
from intelhex import IntelHex

import mqavr
from mqavr.build import compiler
from mqavr.chips import CHIPS
from mqavr.samples import sample_keys
from mqavr.simulator import Simulator
from support.command_line import refusal, succeed
from support.sdk import NO_JOB, OK, STRICT, cmake, make, tool, try_cmake, try_make

KECCAK_CONSTANTS, AES_SBOX = bytes.fromhex("018082818ac1"), bytes.fromhex("637c777bf26b")
SENSOR = """
#include <string.h>
#include "uov_key.h"
#include "mayo_key.h"
static const uint8_t command[] = {%s};
static struct {
    struct { uov_message message; union { uov_sign_workspace workspace; uov_job job; }; } signing;
    struct { mayo_message message; mayo_verify_workspace workspace; } checking;
} room;
uint8_t signature[UOV_SIGNATURE_BYTES], results[4];
static bool salt(void *context, uint8_t *to, uint8_t n) { return memset(to, !context, n); }
static uint8_t check(size_t length)
{
    mayo_public_key key;
    mayo_load_public_key(&key);
    mayo_init(&room.checking.message);
    mayo_update(&room.checking.message, (const uint8_t *)"open", length);
    return mayo_verify_final(command, &room.checking.message, &key, &room.checking.workspace);
}
int main(void)
{
    uov_secret_key key;
    uov_load_secret_key(&key);
    uov_init(&room.signing.message);
    uov_start_sign(&room.signing.job, signature, &room.signing.message, &key, salt, NULL);
    for (uint8_t i = 0; i < 60; i++)
        uov_step(&room.signing.job);
    results[2] = check(4); /* which ends the other library's job */
    results[3] = uov_step(&room.signing.job);
    uov_init(&room.signing.message);
    results[1] = uov_sign_final(signature, &room.signing.message, &key, salt, NULL,
                                &room.signing.workspace);
    results[0] = check(3);
}
"""


def write_sensor(folder, chip):
    """The prefixes are those that clash most with the library's private names."""
    for prefix, name, half in (("uov", "uov-ip", 0), ("mayo", "mayo-2", 1)):
        build = ["--chip", chip, "--prefix", prefix, "--format", "cmake", *["--verify-only"] * half]
        sample_keys(name)[half].save(folder / prefix.upper())
        succeed("sdk", name, *build, "--out", folder / prefix)
        succeed("export", folder / prefix.upper(), "--c", *build, "-o", folder / f"{prefix}_key.c")
    command = mqavr.sign(sample_keys("mayo-2")[0], b"open")
    (folder / "main.c").write_text(SENSOR % ",".join(map(str, command)))


def check_sensor(elf, chip):
    with Simulator(elf, chip=CHIPS[chip]) as sensor:
        sensor.run_until("_exit", 200_000_000)
        assert [*sensor.read_sram(sensor.symbol("results"), 4)] == [1, OK, OK, NO_JOB]
        key = sample_keys("uov-ip")[1]
        signature = sensor.read_sram(sensor.symbol("signature"), key.scheme.signature_bytes)
    assert mqavr.verify(key, b"", signature)


@pytest.mark.parametrize(
    "chip",
    ["atmega1284p", pytest.param("atxmega256a3u", marks=pytest.mark.slow)],
)
def test_one_set_signs_and_the_other_verifies(chip, tmp_path):
    write_sensor(tmp_path, chip)
    for first, second in (("uov", "mayo"), ("mayo", "uov")):
        (tmp_path / "Makefile").write_text(f"include {first}/Makefile {second}/Makefile\n")
        (tmp_path / "firmware.elf").unlink(missing_ok=True)
        elf = make(tmp_path, STRICT)
        check_sensor(elf, chip)
        image = IntelHex(str(elf.with_suffix(".hex"))).tobinstr()
        assert image.count(KECCAK_CONSTANTS) == 1
        assert image.count(AES_SBOX) == (not CHIPS[chip].aes)


@pytest.mark.slow
@pytest.mark.parametrize("chip", ["atxmega256a3u", "avr128da48"])
def test_the_same_with_cmake_and_lto(chip, tmp_path):
    write_sensor(tmp_path, chip)
    (tmp_path / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.16)\nproject(user C)\nadd_subdirectory(uov)\n"
        "add_subdirectory(mayo)\nadd_executable(user.elf main.c uov_key.c mayo_key.c)\n"
        "target_link_libraries(user.elf PRIVATE uov mayo)\n"
    )
    check_sensor(cmake(tmp_path, C_FLAGS="-flto"), chip)


USER = '#include "{0}/mqavr.h"\nmqavr_message {0};\nvoid use_{0}(void) {{ mqavr_init(&{0}); }}\n'
MAIN = "void use_a(void), use_b(void);\nint main(void) { use_a(); use_b(); }\n"


@pytest.fixture(scope="module")
def pair(tmp_path_factory):
    """Two libraries with one prefix, each with a file that uses it."""
    folder = tmp_path_factory.mktemp("pair")
    for name, options in (("a", []), ("b", ["--verify-only"])):
        succeed("sdk", "entts-5-20-28", *options, "--format", "cmake", "--out", folder / name)
        (folder / f"use_{name}.c").write_text(USER.format(name))
    (folder / "main.c").write_text(MAIN)
    return folder


@pytest.mark.parametrize("flags", ["-Os", "-Os -flto -ffunction-sections -Wl,--gc-sections"])
def test_what_does_not_belong_together_does_not_link(pair, flags):
    def link(*files):
        command = [compiler(), "-mmcu=atxmega128a1", *flags.split(), "main.c", *files]
        return tool(*command, cwd=pair).stderr

    own = ("use_a.c", "-Wl,--defsym=use_b=use_a")
    assert link(*own, "a/libmqavr.a") == ""
    missing = "undefined reference to `mqavr_library_entts_5_20_28_on_atxmega128a1_"
    assert missing in link(*own, "b/libmqavr.a"), "another library's header"
    assert missing in link(*own, "b/mqavr/mqavr.c", "a/mqavr/mqavr_kernels.S"), "its other half"
    for order in ("ab", "ba"):
        both = link("use_a.c", "use_b.c", *(f"{name}/libmqavr.a" for name in order))
        assert "multiple definition of `mqavr_needs_a_prefix_for_each_library" in both


def test_nor_by_their_own_build_files(pair):
    (pair / "Makefile").write_text("include a/Makefile b/Makefile\n")
    assert "mqavr_needs_a_prefix" in try_make(pair).stderr
    (pair / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.16)\nproject(user C)\nadd_subdirectory(a)\n"
        "add_executable(user.elf main.c use_a.c use_b.c)\n"
        "target_link_libraries(user.elf PRIVATE mqavr)\n"
    )
    assert "undefined reference to `mqavr_library_" in try_cmake(pair).stderr


def test_the_sources_refuse_another_core(pair):
    for source in ("mqavr.c", "mqavr_kernels.S"):
        result = tool(compiler(), "-mmcu=atmega2560", "-E", pair / "a" / "mqavr" / source)
        assert "this library is for the ATxmega128A1" in result.stderr


@pytest.mark.parametrize("prefix", ["", "2x", "a-b", "sensor_", "string", "MQAVR", "x" * 64])
def test_a_prefix_that_cannot_work_is_refused(prefix, tmp_path):
    sample_keys("entts-5-20-28")[1].save(tmp_path / "key")
    assert refusal("sdk", "entts-5-20-28", "--prefix", prefix, "--out", tmp_path / "sdk")
    assert refusal("export", tmp_path / "key", "--c", "--prefix", prefix, "-o", tmp_path / "key.c")
    assert [path.name for path in tmp_path.iterdir()] == ["key"]
