"""`mqavr sdk --chip portable` and `mqavr export --c --chip portable`, as a user meets them."""

import json
import re
import runpy
import shutil
import sys
from pathlib import Path

import pytest

import mqavr
from mqavr.samples import sample_keys
from support.command_line import refusal, served_simulator, succeed
from support.sdk import ROOT, make, tool

PORTABLE = ("--chip", "portable")
GATEWAY = ROOT / "examples" / "gateway" / "gateway.py"
STRICT = ("-pedantic", "-Wall", "-Wextra", "-Werror")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def output_of(*command):
    result = tool(*command)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def library_and_key(name, out, *options):
    """Returns a signature of "hi" as a C array."""
    secret, public = sample_keys(name)
    public.save(f"{out}.pk")
    succeed("sdk", name, *PORTABLE, "--out", out, *options)
    succeed(
        "export",
        f"{out}.pk",
        "--c",
        *PORTABLE,
        "-o",
        f"{out}/key.c",
        "--name",
        f"key_of_{out}",
        *options,
    )
    return "{" + ",".join(map(str, mqavr.sign(secret, b"hi"))) + "}"


def block_of(page, start):
    return re.search(rf"```c\n(/\* {start} \*/.*?)```", (ROOT / "docs" / page).read_text(), re.S)[1]


def test_the_manuals_verifier_for_an_avr_runs_unchanged():
    secret, public = sample_keys("mayo-2")
    public.save("vendor.pk")
    succeed("sdk", "mayo-2", *PORTABLE, "--out", ".")
    succeed("export", "vendor.pk", "--c", *PORTABLE, "-o", "vendor_key.c")
    Path("check.c").write_text(
        "#include <stdbool.h>\n"
        + block_of("c-api.md", "verifier/check.c")
        + f'const uint8_t s[] = {{{",".join(map(str, mqavr.sign(secret, b"hi")))}}}, m[] = "hi";\n'
        "int main(void) { return !is_from_vendor(m, 2, s) || is_from_vendor(m, 1, s); }\n"
    )
    output_of("gcc", "-std=c99", *STRICT, "check.c", "vendor_key.c", "mqavr/mqavr.c")
    output_of("./a.out")


def test_the_manuals_server_runs():
    secret, public = sample_keys("uov-ip")
    public.save("device.pk")
    succeed("sdk", "uov-ip", *PORTABLE, "--out", ".")
    succeed("export", "device.pk", "--c", *PORTABLE, "-o", "device_key.c")
    Path("server.c").write_text(
        block_of("servers.md", "verifier/server.c")
        + f'const uint8_t s[] = {{{",".join(map(str, mqavr.sign(secret, b"hi")))}}}, m[] = "hi";\n'
        "int main(void) { start(); return !is_authentic(m, 2, s, sizeof s) ||"
        " is_authentic(m, 1, s, sizeof s); }\n"
    )
    output_of("clang", "-std=c99", *STRICT, "server.c", "device_key.c", "mqavr/mqavr.c")
    output_of("./a.out")


def test_the_manuals_two_sets_share_a_program_through_make():
    page = (ROOT / "docs" / "servers.md").read_text()
    program = checks = ""
    for name, owner, prefix in (("uov-ip", "device", "sensor"), ("mayo-2", "vendor", "boss")):
        secret, public = sample_keys(name)
        public.save(f"{owner}.pk")
        program += f'#include "{owner}_key.h"\n'
        checks += (
            f"{{ {prefix}_public_key key; {prefix}_load_public_key(&key);"
            f"const uint8_t s[] = {{{','.join(map(str, mqavr.sign(secret, b'')))}}};"
            f"if ({prefix}_verify(s, sizeof s, s, 0, &key) != {prefix.upper()}_OK) return 1; }}\n"
        )
    for line in re.findall(r"(?m)^mqavr (.* --prefix .*)", page):
        succeed(*line.split())
    Path("server/main.c").write_text(f"{program}int main(void) {{\n{checks}}}\n")
    Path("server/Makefile").write_text(re.search(r"```make\n(.*?)```", page, re.S)[1])
    result = tool("make", "-C", "server", "CFLAGS=-O0")
    assert (result.returncode, result.stderr) == (0, "")
    output_of("server/server")


