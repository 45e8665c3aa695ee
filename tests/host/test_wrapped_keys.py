"""Keys in DER and PEM, and key files that travelled as text."""

import base64
import json
import re
import shlex
from pathlib import Path

import pytest
from asn1crypto import core
from cryptography.hazmat.primitives import serialization as pem
from cryptography.hazmat.primitives.asymmetric import ed25519

from mqavr.keys import Key, PublicKey, SecretKey
from mqavr.keys.recognition import Looks, looks_of
from mqavr.keys.wrapped import armor
from mqavr.samples import sample_keys
from support.command_line import refusal, succeed

BOUNCY_CASTLE = Path(__file__).resolve().parents[3] / "shared" / "vectors" / "bouncy-castle"


@pytest.mark.skipif(not BOUNCY_CASTLE.is_dir(), reason="Bouncy Castle's keys are not at hand")
def test_bouncy_castle_keys_are_read_and_written_byte_for_byte(folder):
    secret, public, signature = (BOUNCY_CASTLE / f"r2-Ip.{end}" for end in ("p8", "spki", "sig"))
    succeed("import", "uov-ip-r2", "--sk", secret, "--out", "a")
    succeed("import", "uov-ip-r2", "--pk", public, "--out", "b")
    succeed("verify", "b.pk", BOUNCY_CASTLE / "message", signature, "--target", "host")
    for ours, theirs in [("a.sk", secret), ("a.pk", public)]:
        succeed("export", ours, "--der", "-o", theirs.name)
        assert Path(theirs.name).read_bytes() == theirs.read_bytes()


@pytest.mark.parametrize("library", ["bouncy-castle", "oqs"])
@pytest.mark.parametrize("form", ["--pem", "--der"])
@pytest.mark.parametrize("kind", ["sk", "pk"])
def test_an_exported_key_comes_back(kind, form, library, folder):
    key = sample_keys("uov-is")[kind == "pk"]
    key.save("key")
    told = succeed("export", "key", form, "--for", library, "-o", "wrapped").err
    assert told.endswith(f"for {library}\n")
    succeed("import", "uov-is", f"--{kind}", "wrapped", "--out", "k")
    assert Key.load(f"k.{kind}") == key


def test_oqs_provider_nests_both_keys():
    secret, public = sample_keys("uov-ip-r2")
    version, algorithm, nested = core.load(secret.to_der("oqs")).native.values()
    assert (version, list(algorithm.values())) == (0, ["1.3.9999.9.10.1"])
    assert core.load(nested).native == secret.data + public.data
    with pytest.raises(Exception, match="not that of its secret key"):
        type(secret).from_raw("uov-ip-r2", secret.to_der("oqs")[:-1] + b"?")


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: ("Bag Attributes\n  " + text.replace("\n", "\n  ")).encode(),
        lambda text: "".join(text.splitlines()[1:-1]).encode(),
        lambda text: text.replace("\n", " ").encode(),
        lambda text: text.replace("\n", "").encode(),
        lambda text: json.dumps({"key": text}).encode(),
    ],
    ids=["CRLF, BOM", "UTF-16", "preamble, indented", "no armor", "spaces", "one line", "JSON"],
)
def test_pem_as_users_save_it(save):
    secret = sample_keys("uov-ip-r2")[0]
    assert type(secret).from_raw("uov-ip-r2", save(secret.to_pem().decode())) == secret


def test_der_may_be_padded_and_is_a_secret_whatever_follows(folder):
    secret, public = sample_keys("uov-ip-r2")
    for tail in (b"\n", b"\r\n", bytes(500), b"\xff" * 500):
        for key in (secret, public):
            assert type(key).from_raw("uov-ip-r2", key.to_der() + tail) == key
    assert SecretKey.from_raw("uov-ip-r2", public.to_der() + b"\n" + secret.to_der()) == secret
    Path("key").write_bytes(secret.to_der() + b"a remark")
    assert looks_of(Path("key").read_bytes()) == Looks.SECRET
    assert "8 bytes after its key" in refusal("import", "uov-ip-r2", "--sk", "key", "--out", "k")


