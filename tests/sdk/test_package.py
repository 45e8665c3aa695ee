"""The folder that `mqavr sdk` writes: its header, its sources and its build files."""

import hashlib
import re
import shutil

import pytest

from mqavr.build import compiler
from mqavr.chips import CHIPS
from mqavr.plans import plan_for
from mqavr.sdk import write_sdk
from mqavr.sets import SETS
from support.command_line import refusal, succeed
from support.sdk import (
    STRICT,
    cmake,
    constants,
    exit_status,
    library,
    make,
    symbols,
    tool,
    write_verifier,
)

FOUR_FILES = {"libmqavr.a", "mqavr.h", "mqavr.ld", "Makefile"}
SMALL = "entts-5-20-28"

OTHER_LIBRARIES = """
#include <stddef.h>
#include <stdint.h>
void shake256(uint8_t *out, size_t length), sha2(void), sha256(void), aes(void), public_map(void);
int crypto_sign(void), crypto_sign_open(void), randombytes(void);
#define CRYPTO_BYTES 64
#define SHAKE256_RATE (1088 / 8)
#define MQAVR_NO_NIST_NAMES
#include "mqavr.h"
#include "mqavr.h"
"""


def accepts(elf, chip="atxmega128a1"):
    return exit_status(elf, chip) == 0x5A


@pytest.mark.parametrize("name", ["uov-ip", "mayo-2", "mqq-160", "dualmodems-toy"])
def test_header_and_archive_have_prefixed_names_alone(name, tmp_path):
    succeed("sdk", name, "--out", tmp_path)
    assert {path.name for path in tmp_path.iterdir()} == {*FOUR_FILES, "mqavr"}
    assert [each for each in symbols(tmp_path / "libmqavr.a") if each[:6] != "mqavr_"] == []

    def compiled(text, *options):
        command = [compiler(), "-mmcu=atxmega128a1", f"-I{tmp_path}", *options, "-"]
        result = tool(*command, input=text)
        assert (result.returncode, result.stderr) == (0, "")
        return result.stdout

    strict = ["-Wall", "-Wextra", "-Wundef", "-pedantic", "-fsyntax-only"]
    for language, standard in (("c", "c99"), ("c++", "c++11")):
        compiled(OTHER_LIBRARIES, f"-x{language}", f"-std={standard}", *strict)

    standard = "#include <stdbool.h>\n#include <stddef.h>\n#include <stdint.h>\n"
    ours = '#define MQAVR_NO_NIST_NAMES\n#include "mqavr.h"\n'
    before, after = (compiled(text, "-xc", "-E", "-dM") for text in (standard, ours))
    added = set(after.splitlines()) - set(before.splitlines())
    assert [line for line in added if not line.startswith("#define MQAVR_")] == []
    declarations = compiled(standard + "MARK\n" + ours, "-xc", "-E", "-P").split("MARK")[1]
    outer = re.sub(r"\([^;]*\)|\{[^{}]*\}", " ", re.sub(r"\{[^{}]*\}", " ", declarations))
    words = {word for word in re.findall(r"\w+", outer) if not word.startswith("mqavr_")}
    assert words <= {
        "typedef",
        "struct",
        "union",
        "void",
        "int",
        "_Bool",
        "uint8_t",
        "uint32_t",
    } | {"static", "inline", "extern", "__asm__"}


def test_the_sources_rebuild_the_archive_and_the_four_files_do_without_them(tmp_path):
    folder = tmp_path / "with a space"
    write_verifier(folder, SMALL)
    succeed("sdk", SMALL, "--out", folder)
    archive = folder / "libmqavr.a"
    written = archive.read_bytes()
    image = make(folder, STRICT).with_suffix(".hex").read_text()
    assert archive.read_bytes() == written, "a fresh SDK compiles nothing of the library"

    (folder / "mqavr" / "mqavr.c").touch()
    assert accepts(make(folder, STRICT)) and archive.read_bytes() != written
    assert (folder / "firmware.hex").read_text() == image

    shutil.rmtree(folder / "mqavr")
    make(folder, "clean")
    assert accepts(make(folder))


