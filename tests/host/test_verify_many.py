"""`mqavr verify` finds FILE.sig, and checks many files in one run."""

import os
from pathlib import Path

import pytest

from support.command_line import refusal, run, succeed

HOST = ("--target", "host")


@pytest.fixture
def signed(keys):
    for name in "abc":
        Path(name).write_text(name)
    succeed("sign", "k.sk", *"abc", *HOST)


def test_one_file_brings_its_signature(signed):
    assert succeed("verify", "k.pk", "a", *HOST, "--json").json()["signature_file"] == "a.sig"
    Path("a").write_text("changed")
    assert "a.sig is no signature of a" in run("verify", "k.pk", "a", *HOST).out
    assert "no message.sig" in refusal("verify", "k.pk", "message")
    assert "cannot read none" in refusal("verify", "k.pk", "none")
    assert "KEY.pk - SIG" in refusal("verify", "k.pk", "-")


def test_two_names_are_a_file_and_its_signature_whatever_lies_beside_them(signed):
    result = run("verify", "k.pk", "a", "b", *HOST)
    assert result.status == 1 and "give --each" in result.out
    assert run("verify", "k.pk", "a", "b.sig", *HOST).status == 1
    Path("a.sig").rename("b")
    succeed("verify", "k.pk", "a", "b", *HOST)


def test_each_makes_a_list_of_any_number(signed):
    for names in ("a", "ab", "abc"):
        reports = succeed("verify", "k.pk", "--each", *names, *HOST, "--json").json()
        assert [(each["file"], each["valid"]) for each in reports] == [(x, True) for x in names]


def test_a_shells_star_may_bring_the_signatures(signed):
    lines = succeed("verify", "k.pk", "a", "./a.sig", "b", "b.sig", *HOST).out.splitlines()
    assert [line.split(": ")[:2] for line in lines] == [["valid", "a"], ["valid", "b"]]
    assert run("verify", "k.pk", "a", "a.sig", "b.sig", *HOST).status == 2


def test_each_failure_is_named_and_the_others_are_checked_on_one_chip(signed):
    Path("a").write_text("changed")
    result = run("verify", "k.pk", *"abc", "--json")
    assert result.status == 1 and "1 of 3 files" in result.err
    assert [each["valid"] for each in result.json()] == [False, True, True]
    assert all(each["cycles_core"] for each in result.json())

    Path("b.sig").write_bytes(b"short")
    result = run("verify", "k.pk", "message", *"abc", *HOST, "--json")
    assert result.status == 2 and "message is not checked" in result.err
    assert [each["valid"] for each in result.json()] == [False, False, False, True]


def test_only_the_signature_of_a_checked_file_is_skipped(signed):
    Path("a.sig.sig").write_text("unsigned")
    result = run("verify", "k.pk", "a.sig.sig", Path("a.sig").absolute(), "a", *HOST, "--json")
    assert result.status == 2
    assert {each["file"]: each["valid"] for each in result.json()} == {
        "a.sig.sig": False,
        "a": True,
    }

    Path("far/inner").mkdir(parents=True)
    Path("far/a.sig").write_text("unsigned")
    Path("link").symlink_to("far/inner")
    assert run("verify", "k.pk", "--each", "a", "link/../a.sig", *HOST).status == 2


def test_a_signature_by_itself_leads_to_its_file(signed):
    assert "give KEY.pk a a.sig" in refusal("verify", "k.pk", "a.sig")
    Path("a").unlink()
    assert "there is no a;" in refusal("verify", "k.pk", "a.sig")
    assert "there is no a;" in run("verify", "k.pk", "a.sig", "b", "b.sig", *HOST).err


@pytest.mark.parametrize("command", [("verify", "k.pk"), ("sign", "k.sk")])
def test_a_pipe_in_a_signatures_place_holds_nothing_up(command, signed):
    Path("b.sig").unlink()
    os.mkfifo("b.sig")
    result = run(*command, *"abc", *HOST, "--json")
    assert result.status == 2 and "b.sig is no regular file" in result.err
    assert ["error" in each for each in result.json()] == [False, True, False]
