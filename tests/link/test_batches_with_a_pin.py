"""Several files on a token that has a PIN."""

from pathlib import Path

import pytest

from mqavr.device import Device, build_firmware
from mqavr.errors import PinError
from mqavr.plans import plan_for
from mqavr.samples import sample_keys
from mqavr.simulator import Simulator
from support.command_line import run, succeed
from support.pins import OTHER_PIN, PIN, quick_pins  # noqa: F401

SET = "uov-21-28-seed"


@pytest.fixture
def token(tmp_path, monkeypatch, quick_pins):  # noqa: F811
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("MQAVR_PIN", raising=False)
    for name, text in dict(
        pin=PIN, wrong=OTHER_PIN, empty="", lines=f"{PIN}\rnote", short="12", a="", b="", c=""
    ).items():
        Path(name).write_text(text)
    sample_keys(SET)[0].save("k.sk")
    sample_keys(SET, 1)[1].save("other.pk")
    with Simulator(build_firmware(plan_for(SET)), locked=True) as chip:
        port = "--target", chip.port
        succeed("provision", "k.sk", *port)
        succeed("pin", "--new-pin-file", "pin", *port)
        yield port


def test_what_is_no_fault_of_a_file_ends_the_batch_once(token):
    for options, status, cause in [
        ("", 2, "the token has a PIN"),
        ("--pin-file none", 2, "cannot read none"),
        ("--pin-file empty", 2, "not 0"),
        ("--pin-file short", 2, "not 2"),
        ("--pin-file lines", 2, "one line"),
        ("--pin-file wrong", 1, "7 tries"),
        ("--pk other.pk", 2, "the device holds key"),
    ]:
        result = run("sign", *"abc", *token, "--json", *options.split())
        assert (result.status, result.err.count(cause)) == (status, 1), result
        assert "not signed either: b, c" in result.err
        assert [each["file"] for each in result.json() if "error" in each] == [*"abc"]


def test_what_was_signed_before_a_missed_button_is_reported(token, monkeypatch):
    sign = Device.sign_provisioned

    def pressed_once(*arguments):
        if Path("a.sig").exists():
            raise PinError("the button was not pressed")
        return sign(*arguments)

    monkeypatch.setattr(Device, "sign_provisioned", pressed_once)
    result = run("sign", *"abc", *token, "--json", "--pin-file", "pin")
    assert result.status == 1 and result.err.count("button") == 1
    assert [each.get("signature_file") for each in result.json()] == ["a.sig", None, None]


def test_a_folder_with_the_pins_file_is_signed_without_it(token):
    result = run("sign", "a", "pin", "b", *token, "--pin-file", "pin", "--trace")
    assert result.status == 2 and "pin is not signed" in result.err
    assert PIN.encode().hex() not in result.err
    assert sorted(path.name for path in Path().glob("*.sig")) == ["a.sig", "b.sig"]


def test_a_byte_order_mark_is_no_part_of_a_pin(token, monkeypatch):
    for marks in (1, 2):
        monkeypatch.setenv("MQAVR_PIN", "\ufeff" * marks + f"{PIN}\r")
        succeed("sign", "a", *token)


def test_a_variable_that_is_no_text_costs_no_try(token, monkeypatch):
    monkeypatch.setenv("MQAVR_PIN", f"{PIN}\udce9")
    result = run("sign", "a", *token)
    assert result.status == 2 and "no text" in result.err
    assert "7 tries" in run("sign", "a", *token, "--pin-file", "wrong").err