@pytest.mark.parametrize(
    ("chip", "languages", "file"),
    [
        ("avr128da48", "C", "main.c"),
        pytest.param("atmega2560", "C CXX", "main.cpp", marks=pytest.mark.slow),
    ],
)
def test_a_cmake_project(chip, languages, file, tmp_path):
    write_verifier(tmp_path, "uov-21-28-seed", "--chip", chip, file=file)
    succeed("sdk", "uov-21-28-seed", "--chip", chip, "--format", "cmake", "--out", tmp_path / "sdk")
    assert {path.name for path in (tmp_path / "sdk").iterdir()} > FOUR_FILES
    (tmp_path / "CMakeLists.txt").write_text(
        f"cmake_minimum_required(VERSION 3.16)\nproject(user {languages})\nadd_subdirectory(sdk)\n"
        f"add_executable(user.elf {file} key.c)\ntarget_link_libraries(user.elf PRIVATE mqavr)\n"
    )
    assert accepts(cmake(tmp_path, CXX_COMPILER="avr-g++"), chip)


@pytest.mark.slow
def test_the_cmake_folder_builds_by_itself(tmp_path):
    succeed("sdk", "mayo-2", "--format", "cmake", "--out", tmp_path)
    for command in (["-S", tmp_path, "-B"], ["--build"]):
        assert tool("cmake", *command, tmp_path / "build").returncode == 0
    assert set(symbols(tmp_path / "build/libmqavr.a")) == set(symbols(tmp_path / "libmqavr.a"))


RECIPES = {
    "plain": "",
    "collected": "-ffunction-sections -fdata-sections -Wl,--gc-sections",
    "lto": "-flto -mrelax -ffunction-sections -fdata-sections -Wl,--gc-sections",
}
FILLER = "volatile char filler[%d];\n__attribute__((constructor)) void use(void) { *filler = 1; }\n"


def link_by_hand(folder, chip, flags):
    """As the manual tells the user of an IDE."""
    sources = [*folder.glob("*.c"), *folder.glob("mqavr/*.[cS]")]
    command = [compiler(), f"-mmcu={chip}", "-std=gnu11", "-Os", *flags.split(), *sources]
    return tool(*command, "mqavr.ld", cwd=folder)


@pytest.mark.parametrize("recipe", RECIPES)
@pytest.mark.parametrize(
    ("name", "chip"),
    [
        ("mayo-2", "atmega328p"),
        pytest.param("uov-ip", "atxmega128a1", marks=pytest.mark.slow),
        pytest.param("mayo-2", "atmega2560", marks=pytest.mark.slow),
    ],
)
def test_any_build_system_links_the_sources_and_checks_the_stack(name, chip, recipe, tmp_path):
    """Neither the stack of the NIST calls nor `randombytes` is asked for."""
    write_verifier(tmp_path, name, "--chip", chip)
    succeed("sdk", name, "--chip", chip, "--out", tmp_path)
    result = link_by_hand(tmp_path, chip, RECIPES[recipe])
    assert (result.returncode, result.stderr) == (0, "")
    assert accepts(tmp_path / "a.out", chip)

    end = symbols(tmp_path / "a.out")["__bss_end"][0] & 0xFFFF
    free = CHIPS[chip].sram_start + CHIPS[chip].sram - end
    (tmp_path / "filler.c").write_text(
        FILLER % (free - constants(tmp_path)["VERIFY_STACK_BYTES"] + 2)
    )
    assert "MQAVR_VERIFY_STACK_BYTES" in link_by_hand(tmp_path, chip, RECIPES[recipe]).stderr


@pytest.mark.slow
@pytest.mark.parametrize("recipe", RECIPES)
def test_a_nist_call_asks_for_its_stack_and_randombytes(recipe, tmp_path):
    succeed("sdk", "uov-ip", "--out", tmp_path)
    (tmp_path / "main.c").write_text(
        '#include "mqavr.h"\nunsigned char text[2000];\nsize_t length;\n'
        "int main(void) { return crypto_sign_signature(text, &length, text, 1, text); }\n"
    )
    errors = link_by_hand(tmp_path, "atxmega128a1", RECIPES[recipe]).stderr
    assert "MQAVR_CRYPTO_SIGN_STACK_BYTES" in errors and "reference to `randombytes" in errors
    assert "CRYPTO_VERIFY" not in errors


@pytest.mark.parametrize("body", ["", "static char secret[4]; mqavr_wipe(secret, sizeof secret);"])
def test_a_program_that_needs_none_of_the_stack_links(body, tmp_path):
    succeed("sdk", "mayo-2", "--out", tmp_path)
    (tmp_path / "main.c").write_text(f'#include "mqavr.h"\nint main(void) {{ {body} }}\n')
    assert not {"mqavr_sign_final", "mqavr_verify_final"} & set(symbols(make(tmp_path, STRICT)))


OTHER_SCHEMES = ("mayo-2", "uov-is", "uov01-21-28", "mqsign-ss-46-72", "mqq-160", "dualmodems-toy")


