"""Keys as other libraries wrap them: SubjectPublicKeyInfo (RFC 5280) and PKCS#8 (RFC 5958)."""

import itertools
import re
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, ClassVar

from asn1crypto import algos, core, keys, parser, pem

from mqavr.errors import InputError
from mqavr.files import as_text
from mqavr.keys import identifiers, rawtext
from mqavr.keys.identifiers import IDENTIFIERS, Identifier, Library
from mqavr.keys.keyfile import Kind
from mqavr.schemes.base import Scheme
from mqavr.sets import SETS

_PRIVATE_PEM = re.compile(r"PRIVATE KEY-----(?:\s|\\[rn]){0,99}[\w+/]{4}")
"""With the start of a body, as a program that reads PEM holds the bare line too."""
_START = re.compile(
    rb"\x30(?:[\0-\x7f]|\x81.|\x82..|\x83...)(?:\x02\x01.)?\x30.(?=\x06)", re.DOTALL
)
"""Of a public or private key, up to its identifier."""
_PADDING = b" \t\r\n\0\x1a\xff"
_TOP_BITS = bytes(byte >> 7 for byte in range(256))


# asn1crypto's own key structures refuse an algorithm that it does not know.
class _Algorithm(core.Sequence):  # type: ignore[misc]
    _fields: ClassVar = [
        ("algorithm", core.ObjectIdentifier),
        ("parameters", core.Any, {"optional": True}),
    ]


class _PublicKeyInfo(core.Sequence):  # type: ignore[misc]
    _fields: ClassVar = [("algorithm", _Algorithm), ("key", core.OctetBitString)]


class _PrivateKeyInfo(core.Sequence):  # type: ignore[misc]
    _fields: ClassVar = [
        ("version", core.Integer),
        ("algorithm", _Algorithm),
        ("key", core.OctetString),
        ("attributes", keys.Attributes, {"implicit": 0, "optional": True}),
        ("public_key", core.OctetBitString, {"implicit": 1, "optional": True}),
    ]


class _EncryptedKeyInfo(core.Sequence):  # type: ignore[misc]
    _fields: ClassVar = [("algorithm", _Algorithm), ("key", core.OctetString)]


_STRUCTURES: dict[str, Any] = {
    "public": _PublicKeyInfo,
    "secret": _PrivateKeyInfo,
    "encrypted": _EncryptedKeyInfo,
}


@dataclass(frozen=True, repr=False)
class _Contents:
    kind: str
    oid: str
    key: bytes
    stray_bytes: int
    """Those that follow it in the file, and are no key."""


def is_private_key(readings: list[bytes]) -> bool:
    """Whether a file, given as its `rawtext.readings`, holds a private key of any algorithm."""
    in_pem = _PRIVATE_PEM.search(as_text(readings[0])) is not None
    return in_pem or any(found.kind != "public" for found in _find(readings))


def import_advice(content: bytes, label: str) -> str | None:
    """How to make key files of a wrapped key; None if the file holds none."""
    if not (held := _find(rawtext.readings(content))):
        return None
    found = min(held, key=lambda each: each.kind == "public")
    option = "--pk" if found.kind == "public" else "--sk"
    name, *others = _sets_of(found, label)
    round_2 = "".join(
        f", or with {other} if it is of round 2" for other in others if name != "uov-is"
    )
    return f"`mqavr import {name} {option} {label} --out PREFIX`{round_2}"


def unwrap(content: bytes, scheme: Scheme, kind: Kind, label: str) -> bytes | None:
    """The raw key within a file; None if the file is no wrapped key."""
    if not (held := _find(rawtext.readings(content))):
        return None
    wanted = [each for each in held if (each.kind == "public") == (kind == "public")]
    if len(wanted) > 1:
        raise InputError(f"{label} holds {len(wanted)} {kind} keys; keep the PEM block of one")
    found = (wanted or held)[0]
    names = _sets_of(found, label)
    # Where a public key does not tell its round, a secret key that encloses it does.
    for other in held:
        if (
            other.kind == "secret"
            and found.kind == "public"
            and other.oid == found.oid
            and other.key.endswith(found.key)
        ):
            names = _sets_of(other, label)
    if scheme.name not in names:
        rounds = {f"{scheme.name}-r2": "round 2 of", scheme.name.removesuffix("-r2"): "round 3 of"}
        raise InputError(
            f"{label} is a key of {names[0]}, which is {rounds.get(names[0], 'not')} "
            f"{scheme.name}; import it as {names[0]}"
        )
    if found.kind != kind:
        option = "--pk" if found.kind == "public" else "--sk"
        raise InputError(f"{label} holds a {found.kind} key, not a {kind} one; give it as {option}")
    identifier = IDENTIFIERS[found.oid]
    return _payload(found, identifier)[: _sizes(scheme.name, identifier.variant)[kind == "public"]]


def refuse_cut(content: bytes, label: str) -> None:
    """Refuse the mere start of a wrapped key, which may even have a raw key's length."""
    for data in rawtext.readings(content):
        if (start := _START.match(data)) and not _sequences(data):
            known = tuple(core.ObjectIdentifier(oid).dump() for oid in IDENTIFIERS)
            if data.startswith(known, start.end()):
                raise InputError(
                    f"{label} is a key in DER or PEM that is cut short; copy or export it again"
                )


