"""The PIN on the command line."""

import os
import sys
from pathlib import Path

import pytest

from mqavr.device import build_firmware
from mqavr.plans import plan_for
from mqavr.simulator import Simulator
from support.command_line import refusal, run, served_simulator, succeed
from support.pins import BUTTON, OTHER_PIN, PIN, quick_pins  # noqa: F401

pytestmark = pytest.mark.usefixtures("quick_pins")
SET = "uov-21-28-seed"


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("MQAVR_PIN", raising=False)
    Path("pin").write_text(PIN)
    Path("other").write_text(OTHER_PIN)
    Path("report").write_text("21.5 C")
    succeed("keygen", SET, "--out", "pc")


@pytest.fixture
def chip():
    with Simulator(build_firmware(plan_for(SET)), locked=True) as chip:
        yield chip


@pytest.fixture
def port(chip):
    return "--target", chip.port


@pytest.fixture
def guarded(port):
    succeed("provision", "pc.sk", *port)
    assert succeed("pin", "--new-pin-file", "pin", *port).out.startswith("set the PIN")
    return port


class Terminal:
    """`keys` answer questions, and `secrets` the prompts that do not echo."""

    def __init__(self, keys):
        self.keys, self.secrets, self.prompts = keys, [], []

    def getpass(self, prompt):
        self.prompts.append(prompt)
        return self.secrets.pop(0)


@pytest.fixture
def terminal(monkeypatch):
    near, far = os.openpty()
    with open(far) as screen, open(near, "w", buffering=1) as keys:
        terminal = Terminal(keys)
        monkeypatch.setattr(sys, "stdin", screen)
        monkeypatch.setattr("getpass.getpass", terminal.getpass)
        yield terminal


def policy(port):
    info = succeed("info", "--json", *port).json()
    return info["pin"], info["pin_tries_left"], info["touch"]


def signs(port, *more):
    succeed("sign", "report", *port, *more)
    return run("verify", "pc.pk", "report", "--target", "host").status == 0


def test_set_change_and_remove(guarded):
    assert policy(guarded) == ("set", 8, False)
    assert "--pin-file" in refusal("sign", "report", *guarded)
    assert "7 tries" in refusal("sign", "report", "--pin-file", "other", *guarded, status=1)
    assert ["pin", "tries", "left", "7"] in map(str.split, run("info", *guarded).out.splitlines())
    assert "--new-pin-file" in refusal("pin", "--pin-file", "pin", *guarded)

    change = succeed("pin", "--pin-file", "pin", "--new-pin-file", "other", *guarded)
    assert change.out.startswith("changed the PIN") and signs(guarded, "--pin-file", "other")
    assert "wrong PIN" in refusal("pin", "--remove", "--pin-file", "pin", *guarded, status=1)
    assert "leave out" in refusal("pin", "--remove", "--new-pin-file", "pin", *guarded)
    assert "removed" in succeed("pin", "--remove", "--pin-file", "other", *guarded).out
    assert policy(guarded) == ("none", None, False) and signs(guarded)
    assert "there was no PIN" in succeed("pin", "--remove", *guarded).out


def test_the_variable_sets_and_gives_it_and_a_file_goes_first(port, monkeypatch):
    succeed("provision", "pc.sk", *port)
    monkeypatch.setenv("MQAVR_PIN", PIN + "\n")
    succeed("pin", *port)
    assert signs(port)
    monkeypatch.setenv("MQAVR_PIN", OTHER_PIN)
    assert signs(port, "--pin-file", "pin")
    monkeypatch.setenv("MQAVR_PIN", "")
    assert "has a PIN" in refusal("sign", "report", *port)
    assert policy(port) == ("set", 8, False)


def test_touch_comes_and_goes_and_the_pin_stays(chip, guarded):
    given = ("--pin-file", "pin", *guarded)
    assert "the PIN and the button" in succeed("pin", "--touch", *given).out
    assert policy(guarded) == ("set", 8, True)
    chip.tap(BUTTON)
    assert "press the token's button" in succeed("sign", "report", *given).err
    assert succeed("pin", "--no-touch", *given).out.startswith("kept the PIN")
    assert policy(guarded) == ("set", 8, False)


def test_a_pin_file_is_read_as_editors_save_it(guarded):
    for ending, encoding in (
        ("\n", "utf-8"),
        ("\r\n", "utf-8"),
        ("\r\n", "utf-8-sig"),
        ("\r\n", "utf-16"),
        (" \nthe token in the drawer\n", "utf-8"),
    ):
        Path("saved").write_bytes((PIN + ending).encode(encoding))
        assert signs(guarded, "--pin-file", "saved"), (ending, encoding)


