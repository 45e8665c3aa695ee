"""`mqavr export --c`: the function's name, and its declaration."""

import re

import pytest

from mqavr.build import compiler
from mqavr.errors import InputError
from mqavr.samples import sample_keys
from mqavr.sdk.c_names import check_function_name
from mqavr.simulator import Simulator
from support.command_line import refusal, succeed
from support.sdk import OK, STRICT, make, symbols, tool

SET = "entts-5-20-28"
CHECKED_SIGNER = """
#include "signer.h"
static mqavr_sign_workspace workspace;
static mqavr_message message;
static uint8_t signature[MQAVR_SIGNATURE_BYTES];
int main(void)
{
    mqavr_secret_key key, same_key;
    mine(&key);
    mine(&same_key);
    mqavr_init(&message);
    mqavr_digest(&message, signature);
    return mqavr_sign_checked(signature, &message, &key, &same_key, CHECK, &workspace);
}
"""


@pytest.fixture
def key(tmp_path):
    sample_keys(SET)[0].save(tmp_path / "key.sk")
    return tmp_path / "key.sk"


def is_allowed(name):
    try:
        check_function_name(name)
    except InputError:
        return False
    return True


@pytest.mark.parametrize("name", ["int", "class", "main", "memcpy", "uint8_t", "mqavr_init", "2x"])
def test_a_name_that_cannot_compile_is_refused(name, key, tmp_path):
    assert repr(name) in refusal("export", key, "--c", "--name", name, "-o", tmp_path / "key.c")
    assert not (tmp_path / "key.c").exists()


@pytest.mark.parametrize("prefix", ["boss", "my_mqavr"])
def test_the_function_has_the_prefix_and_a_refusal_names_one_that_serves(prefix, key, tmp_path):
    export = ("export", key, "--c", "--prefix", prefix, "-o", tmp_path / "key.c", "--force")
    succeed(*export)
    assert f"void {prefix}_load_secret_key(" in (tmp_path / "key.h").read_text()
    suggested = refusal(*export, "--name", f"{prefix}_load_key").split()[-1]
    for name in (suggested, f"{prefix}_load_secret_key"):
        succeed(*export, "--name", name)
        assert f"void {name}(" in (tmp_path / "key.h").read_text()


def test_every_word_that_a_key_meets_is_refused_as_a_name_or_compiles(key, tmp_path):
    """The words are those of a key's source after preprocessing, all macros, and the C library's
    functions, which the compiler may know by heart."""
    succeed("sdk", "uov-ip", "--out", tmp_path)
    sample_keys("uov-ip")[0].save(tmp_path / "ip.sk")
    succeed("export", tmp_path / "ip.sk", "--c", "--name", "NAME", "-o", tmp_path / "key.c")
    source = re.sub(r'    "\.byte.*\n', "", (tmp_path / "key.c").read_text())
    source = re.sub(r"__asm__\(.*?;\n", "", source, flags=re.DOTALL)
    gcc = [compiler(), "-mmcu=atxmega128a1", f"-I{tmp_path}"]
    seen = tool(*gcc, "-E", "-P", "-dD", "-xc", "-", input=source).stdout
    library = "".join(f"#include <{name}.h>\n" for name in ("string", "stdlib", "stdio", "math"))
    seen += tool(*gcc, "-E", "-P", "-xc", "-", input=library).stdout
    names = sorted(filter(is_allowed, set(re.findall(r"\b[A-Za-z]\w*", seen))))
    assert {"key", "data", "seed", "flash"} <= set(names)
    text = "".join(source.replace("NAME", name) for name in names)
    for language in ("c", "c++"):
        result = tool(*gcc, "-Wall", "-Werror", "-fsyntax-only", f"-x{language}", "-", input=text)
        assert result.returncode == 0, result.stderr


def test_no_string_exceeds_what_every_compiler_takes(key, tmp_path):
    succeed("sdk", SET, "--out", tmp_path)
    sample_keys(SET)[1].save(tmp_path / "key.pk")
    succeed("export", tmp_path / "key.pk", "--c", "-o", tmp_path / "key.c")
    statements = re.findall(r"__asm__\((.*?)\);", (tmp_path / "key.c").read_text(), re.DOTALL)
    assert len(statements) > 10 and max(map(len, statements)) < 4095


def test_the_declaration_follows_the_key_and_spares_a_users_header(key, tmp_path):
    header, export = tmp_path / "key.h", ("export", key, "--c", "-o", tmp_path / "key.c", "--force")
    succeed(*export)
    assert "void load_secret_key(mqavr_secret_key *key);" in header.read_text()
    succeed(*export, "--name", "other")
    assert "void other(" in header.read_text() and "0x" not in header.read_text()
    header.write_text("/* mine */\n")
    succeed(*export)
    assert header.read_text() == "/* mine */\n"


@pytest.mark.slow
def test_a_hardened_signer_gets_its_check_key(tmp_path):
    sample_keys("uov-21-28")[0].save(tmp_path / "key.sk")
    succeed("sdk", "uov-21-28", "--hardened", "--out", tmp_path)
    options = ("--c", "--hardened", "--name", "mine", "-o", tmp_path / "signer.c")
    succeed("export", tmp_path / "key.sk", *options)
    (tmp_path / "main.c").write_text(CHECKED_SIGNER)
    cycles = []
    for check in ("mine_check()", "mine_check()+1"):
        make(tmp_path, "clean")
        with Simulator(make(tmp_path, STRICT, f"CPPFLAGS='-DCHECK={check}'")) as chip:
            chip.run_until("_exit")
            assert chip.cpu().registers[24] == OK
            cycles.append(chip.cycles)
    assert cycles[0] < cycles[1], "with a wrong check key, it must sign again as well"


def test_export_takes_the_options_of_sdk_and_reports_the_keys_flash(tmp_path):
    build = ("--chip", "atmega2560", "--compact", "--check-bits", "64", "--format", "cmake")
    succeed("sdk", SET, *build, "--out", tmp_path)
    (tmp_path / "main.c").write_text("int main(void) {}\n")
    noted = {}
    for key in sample_keys(SET):
        key.save(tmp_path / key.kind)
        output = ("-o", tmp_path / f"{key.kind}.c")
        noted[key.kind] = succeed("export", tmp_path / key.kind, "--c", *build, *output).err
    linked = symbols(make(tmp_path, STRICT, "LDFLAGS=-Wl,-u,load_secret_key,-u,load_public_key"))
    for kind, note in noted.items():
        assert f"takes {linked[f'mqavr_data_of_load_{kind}_key'][1]:,} bytes of flash" in note
    assert "--compact goes with --c" in refusal(
        "export", tmp_path / "public", "--raw", "--compact", "-o", tmp_path / "raw"
    )
