"""Keys as the user holds them: made, saved, loaded, imported and exported."""

import io
import os
import secrets
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO, ClassVar, TypeVar, cast

from mqavr.arguments import BytesLike, as_bytes, as_path
from mqavr.errors import InputError
from mqavr.files import Output, StrPath, reading, write_files
from mqavr.keys import identifiers, keyfile, rawtext, wrapped
from mqavr.keys.passphrase import Passphrase, PassphraseSource
from mqavr.schemes.base import SEED_BYTES, Progress, Scheme, no_progress
from mqavr.sets import SETS, find_set

AnyKey = TypeVar("AnyKey", bound="Key")

_SUFFIXES = {"secret": ".sk", "public": ".pk"}
_MOST_TEXT_BYTES = 1 << 24
"""Of a key file that was saved as text."""


@dataclass(frozen=True)
class Key:
    """One half of a key pair. `data` is the mathematical key, and stays out of `repr`."""

    kind: ClassVar[keyfile.Kind]

    set_name: str
    key_id: bytes
    data: bytes = field(repr=False)

    def __post_init__(self) -> None:
        # The caller may wipe its own buffers afterwards.
        object.__setattr__(self, "set_name", find_set(self.set_name).name)
        object.__setattr__(self, "key_id", as_bytes(self.key_id, "a key id"))
        object.__setattr__(self, "data", as_bytes(self.data, "a key"))

    @property
    def scheme(self) -> Scheme:
        return SETS[self.set_name].scheme

    @classmethod
    def load(cls: type[AnyKey], path: StrPath, passphrase: PassphraseSource = None) -> AnyKey:
        """Read a key file. `Key.load` takes either kind, a subclass only its own."""
        with reading(path) as file:
            record = _read_record(file, os.fspath(path), passphrase)
        key_type = SecretKey if record.kind == "secret" else PublicKey
        key = key_type(record.set_name, record.key_id, record.data)
        if not isinstance(key, cls):
            raise InputError(
                f"{os.fspath(path)} holds a {record.kind} key, but a {cls.kind} key is needed; "
                f"give the {_SUFFIXES[cls.kind]} file"
            )
        return key

    def save(
        self, path: StrPath, force: bool = False, passphrase: Passphrase | None = None
    ) -> None:
        """Write a key file. An existing file is replaced only with `force`."""
        write_files(self.as_output(as_path(path), passphrase), force=force)

    def as_output(self, path: Path, passphrase: Passphrase | None = None) -> Output:
        record = keyfile.KeyRecord(self.kind, self.set_name, self.key_id, self.data)
        return Output(path, keyfile.encode(record, passphrase), private=self.kind == "secret")

    def to_der(self, library: identifiers.Library | None = None) -> bytes:
        """SubjectPublicKeyInfo or PKCS#8, under the identifier that this library reads. By default
        that is Bouncy Castle if it has the set, and else oqs-provider."""
        library = identifiers.library_for(self.set_name, library)
        if self.kind == "public":
            return wrapped.wrap(self.scheme, None, self.data, library)
        return wrapped.wrap(self.scheme, self.data, self.scheme.derive_public(self.data), library)

    def to_pem(self, library: identifiers.Library | None = None) -> bytes:
        return wrapped.armor(self.to_der(library), self.kind)

    def to_raw(self, expanded: bool = False) -> bytes:
        """The bare key, compact or expanded."""
        if not expanded:
            return self.data
        if len(_raw_sizes(self.scheme, self.kind)) == 1:
            raise InputError(f"a {self.kind} key of {self.set_name} has no expanded form")
        expand = self.scheme.expand_secret if self.kind == "secret" else self.scheme.expand_public
        return expand(self.data)


class PublicKey(Key):
    """Verifies."""

    kind = "public"

    @property
    def scheme(self) -> Scheme:
        return super().scheme.for_public_key(self.data)

    @classmethod
    def from_raw(
        cls, set_name: str, raw: BytesLike | BinaryIO, label: str = "the key"
    ) -> "PublicKey":
        """Import a bare key, compact or expanded, as bytes or as text, or one in DER or PEM."""
        scheme = find_set(set_name).scheme
        return _public_key(scheme, _read_raw(scheme, "public", raw, label))


class SecretKey(Key):
    """Signs."""

    kind = "secret"

    @classmethod
    def from_raw(
        cls, set_name: str, raw: BytesLike | BinaryIO, label: str = "the key"
    ) -> "SecretKey":
        """Import a bare key, compact or expanded, as bytes or as text, or one in DER or PEM."""
        return import_pair(set_name, raw, label)[0]

    def public_key(self) -> PublicKey:
        """Compute the public key, which takes about as long as key generation."""
        return _public_key(self.scheme, self.scheme.derive_public(self.data))


KeyPair = tuple[SecretKey, PublicKey]