def test_what_cannot_be_a_pin_costs_no_try(guarded):
    for content in (b"", b"\n" + PIN.encode(), b"123\n", b"\xe9\xe9\xe9\xe9\xe9", b"x" * 300):
        Path("saved").write_bytes(content)
        assert "PIN" in refusal("sign", "report", "--pin-file", "saved", *guarded)
    assert "missing" in refusal("sign", "report", "--pin-file", "missing", *guarded)
    assert policy(guarded) == ("set", 8, False)


def test_the_pin_shares_no_stream(guarded):
    reader, writer = os.pipe()
    with open(reader), open(writer, "w") as pipe:
        pipe.write(f"{PIN}\n21.5 C")
        pipe.close()
        name = f"/dev/fd/{reader}"
        assert "one stream" in refusal("sign", name, "-o", "sig", "--pin-file", name, *guarded)
        assert "one stream" in refusal("pin", "--pin-file", name, "--new-pin-file", name, *guarded)
        assert signs(guarded, "--pin-file", name)


def test_a_terminal_is_asked(guarded, terminal):
    terminal.secrets += [OTHER_PIN, PIN]
    assert "wrong PIN" in refusal("sign", "report", *guarded, status=1)
    assert signs(guarded)
    assert terminal.prompts == ["PIN (8 tries left): ", "PIN (7 tries left): "]
    terminal.secrets += [OTHER_PIN]
    assert "wrong PIN" in refusal("pin", *guarded, status=1)
    terminal.secrets += [PIN, OTHER_PIN, "a slip"]
    assert "differ" in refusal("pin", *guarded)
    terminal.secrets += [PIN, OTHER_PIN, OTHER_PIN]
    succeed("pin", *guarded)
    assert signs(guarded, "--pin-file", "other") and not terminal.secrets


def test_provision_offers_a_pin(port, terminal):
    command = ("provision", "pc.sk", "--force", *port)
    terminal.keys.write("\ny\ny\n")
    assert "Set a PIN?" in succeed(*command).err and policy(port)[0] == "none"
    terminal.secrets += ["123"]
    result = run(*command)
    assert result.status == 2 and "has its key but no PIN" in result.err
    terminal.secrets += [PIN, PIN]
    assert "set the PIN" in succeed(*command).out
    assert "Set a PIN?" not in succeed(*command, "--pin-file", "pin").err
    assert policy(port)[0] == "set" and signs(port, "--pin-file", "pin")


def test_the_offer_names_a_pin_that_it_would_not_ask_for(port, terminal, monkeypatch):
    monkeypatch.setenv("MQAVR_PIN", PIN)
    terminal.keys.write("y\n")
    assert "Set the PIN from $MQAVR_PIN?" in succeed("provision", "pc.sk", *port).err
    assert policy(port)[0] == "set" and signs(port)


def test_the_benchmark_takes_the_pin(guarded):
    assert SET in succeed("bench", SET, "--pin-file", "pin", *guarded).out


@pytest.mark.slow
def test_a_served_simulator_taps_its_button():
    with served_simulator(SET, "--tap", BUTTON) as name:
        port = ("--target", name)
        succeed("provision", "pc.sk", *port)
        succeed("pin", "--new-pin-file", "pin", "--touch", *port)
        assert signs(port, "--pin-file", "pin")
        assert "its PIN is gone" in succeed("erase", *port).out


@pytest.mark.slow
def test_so_does_keygen(terminal):
    terminal.keys.write("y\n")
    terminal.secrets += [PIN, PIN]
    with Simulator(build_firmware(plan_for("mayo-2")), locked=True) as chip:
        port = ("--target", chip.port)
        assert "set the PIN" in succeed("keygen", "mayo-2", "--out", "token", *port).out
        assert policy(port) == ("set", 8, False)


def test_a_script_is_told_that_its_pin_was_not_set(port):
    assert "mqavr pin" in succeed("provision", "pc.sk", "--pin-file", "pin", *port).err
    assert policy(port)[0] == "none"


@pytest.mark.parametrize("by_button", [False, True])
def test_erasing_takes_the_pin_or_the_button(chip, guarded, by_button):
    assert "wrong PIN" in refusal("erase", "--pin-file", "other", *guarded, status=1)
    chip.tap(BUTTON, by_button)
    result = succeed("erase", *guarded, *["--pin-file", "pin"] * (not by_button))
    assert "its PIN is gone" in result.out and ("hold its button" in result.err) == by_button
    assert policy(guarded) == ("none", None, False)