def test_three_sets_share_a_cxx_program_through_cmake():
    sets = {"uov": "uov-ip", "mayo": "mayo-2", "snova": "snova-i-s"}
    program = checks = ""
    project = "cmake_minimum_required(VERSION 3.16)\nproject(all C CXX)\n"
    project += "add_executable(all_three main.cpp)\n"
    for prefix, name in sets.items():
        signature = library_and_key(name, prefix, "--prefix", prefix, "--format", "cmake")
        project += (
            f"add_subdirectory({prefix})\ntarget_link_libraries(all_three PRIVATE {prefix})\n"
        )
        project += f"target_sources(all_three PRIVATE {prefix}/key.c)\n"
        program += f'#include "{prefix}/key.h"\n'
        checks += (
            f"{{ {prefix}_public_key key; key_of_{prefix}(&key); const uint8_t s[] = {signature};"
            f'if ({prefix}_verify(s, sizeof s, (const uint8_t *)"hi", 2, &key)'
            f" != {prefix.upper()}_OK) return 1; }}\n"
        )
    Path("main.cpp").write_text(f"{program}int main() {{\n{checks}}}\n")
    Path("CMakeLists.txt").write_text(project)
    output_of("cmake", "-B", "build", "-DCMAKE_CXX_COMPILER=clang++", "-DCMAKE_C_FLAGS=-Werror")
    output_of("cmake", "--build", "build")
    output_of("build/all_three")


def test_it_is_optimised_unless_the_user_chooses():
    def level(command):
        return (re.findall(r" -O(\w)", command) or [None])[-1]

    succeed("sdk", "mayo-2", *PORTABLE, "--format", "cmake", "--out", ".")
    for build_type, flags, wanted in [("", "-g", "3"), ("", "-O1", "1"), ("Debug", "", None)]:
        settings = f"-DCMAKE_BUILD_TYPE={build_type}", f"-DCMAKE_C_FLAGS={flags}"
        output_of("cmake", "-B", "build", "-DCMAKE_EXPORT_COMPILE_COMMANDS=1", *settings)
        (entry,) = json.loads(Path("build/compile_commands.json").read_text())
        assert level(entry["command"]) == wanted
        assert build_type or level(output_of("make", "-n", f"CFLAGS={flags}", "mqavr.o")) == wanted


@pytest.mark.parametrize("name", ["uov-ip", "mayo-2", "snova-i-s"])
def test_it_has_no_state_needs_only_memcpy_and_its_kin_and_passes_cppcheck(name):
    succeed("sdk", name, *PORTABLE, "--out", ".")
    output_of(
        "gcc", "-c", *STRICT, "-Wconversion", "-fno-stack-protector", "-fno-pic", "mqavr/mqavr.c"
    )
    symbols = [line.split()[-2:] for line in output_of("nm", "mqavr.o").splitlines()]
    assert {kind for kind, _ in symbols} == set("TtrU"), "code and constants alone"
    assert {symbol for kind, symbol in symbols if kind == "U"} <= {"memcpy", "memmove", "memset"}
    declared = re.findall(r"(?m)^\w.*\b(mqavr_\w+)\(", Path("mqavr.h").read_text())
    assert {symbol for kind, symbol in symbols if kind == "T"} == set(declared)
    checks = "--enable=warning,portability,performance"
    output_of("cppcheck", "--quiet", "--error-exitcode=1", "--std=c99", checks, "mqavr/mqavr.c")


def test_a_key_of_another_set_or_for_an_avr_does_not_compile():
    library_and_key("snova-i-s", "one")
    library_and_key("snova-i-s-aes", "other")
    shutil.copy("other/key.c", "one/other.c")
    succeed("export", "one.pk", "--c", "-o", "one/avr.c")
    for source in ("one/other.c", "one/avr.c"):
        assert "this key needs" in tool("gcc", "-fsyntax-only", source).stderr


