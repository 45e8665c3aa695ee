"""No output replaces an input or a key, and a failing standard output is no verdict."""

import base64
import os
import stat
import subprocess
import sys
import threading
from pathlib import Path

import pytest

import mqavr
from mqavr import cli, files
from mqavr.keys import Key
from mqavr.samples import sample_keys
from support.command_line import COMMAND, refusal, run, succeed

HOST = ("--target", "host")


def shell(line):
    script = f'mqavr() {{ "{sys.executable}" -m mqavr "$@"; }}; {line}'
    return subprocess.run(["bash", "-c", script], capture_output=True, stdin=subprocess.DEVNULL)


def contents():
    return {path.name: path.read_bytes() for path in Path().iterdir() if path.is_file()}


@pytest.mark.parametrize("name", ["-", "/dev/stdout", "/dev/fd/1", "link"])
def test_standard_output_is_appended_to(name, keys):
    Path("log").write_bytes(b"earlier\n")
    Path("link").symlink_to("/dev/stdout")
    assert shell(f"mqavr sign k.sk message --target host -o {name} >> log").returncode == 0
    log = Path("log").read_bytes()
    assert log[:8] == b"earlier\n" and mqavr.verify(keys[1], Path("message"), log[8:])
    assert not Path("-").exists()


@pytest.mark.parametrize(
    "line",
    [
        "sign k.sk - -o message < message",
        "sign k.sk /dev/stdin -o ./message < message",
        "sign k.sk message -o - >> message",
        "sign k.sk message -o /dev/stdout >> k.pk",
    ],
)
def test_a_redirection_hides_no_input_or_key(line, keys):
    before = contents()
    assert shell(f"mqavr {line} --target host").returncode == 2
    assert contents() == before


@pytest.mark.parametrize("link", [os.link, os.symlink])
def test_a_link_hides_no_input(link, keys):
    link("message", "other")
    assert "is an input" in refusal("sign", "k.sk", "message", "-o", "other", *HOST)


def key_forms():
    seed = bytes(range(100, 132))
    secret, public = mqavr.keygen("uov-is", seed)
    other = sample_keys("uov-21-28-seed")[0].as_output(Path()).content
    return secret, {
        "seed": seed,
        "seed in hex": seed.hex().encode() + b"\r\n",
        "seed as a C array": f"uint8_t seed[32] = {{{', '.join(map(hex, seed))}}};".encode(),
        "expanded secret key": secret.to_raw(expanded=True),
        "raw public key": public.data,
        "public PEM": public.to_pem(),
        "secret PEM": secret.to_pem(),
        "secret DER": secret.to_der(),
        "another key file": other,
        "another key file in base64": base64.encodebytes(other),
    }


def test_no_form_of_a_key_is_replaced(folder):
    secret, forms = key_forms()
    secret.save("k.sk")
    Path("message").touch()
    for form, content in forms.items():
        Path("out").write_bytes(content)
        assert "key" in refusal("sign", "k.sk", "message", "-o", "out", *HOST), form
        assert Path("out").read_bytes() == content


def test_export_replaces_no_key_even_by_force_but_may_repeat_itself(keys):
    for _ in range(2):
        succeed("export", "k.sk", "--raw", "-o", "seed", "--force")
    before = contents()
    assert "secret key" in refusal("export", "k.pk", "--raw", "-o", "seed", "--force")
    assert "key file" in refusal("export", "k.pk", "--raw", "-o", "k.sk", "--force")
    assert "--force" not in refusal("export", "--target", "loop://", "-o", "k.sk")
    assert contents() == before


def test_import_does_not_replace_what_it_reads(keys):
    Path("raw.sk").write_bytes(keys[0].data)
    line = refusal("import", keys[0].set_name, "--sk", "raw.sk", "--out", "raw", "--force")
    assert "is an input" in line


@pytest.mark.parametrize("old", [b"", bytes(32), b"notes\n" * 1000], ids=len)
def test_other_files_are_replaced(old, keys):
    Path("out").write_bytes(old)
    succeed("sign", "k.sk", "message", "-o", "out", *HOST)
    assert mqavr.verify(keys[1], Path("message"), Path("out").read_bytes())


def test_a_secret_on_standard_output_makes_its_file_private(keys):
    assert shell("mqavr export k.sk --raw -o - > seed").returncode == 0
    assert Path("seed").read_bytes() == keys[0].data
    assert stat.S_IMODE(os.stat("seed").st_mode) == 0o600


@pytest.mark.parametrize("force", [False, True])
def test_two_writers_at_once_leave_one_whole_pair(force, folder, monkeypatch):
    both_drafted, fsync, written = threading.Barrier(2), os.fsync, []
    monkeypatch.setattr(os, "fsync", lambda file: (fsync(file), both_drafted.wait(10)))

    def write(index):
        pair = sample_keys("entts-5-20-28", index)
        try:
            files.write_files(*(key.as_output(Path(key.kind)) for key in pair), force=force)
            written.append(pair[0].key_id)
        except mqavr.InputError as error:
            assert "exists" in str(error)

    writers = [threading.Thread(target=write, args=[index]) for index in range(2)]
    [writer.start() for writer in writers]
    [writer.join() for writer in writers]
    assert len(written) == 1 + force and sorted(os.listdir()) == ["public", "secret"]
    assert Key.load("secret").key_id == Key.load("public").key_id in written


@pytest.mark.parametrize("redirection", [">/dev/full", ">&-", ">/dev/full 2>/dev/full"])
@pytest.mark.parametrize(
    "line", ["verify k.pk message message.sig --target host", "export k.pk --raw -o -", "sign -h"]
)
def test_a_failing_standard_output_is_no_verdict(line, redirection, keys):
    succeed("sign", "k.sk", "message", *HOST)
    result = shell(f"mqavr {line} {redirection}")
    assert result.returncode == 2 and len(result.stderr.splitlines()) <= 1


def test_a_closed_standard_error_changes_nothing(keys):
    result = shell("mqavr export k.pk --raw -o - 2>&-")
    assert (result.returncode, result.stdout) == (0, keys[1].data)


def test_a_reader_that_left_ends_the_command_quietly():
    reader, writer = os.pipe()
    os.close(reader)
    result = subprocess.run([*COMMAND, "chips"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (result.returncode, result.stderr) == (141, b"")


def test_a_defect_of_ours_is_no_verdict(monkeypatch):
    monkeypatch.delenv("MQAVR_DEBUG")
    monkeypatch.setattr(cli, "build_parser", lambda name: 1 / 0)
    result = run("verify")
    assert result.status == 3 and "internal error" in result.err