def wrap(scheme: Scheme, secret: bytes | None, public: bytes, library: Library) -> bytes:
    """The DER of a compact secret key, or without one that of the public key."""
    variant = "pkc-skc" if len(public) == _sizes(scheme.name, "pkc-skc")[1] else "classic"
    algorithm = {"algorithm": identifiers.oid_of(scheme.name, variant, library)}
    if secret is None:
        return bytes(_PublicKeyInfo({"algorithm": algorithm, "key": public}).dump())
    key = core.OctetString(secret + public).dump() if library == "oqs" else secret
    return bytes(_PrivateKeyInfo({"version": 0, "algorithm": algorithm, "key": key}).dump())


def armor(der: bytes, kind: Kind) -> bytes:
    """DER as PEM."""
    return bytes(pem.armor("PRIVATE KEY" if kind == "secret" else "PUBLIC KEY", der))


def _find(readings: list[bytes]) -> list[_Contents]:
    """The different keys in a file. PEM may hold both halves of a pair, and so may DER."""
    found = []
    candidates = (
        each for data in readings for each in _sequences(data) if not _is_endless(each[0])
    )
    for (der, stray), (kind, structure) in itertools.product(candidates, _STRUCTURES.items()):
        with suppress(ValueError, TypeError, IndexError, AttributeError, RecursionError):
            info = structure.load(der, strict=True)
            # A BIT STRING starts with the count of its unused bits.
            key = info["key"].contents[kind == "public" :]
            found.append(_Contents(kind, info["algorithm"]["algorithm"].dotted, key, stray))
    return list(dict.fromkeys(found))


def _sequences(data: bytes) -> list[tuple[bytes, int]]:
    """The one or two that the data start with, each with the count of the bytes after them all
    that are no line end or padding."""
    if data.startswith(b"\x30\x80"):  # only a parser finds where this one ends
        return [(data, 0)]
    sequences: list[bytes] = []
    with suppress(ValueError):
        while len(sequences) < 2 and re.match(rb"\x30[^\x80]", data):
            length = parser.peek(data)
            sequences.append(data[:length])
            data = data[length:].lstrip(_PADDING)
    return [(sequence, len(data)) for sequence in sequences]


def _is_endless(der: bytes) -> bool:
    """A tag or an identifier goes on while its bytes have the top bit, and asn1crypto takes
    quadratic time over that. A key has such a run with a chance of about 2^-256."""
    return b"\1" * 256 in der.translate(_TOP_BITS)


def _identify(found: _Contents, label: str) -> Identifier:
    if found.kind == "encrypted":
        raise InputError(
            f"{label} is an encrypted PKCS#8 key; have the tool that wrote it save it without a "
            "passphrase, and import that with --passphrase"
        )
    if earlier := identifiers.earlier_round(found.oid):
        raise InputError(
            f"{label} is a key of {earlier}, and only round 3 is supported; make a new key "
            "with a later version of the library that wrote it"
        )
    if found.oid not in IDENTIFIERS:
        names = {
            keys.PublicKeyAlgorithmId.map(found.oid),
            algos.SignedDigestAlgorithmId.map(found.oid),
        }
        known = "".join(f" ({name})" for name in sorted(names - {found.oid})[:1])
        raise InputError(
            f"{label} holds a key of the algorithm {found.oid[:80]}{known}, which is none of the "
            "sets that mqavr reads in DER or PEM; give the raw key of a set in `mqavr sets`"
        )
    return IDENTIFIERS[found.oid]


def _sets_of(found: _Contents, label: str) -> list[str]:
    """Those that the key can be of. Where an identifier stands for two rounds, the length tells
    them apart, or else the public key that follows a secret one, or else nothing."""
    identifier = _identify(found, label)
    if found.stray_bytes:
        raise InputError(f"{label} has {found.stray_bytes:,} bytes after its key; remove them")
    key = _payload(found, identifier)
    lengths = {name: _lengths(name, identifier, found.kind) for name in identifier.set_names}
    names = [name for name in lengths if len(key) in lengths[name]]
    if not names:
        expected = " or ".join(dict.fromkeys(f"{each[0]:,}" for each in lengths.values()))
        raise InputError(
            f"{label} holds a key of {len(key):,} bytes, but its identifier stands for one of "
            f"{expected}; export it again, or give the raw key"
        )
    if found.kind == "secret":
        names = [name for name in names if _is_whole(key, name, identifier.variant)]
        if not names:
            raise InputError(f"{label} is damaged: its public key is not that of its secret key")
    return names


def _payload(found: _Contents, identifier: Identifier) -> bytes:
    """oqs-provider keeps a secret key and its public key in a string of their own."""
    if found.kind == "secret" and identifier.library == "oqs" and not _is_endless(found.key):
        with suppress(ValueError, TypeError):
            return bytes(core.OctetString.load(found.key, strict=True).contents)
    return found.key


def _sizes(set_name: str, variant: str) -> tuple[int, int]:
    """Of a variant's secret and public key."""
    scheme = SETS[set_name].scheme
    secret = scheme.raw_secret_sizes()[variant != "pkc-skc"]
    return secret, scheme.raw_public_sizes()[variant == "classic"]


def _lengths(set_name: str, identifier: Identifier, kind: str) -> list[int]:
    """The usual one first. oqs-provider can be built to leave the public key out."""
    secret, public = _sizes(set_name, identifier.variant)
    if kind == "public":
        return [public]
    return [secret + public, secret] if identifier.library == "oqs" else [secret]


def _is_whole(pair: bytes, set_name: str, variant: str) -> bool:
    """Whether what follows a secret key, if anything does, is its public key under this set."""
    scheme, split = SETS[set_name].scheme, _sizes(set_name, variant)[0]
    if len(pair) == split:
        return True
    derived = scheme.derive_public(pair[: scheme.secret_bytes])
    return scheme.expand_public(pair[split:]) == scheme.expand_public(derived)