def test_export_replaces_its_own_source_but_not_a_users_array():
    public = sample_keys("mayo-2")[1]
    public.save("k.pk")
    export = ("export", "k.pk", "--c", "-o", "k.c", "--force")
    for options in (["--name", "load_b"], ["--prefix", "b"], ["--chip", "atmega2560"]):
        succeed(*export, *PORTABLE)
        succeed(*export, *PORTABLE, *options)
    Path("k.c").write_text(f"uint8_t key[] = {{{','.join(map(hex, public.data))}}};")
    assert "holds the public key" in refusal(*export, *PORTABLE)


def test_what_it_cannot_do_is_refused_with_the_reason():
    secret, public = sample_keys("mayo-2")
    secret.save("k.sk")
    public.save("k.pk")
    for command, cause in [
        ("sdk uov-21-28 --out x", "research set"),
        ("sdk mayo-2 --out x --ram 2000", "--ram 2000 is for an AVR"),
        ("sdk mayo-2 --out x --format arduino", "is for an AVR"),
        ("sdk mayo-2 --out x --prefix 1st", "no C name"),
        ("export k.pk --c --check-bits 64 -o x", "is for an AVR"),
        ("export k.sk --c -o x", "only verifies"),
        ("export k.pk --layout -o x", "--raw"),
    ]:
        assert cause in refusal(*command.split(), *PORTABLE)
        assert not Path("x").exists()
    succeed("sdk", "mayo-2", "--chip", "Portable", "--verify-only", "--out", "x")
    assert "--force" in refusal("sdk", "mayo-1", *PORTABLE, "--out", "x")


def test_other_commands_point_to_those_that_take_it():
    sample_keys("mayo-2")[1].save("k.pk")
    for command in ("sets --chip", "chips", "verify k.pk k.pk --chip"):
        line = refusal(*command.split(), "portable")
        assert "mqavr sdk" in line and ("--target host" in line) == ("verify" in command)


@pytest.mark.parametrize("prefix", ["mqavr", "sensor"])
def test_the_gateways_verifier_calls_the_shared_library(prefix):
    secret, public = sample_keys("uov-ip")
    succeed("sdk", "uov-ip", *PORTABLE, "--prefix", prefix, "--out", ".")
    output_of("make", "CFLAGS=-O0")
    verifier_of, library = runpy.run_path(GATEWAY)["Verifier"], Path(f"lib{prefix}.so")
    verifier, signature = verifier_of(library, public.data), mqavr.sign(secret, b"\0hi")
    assert verifier.is_valid(b"\0hi", signature) and not verifier.is_valid(b"\0ho", signature)
    with pytest.raises(ValueError, match="no raw public key of uov-ip"):
        verifier_of(library, public.as_output(Path()).content)
    with pytest.raises(ValueError, match="has no other_load_key"):
        verifier_of(library.rename("libother.so"), public.data)


@pytest.mark.slow
def test_the_gateway_checks_the_sensors_readings():
    shutil.copytree(ROOT / "examples" / "sensor", ".", dirs_exist_ok=True)
    elf = make(Path.cwd())
    succeed("sdk", "uov-ip", *PORTABLE, "--out", "verifier")
    output_of("make", "-C", "verifier")
    succeed("export", "sensor.pk", "--raw", "-o", "sensor.raw")
    Path("other.raw").write_bytes(sample_keys("uov-ip")[1].data)
    with served_simulator("--elf", elf) as port:
        genuine, other = (
            tool(sys.executable, GATEWAY, "verifier/libmqavr.so", key, port, "--count=2")
            for key in ("sensor.raw", "other.raw")
        )
    assert genuine.stdout.count("authentic: ") == 2, genuine.stderr
    assert other.returncode == 1 and "not authentic" in other.stderr
