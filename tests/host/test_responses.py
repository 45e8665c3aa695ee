"""NIST response files, and the digests that the UOV submission publishes of its own."""

import hashlib
from pathlib import Path

import pytest

from mqavr.responses import Drbg
from mqavr.sets import SETS
from support.command_line import refusal, run, succeed

VECTORS = Path(__file__).resolve().parents[3] / "shared" / "vectors" / "nist-uov"
with_vectors = pytest.mark.skipif(not VECTORS.is_dir(), reason="the vectors are not at hand")


def cases(scheme, count):
    """As NIST's generator makes them, with compact keys."""
    outer = Drbg(bytes(range(48)))
    for index in range(count):
        seed, message = outer.read(48), outer.read(33 * (index + 1))
        inner = Drbg(seed)
        secret = inner.read(scheme.secret_bytes)
        signature = scheme.sign(secret, [message], inner.read(scheme.salt_bytes))
        signed = signature + message if scheme.salt_is_randomizer else message + signature
        yield {
            "count": index,
            "seed": seed,
            "mlen": len(message),
            "msg": message,
            "pk": scheme.derive_public(secret),
            "sk": secret,
            "smlen": len(signed),
            "sm": signed,
        }


def text_of(case):
    values = {k: v.hex().upper() if isinstance(v, bytes) else v for k, v in case.items()}
    return "".join(f"{name} = {value}\n" for name, value in values.items()) + "\n"


@with_vectors
@pytest.mark.parametrize(
    ("name", "label", "rounds"),
    [
        ("uov-ip", "Ip", ["r3"]),
        ("uov-ip-r2", "Ip", ["r2"]),
        pytest.param("uov-is", "Is", ["r2", "r3"], marks=pytest.mark.slow),
        pytest.param("uov-iii", "III", ["r3"], marks=pytest.mark.slow),
        pytest.param("uov-iii-r2", "III", ["r2"], marks=pytest.mark.slow),
        pytest.param("uov-v", "V", ["r3"], marks=pytest.mark.slow),
        pytest.param("uov-v-r2", "V", ["r2"], marks=pytest.mark.slow),
    ],
)
def test_the_submission_s_published_digests(name, label, rounds):
    scheme = SETS[name].scheme
    uov = scheme.uov
    title = f"# OV({1 << uov.field.bits},{uov.n},{uov.m})"
    variants = {"": "classic", "-pkc": "pkc", "-pkc-skc": "pkc-skc"}
    digests = {
        end: hashlib.sha256(f"{title}-{word}\n\n".encode()) for end, word in variants.items()
    }
    for case in cases(scheme, 100):
        digests["-pkc-skc"].update(text_of(case).encode())
        case["sk"] = scheme.expand_secret(case["sk"])
        digests["-pkc"].update(text_of(case).encode())
        case["pk"] = scheme.expand_public(case["pk"])
        digests[""].update(text_of(case).encode())
    for each in rounds:
        rows = map(str.split, (VECTORS / f"{each}-SHA256SUMS").read_text().splitlines())
        published = {row[-1]: row[0] for row in rows}
        for end, digest in digests.items():
            assert digest.hexdigest() == published[f"KAT/{label}{end}"]


@with_vectors
def test_the_submission_s_file_runs_on_the_simulator():
    out = succeed("kat", "uov-ip", "--rsp", VECTORS / "r3-Ip-pkc-skc.rsp").out
    assert "count 1  ok" in out and "cases match on sim" in out
    line = refusal("kat", "uov-ip-r2", "--rsp", VECTORS / "r3-Ip-pkc-skc.rsp", "--target", "host")
    assert "line 3" in line and "other round" in line


@pytest.fixture(scope="module")
def case():
    return next(cases(SETS["mayo-2"].scheme, 1))


def check(content):
    Path("file.rsp").write_bytes(content)
    return run("kat", "mayo-2", "--rsp", "file.rsp", "--target", "host")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_from_windows_matches(encoding, case, folder):
    result = check(f"# MAYO\n\n{text_of(case)}".replace("\n", "\r\n").encode(encoding))
    assert result.status == 0 and "1 of 1" in result.out


@pytest.mark.parametrize("field", ["seed", "msg", "pk", "sk", "sm"])
def test_a_wrong_answer_is_a_finding(field, case, folder):
    changed = {**case, field: bytes([case[field][0] ^ 1]) + case[field][1:]}
    result = check((text_of(case) + text_of(changed)).encode())
    assert result.status == 1 and "1 of 2" in result.out


def test_round_2_is_named_where_no_length_gives_it_away(folder):
    right = next(cases(SETS["mayo-3"].scheme, 1))
    other = {**right, "pk": right["pk"][::-1]}
    for held, is_named in (([other], True), ([right, other], False)):
        Path("file.rsp").write_text("".join(map(text_of, held)))
        result = run("kat", "mayo-3", "--rsp", "file.rsp", "--target", "host")
        assert result.status == 1 and ("round 2 of mayo-3" in result.out) == is_named


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda text: "", "holds no case"),
        (lambda text: "Dear reader\n" + text, "line 1"),
        (lambda text: text + "\n" * 1000, "1,000 lines"),
        (lambda text: text[:-3], "no whole hex"),
        (lambda text: text[:-4], "cut short"),
        (lambda text: text.partition("sm =")[0] + "sm =\n", ".req"),
        (lambda text: text + text.partition("\n")[2], "twice"),
    ],
)
def test_a_bad_file_is_explained(change, cause, case, folder):
    result = check(change(text_of(case)).encode())
    assert result.status == 2 and cause in result.err