def test_pem_may_hold_both_halves_but_not_two_keys(folder):
    secret, public = sample_keys("uov-ip-r2")
    for order in ((secret, public), (public, secret)):
        both = b"".join(key.to_pem() for key in order)
        assert [type(key).from_raw("uov-ip-r2", both) for key in order] == list(order)
    Path("two").write_bytes(secret.to_pem() + sample_keys("uov-ip-r2", 1)[0].to_pem())
    assert "2 secret keys" in refusal("import", "uov-ip-r2", "--sk", "two", "--out", "k")
    Path("two").write_bytes(b"".join(armor(bytes([byte]) * 24, "secret") for byte in (200, 201)))
    assert "several PEM blocks" in refusal("import", "mayo-2", "--sk", "two", "--out", "k")


def test_another_identifier_is_named(folder):
    secret, public = sample_keys("uov-ip-r2")
    foreign = ed25519.Ed25519PrivateKey.from_private_bytes(bytes(32))
    locks = [pem.NoEncryption(), pem.BestAvailableEncryption(b"words")]
    plain, locked = (
        foreign.private_bytes(pem.Encoding.PEM, pem.PrivateFormat.PKCS8, x) for x in locks
    )
    for name, content, cause in [
        ("uov-ip", secret.to_pem(), "uov-ip-r2, which is round 2 of uov-ip"),
        ("mayo-2", secret.to_der(), "import it as uov-ip-r2"),
        ("uov-ip-r2", public.to_pem(), "give it as --pk"),
        ("uov-ip-r2", plain, "1.3.101.112 (ed25519)"),
        ("uov-ip-r2", locked, "encrypted PKCS#8"),
        ("uov-ip-r2", secret.to_pem()[:60], "PEM"),
    ]:
        Path("key").write_bytes(content)
        assert cause in refusal("import", name, "--sk", "key", "--out", "k")


@pytest.mark.parametrize("name", ["snova-i-s-aes", "uov-21-28"])
def test_no_identifier_is_invented(name, folder):
    sample_keys(name)[1].save("k.pk")
    assert "no object identifier" in refusal("export", "k.pk", "--pem", "-o", "k.pem")


def identifier_of(der):
    """One below 1.3.9999."""
    return core.load(der[der.index(bytes.fromhex("2bce0f")) - 2 :]).dotted


@pytest.mark.parametrize(
    ("name", "oid"),
    [
        ("uov-ip", "1.3.9999.9.10.1"),
        ("mayo-1", "1.3.9999.8.1.5"),
        ("mayo-2", "1.3.9999.8.2.5"),
        ("snova-i-k", "1.3.9999.10.1.3"),
        ("snova-i-s", "1.3.9999.10.3.3"),
        ("snova-v-b", "1.3.9999.10.8.3"),
    ],
)
def test_round_3_goes_by_the_identifiers_of_oqs_provider(name, oid, folder):
    secret, public = sample_keys(name)
    assert identifier_of(secret.to_der()) == oid
    assert core.load(core.load(secret.to_der()).native["2"]).native == secret.data + public.data
    for key, kind in ((secret, "sk"), (public, "pk")):
        key.save(kind)
        succeed("export", kind, "--pem", "-o", f"{kind}.pem")
        succeed("import", name, f"--{kind}", f"{kind}.pem", "--out", kind)
        assert Key.load(f"{kind}.{kind}") == key
    assert "--for oqs" in refusal("export", "pk", "--der", "--for", "bouncy-castle", "-o", "x")


@pytest.mark.parametrize(("name", "other"), [("uov-ip", "uov-ip-r2"), ("uov-ip-r2", "uov-ip")])
def test_the_length_tells_the_round(name, other, folder):
    for key, kind in zip(sample_keys(name), ("sk", "pk"), strict=True):
        Path("key").write_bytes(key.to_pem("oqs"))
        assert type(key).from_raw(name, key.to_pem("oqs")) == key
        advice = refusal("import", other, f"--{kind}", "key", "--out", "k")
        assert advice.endswith(f"import it as {name}\n")
        assert refusal("verify", "key", "x").endswith(f"{name} --{kind} key --out PREFIX`\n")


