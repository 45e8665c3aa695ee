"""Keys as the user holds them: made, saved, loaded, imported and exported."""

import io
import os
import secrets
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO, ClassVar, TypeVar

from mqavr.errors import InputError
from mqavr.files import Output, StrPath, reading, write_files
from mqavr.keys import keyfile, rawtext
from mqavr.schemes.base import SEED_BYTES, Progress, Scheme, no_progress
from mqavr.sets import SETS, find_set

AnyKey = TypeVar("AnyKey", bound="Key")

_SUFFIXES = {"secret": ".sk", "public": ".pk"}


@dataclass(frozen=True)
class Key:
    """One half of a key pair. `data` is the mathematical key, and stays out of `repr`."""

    kind: ClassVar[keyfile.Kind]

    set_name: str
    key_id: bytes
    data: bytes = field(repr=False)

    @property
    def scheme(self) -> Scheme:
        return SETS[self.set_name].scheme

    @classmethod
    def load(cls: type[AnyKey], path: StrPath) -> AnyKey:
        """Read a key file. `Key.load` takes either kind, a subclass only its own."""
        with reading(path) as file:
            record = keyfile.decode(file, os.fspath(path))
        key_type = SecretKey if record.kind == "secret" else PublicKey
        key = key_type(record.set_name, record.key_id, record.data)
        if not isinstance(key, cls):
            raise InputError(
                f"{os.fspath(path)} holds a {record.kind} key, but a {cls.kind} key is needed; "
                f"give the {_SUFFIXES[cls.kind]} file"
            )
        return key

    def save(self, path: StrPath, force: bool = False) -> None:
        """Write a key file. An existing file is replaced only with `force`."""
        write_files(self.as_output(Path(path)), force=force)

    def as_output(self, path: Path) -> Output:
        record = keyfile.KeyRecord(self.kind, self.set_name, self.key_id, self.data)
        return Output(path, keyfile.encode(record), private=self.kind == "secret")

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
    def from_raw(cls, set_name: str, raw: bytes | BinaryIO, label: str = "the key") -> "PublicKey":
        """Import a bare key, compact or expanded, as bytes, hex or base64."""
        scheme = find_set(set_name).scheme
        return _public_key(scheme, _read_raw(scheme, "public", raw, label))


class SecretKey(Key):
    """Signs."""

    kind = "secret"

    @classmethod
    def from_raw(cls, set_name: str, raw: bytes | BinaryIO, label: str = "the key") -> "SecretKey":
        """Import a bare key, compact or expanded, as bytes, hex or base64."""
        return import_pair(set_name, raw, label)[0]

    def public_key(self) -> PublicKey:
        """Compute the public key, which takes about as long as key generation."""
        return _public_key(self.scheme, self.scheme.derive_public(self.data))


KeyPair = tuple[SecretKey, PublicKey]


def keygen(set_name: str, seed: bytes | None = None, progress: Progress = no_progress) -> KeyPair:
    """Make a key pair from a 32-byte seed, or from the system's randomness."""
    scheme = find_set(set_name).scheme
    if seed is None:
        seed = secrets.token_bytes(SEED_BYTES)
    if len(seed) != SEED_BYTES:
        raise InputError(f"a seed has {SEED_BYTES} bytes, not {len(seed)}")
    return _complete_pair(scheme, scheme.derive_secret(seed, progress), progress)


def import_pair(
    set_name: str, raw: bytes | BinaryIO, label: str, progress: Progress = no_progress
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
    scheme: Scheme, length: int, sizes_of: Callable[[Scheme], Collection[int]]
) -> str:
    """A clause that names the sets for which an input of the wrong length would be right."""
    names = [name for name, row in SETS.items() if length in sizes_of(row.scheme)]
    for name in names:
        if name.removesuffix("-r2") == scheme.name.removesuffix("-r2"):
            return f"; that length belongs to {name}, the other round of this set"
    if not names:
        return ""
    return f"; that length belongs to {', '.join(names[:3])}{' and more' * (len(names) > 3)}"


def _public_key(scheme: Scheme, data: bytes) -> PublicKey:
    return PublicKey(scheme.name, keyfile.key_id_of(scheme.name, data), data)


def _complete_pair(scheme: Scheme, secret: bytes, progress: Progress) -> KeyPair:
    public = _public_key(scheme, scheme.derive_public(secret, progress))
    return SecretKey(scheme.name, public.key_id, secret), public


def _raw_sizes(scheme: Scheme, kind: keyfile.Kind) -> tuple[int, ...]:
    return scheme.raw_secret_sizes() if kind == "secret" else scheme.raw_public_sizes()


def _read_raw(scheme: Scheme, kind: keyfile.Kind, raw: bytes | BinaryIO, label: str) -> bytes:
    sizes = _raw_sizes(scheme, kind)
    try:
        return rawtext.from_file(io.BytesIO(raw) if isinstance(raw, bytes) else raw, sizes)
    except rawtext.WrongLengthError as error:
        length = len(error.likeliest)
        other_kind: keyfile.Kind = "public" if kind == "secret" else "secret"
        if error.likeliest.startswith(keyfile.MAGIC):
            hint = "; it is a mqavr key file already, so use it as it is"
        elif length in _raw_sizes(scheme, other_kind):
            hint = f"; that is the length of its {other_kind} key"
        else:
            hint = name_sets_of_length(scheme, length, lambda s: _raw_sizes(s, kind))
        expected = " or ".join(f"{size:,}" for size in sizes)
        raise InputError(
            f"{label} has {error}, but a raw {kind} key of {scheme.name} has {expected} bytes{hint}"
        ) from None