def keygen(
    set_name: str, seed: BytesLike | None = None, progress: Progress = no_progress
) -> KeyPair:
    """Make a key pair from a seed, or from the system's randomness."""
    scheme = find_set(set_name).scheme
    seed = secrets.token_bytes(scheme.seed_bytes) if seed is None else as_bytes(seed, "a seed")
    if len(seed) not in seed_sizes(scheme):
        sizes = " or ".join(map(str, seed_sizes(scheme)))
        raise InputError(f"a seed has {sizes} bytes, not {len(seed)}")
    return _complete_pair(scheme, scheme.derive_secret(seed, progress), progress)


def seed_sizes(scheme: Scheme) -> list[int]:
    return sorted({scheme.seed_bytes, SEED_BYTES})


def import_pair(
    set_name: str, raw: BytesLike | BinaryIO, label: str, progress: Progress = no_progress
) -> KeyPair:
    """Import a bare secret key, and compute its public key."""
    scheme = find_set(set_name).scheme
    secret = scheme.secret_from_raw(_read_raw(scheme, "secret", raw, label))
    return _complete_pair(scheme, secret, progress)


def key_path(prefix: str, kind: keyfile.Kind) -> Path:
    """PREFIX.sk or PREFIX.pk."""
    if not os.path.basename(prefix):
        raise InputError(f"{prefix!r} names no file; give a prefix such as {prefix}mykey")
    return Path(prefix + _SUFFIXES[kind])


def name_sets_of_length(
    scheme: Scheme, kind: str, length: int, sizes_of: Callable[[Scheme], Collection[int]]
) -> str:
    """A clause that names the sets for which an input of the wrong length would be right."""
    if clause := scheme.round_2_hint(kind, length):
        return f"; {clause}"
    names = [name for name, row in SETS.items() if length in sizes_of(row.scheme)]
    for name in names:
        if name.removesuffix("-r2") == scheme.name.removesuffix("-r2"):
            return f"; that length belongs to {name}, the other round of this set"
    if not names:
        return ""
    return f"; that length belongs to {', '.join(names[:3])}{' and more' * (len(names) > 3)}"


def _read_record(file: BinaryIO, label: str, passphrase: PassphraseSource) -> keyfile.KeyRecord:
    """A key file may have travelled as text, such as base64."""
    try:
        return keyfile.decode(file, label, passphrase)
    except keyfile.NotAKeyFileError as error:
        content = error.start + file.read(_MOST_TEXT_BYTES)
        if len(content) > _MOST_TEXT_BYTES:
            raise InputError(
                f"{label} is not a mqavr key file, which as text may have {_MOST_TEXT_BYTES:,} "
                "bytes; a raw key goes through `mqavr import` first"
            ) from None
        for data in rawtext.readings(content):
            if data.startswith(keyfile.MAGIC):
                return keyfile.decode(io.BytesIO(data), label, passphrase)
        if advice := wrapped.import_advice(content, label):
            raise InputError(
                f"{label} is a key in DER or PEM; make a key file of it with {advice}"
            ) from None
        raise


def _public_key(scheme: Scheme, data: bytes) -> PublicKey:
    return PublicKey(scheme.name, keyfile.key_id_of(scheme.name, data), data)


def _complete_pair(scheme: Scheme, secret: bytes, progress: Progress) -> KeyPair:
    public = _public_key(scheme, scheme.derive_public(secret, progress))
    return SecretKey(scheme.name, public.key_id, secret), public


def _raw_sizes(scheme: Scheme, kind: keyfile.Kind) -> tuple[int, ...]:
    return scheme.raw_secret_sizes() if kind == "secret" else scheme.raw_public_sizes()


def _read_raw(scheme: Scheme, kind: keyfile.Kind, raw: BytesLike | BinaryIO, label: str) -> bytes:
    sizes = _raw_sizes(scheme, kind)
    file = cast(BinaryIO, raw) if hasattr(raw, "read") else io.BytesIO(as_bytes(raw, "a raw key"))
    try:
        # A wrapped secret key may hold its public key too.
        largest = max(scheme.raw_secret_sizes()) + max(scheme.raw_public_sizes())
        content = rawtext.read_limited(file, [largest])
        if keyfile.is_key_file(content):
            raise InputError(f"{label} is a mqavr key file already, so use it as it is")
        inside = None if len(content) in sizes else wrapped.unwrap(content, scheme, kind, label)
        if inside is None:
            wrapped.refuse_cut(content, label)
        return inside or rawtext.from_bytes(content, sizes)
    except rawtext.WrongLengthError as error:
        length = len(error.likeliest)
        other_kind: keyfile.Kind = "public" if kind == "secret" else "secret"
        if length in _raw_sizes(scheme, other_kind):
            hint = f"; that is the length of its {other_kind} key"
        else:
            hint = name_sets_of_length(scheme, kind, length, lambda s: _raw_sizes(s, kind))
        expected = " or ".join(f"{size:,}" for size in sizes)
        raise InputError(
            f"{label} has {error}, but a raw {kind} key of {scheme.name} has {expected} bytes{hint}"
        ) from None