@pytest.mark.parametrize(
    "name", [SMALL, *(pytest.param(name, marks=pytest.mark.slow) for name in OTHER_SCHEMES)]
)
def test_a_library_for_the_boot_section_reads_no_table_from_flash(name, tmp_path):
    plan = plan_for(name)
    write_sdk(plan, tmp_path, boot_section=True)
    listing = tool("avr-objdump", "-dhr", tmp_path / "libmqavr.a").stdout
    assert "mqavr_verify_final" in listing
    assert not re.search(r"\tlpm\b|\.progmem|memcpy_P", listing)


def test_the_public_hashes(tmp_path):
    text = bytes(range(251)) * 2
    with library(plan_for(SMALL), tmp_path) as device:
        data, output = device.place(text), device.room(200)
        shake = device.room(device.sizes["SHAKE256_STATE_BYTES"])
        sha2 = device.room(device.sizes["SHA2_STATE_BYTES"])
        device.call("mqavr_shake256_init", shake)
        device.call("mqavr_sha2_init", sha2)
        for start, length in ((0, 0), (0, 137), (137, len(text) - 137)):
            device.call("mqavr_shake256_absorb", shake, data + start, length)
            device.call("mqavr_sha2_update", sha2, data + start, length)
        device.call("mqavr_shake256_finish", shake)
        device.call("mqavr_shake256_squeeze", shake, output, 200)
        assert device.simulator.read_sram(output, 200) == hashlib.shake_256(text).digest(200)
        device.call("mqavr_sha2_final", sha2, output)
        assert device.simulator.read_sram(output, 32) == hashlib.sha256(text).digest()


@pytest.mark.slow
def test_a_check_key_that_takes_the_signers_flash_verifies(tmp_path):
    build = ("--check-bits", "112", "--chip", "atmega1284p")
    write_verifier(tmp_path, "uov-ip", *build)
    succeed("sdk", "uov-ip", *build, "--out", tmp_path)
    assert accepts(make(tmp_path, STRICT), "atmega1284p")


def test_a_check_key_is_fresh_private_and_tied_to_its_library(tmp_path):
    write_verifier(tmp_path, "uov-21-28", "--check-bits", "64")
    succeed("export", tmp_path / "key.pk", "--c", "--check-bits", "64", "-o", tmp_path / "second")
    assert (tmp_path / "second").read_text() != (tmp_path / "key.c").read_text()
    noted = succeed("sdk", "uov-21-28", "--check-bits", "64", "--out", tmp_path).err
    assert "also: --check-bits 64" in noted
    assert accepts(make(tmp_path, STRICT))
    for name in ("key.c", "firmware.elf", "firmware.hex"):
        assert (tmp_path / name).stat().st_mode & 0o077 == 0
    succeed("export", tmp_path / "key.pk", "--c", "-o", tmp_path / "key.c", "--force")
    assert "this key needs the SDK" in tool("make", "-C", tmp_path).stderr


def test_another_set_replaces_the_sources_and_nothing_of_the_users(tmp_path):
    succeed("sdk", SMALL, "--prefix", "old", "--out", tmp_path)
    (tmp_path / "mqavr" / "c" / "api").mkdir(parents=True)
    for name in ("mine.c", "mqavr_params.h", "c/api/sign.c"):
        (tmp_path / "mqavr" / name).write_text("mine")
    assert "--force" in refusal("sdk", SMALL, "--out", tmp_path)
    succeed("sdk", SMALL, "--out", tmp_path, "--force")
    left = {path.name for path in (tmp_path / "mqavr").rglob("*.*")}
    assert left == {"mine.c", "mqavr.c", "mqavr_kernels.S"}


def test_a_refusal_gives_both_sizes_and_a_secure_way_out(tmp_path):
    out = ("--out", tmp_path / "sdk")
    for form in ("make", "arduino"):
        message = refusal("sdk", "uov-ip", "--chip", "atmega328p", "--format", form, *out)
        assert re.search(r"takes [\d,]+ bytes of \w+, and the ATmega328P has [\d,]+", message)
        assert "mayo-2" in message and "--target" not in message
        research = [name for name, row in SETS.items() if row.status != "recommended"]
        assert not set(re.findall(r"[\w-]+", message)) & set(research)
    assert "XMEGA" in refusal("sdk", SMALL, "--chip", "atmega2560", "--boot-section", *out)
    assert not (tmp_path / "sdk").exists()


def test_chips_with_one_core_do_not_share_a_measured_program(tmp_path):
    for chip in ("atmega32", "atmega328p"):
        succeed("sdk", "mayo-2", "--chip", chip, "--verify-only", "--out", tmp_path / chip)