def test_else_the_enclosed_public_key_does_or_else_the_user(folder):
    secret, public = sample_keys("uov-iii")
    Path("public").write_bytes(public.to_pem())
    Path("pair").write_bytes(public.to_pem() + secret.to_pem())
    for option in ("--sk", "--pk"):
        advice = refusal("import", "uov-iii-r2", option, "pair", "--out", "k")
        assert "uov-iii, which is round 3 of uov-iii-r2" in advice
    assert SecretKey.from_raw("uov-iii", secret.to_der()) == secret
    for name in ("uov-iii", "uov-iii-r2"):
        assert PublicKey.from_raw(name, public.to_pem()).set_name == name
    assert "or with uov-iii-r2 if it is of round 2" in refusal("verify", "public", "x")


def test_oqs_provider_may_leave_the_public_key_out():
    secret = sample_keys("mayo-2")[0]
    algorithm = core.load(secret.to_der())[1].dump()
    body = (
        core.Integer(0).dump()
        + algorithm
        + core.OctetString(core.OctetString(secret.data).dump()).dump()
    )
    assert SecretKey.from_raw("mayo-2", bytes([0x30, len(body)]) + body) == secret


@pytest.mark.parametrize(
    ("name", "oid", "cause"),
    [
        ("mayo-2", "1.3.9999.8.2.3", "round 2 of MAYO"),
        ("snova-i-s", "1.3.9999.10.2.1", "round 2 of SNOVA"),
        ("snova-i-s", "1.3.9999.10.2.3", "its identifier stands for one of 656"),
    ],
)
def test_an_earlier_round_is_named_even_if_the_length_fits(name, oid, cause, folder):
    der = sample_keys(name)[1].to_der()
    old, new = (core.ObjectIdentifier(each).dump() for each in (identifier_of(der), oid))
    Path("key").write_bytes(der.replace(old, new))
    assert cause in refusal("import", name, "--pk", "key", "--out", "k")


def test_each_error_leads_to_a_command_that_works(folder):
    secret, public = sample_keys("uov-ip-r2")
    secret.save("k.sk")
    Path("message").touch()
    succeed("sign", "k.sk", "message", "--target", "host")
    rest = ("message", "message.sig", "--target", "host")

    Path("mailed").write_bytes(base64.encodebytes(public.as_output(Path()).content))
    assert "use it as it is" in refusal("import", "uov-ip-r2", "--pk", "mailed", "--out", "a")
    succeed("verify", "mailed", *rest)

    Path("k.pem").write_bytes(public.to_pem())
    succeed(*shlex.split(re.search("`mqavr (.*)`", refusal("verify", "k.pem", *rest))[1]))
    succeed("verify", "PREFIX.pk", *rest)


@pytest.mark.parametrize("around", ["Grüße\n{pem}", "{pem}Grüße", "/* für */ {{{numbers}}}"])
def test_the_text_around_a_key_may_be_in_any_code_page(around):
    secret = sample_keys("uov-ip-r2")[0]
    text = around.format(pem=secret.to_pem().decode(), numbers=",".join(map(hex, secret.data)))
    assert SecretKey.from_raw("uov-ip-r2", text.encode("cp1252")) == secret


def test_bytes_that_spell_something_by_chance_are_counted_as_bytes(folder):
    Path("key").write_bytes(b"\xfe" * 73 + b"'ab'(7)")
    assert "has 80 bytes, but" in refusal("import", "mayo-2", "--pk", "key", "--out", "k")


@pytest.mark.parametrize("option", ["--sk", "--pk"])
def test_a_key_that_is_cut_short_is_called_so(option, folder):
    key = sample_keys("mayo-2")[option == "--pk"]
    der, lines = key.to_der(), key.to_pem().splitlines(keepends=True)
    for cut in (der[:-5], der[: len(key.data)], b"".join(lines[:3] + lines[4:])):
        Path("key").write_bytes(cut)
        assert "cut short" in refusal("import", "mayo-2", option, "key", "--out", "k")
