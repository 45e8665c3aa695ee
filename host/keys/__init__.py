"""Key pairs, and the files and text forms that hold them."""

from mqavr.keys.pairs import (
    Key,
    KeyPair,
    PublicKey,
    SecretKey,
    import_pair,
    key_path,
    keygen,
    name_sets_of_length,
    seed_sizes,
)

__all__ = [
    "Key",
    "KeyPair",
    "PublicKey",
    "SecretKey",
    "import_pair",
    "key_path",
    "keygen",
    "name_sets_of_length",
    "seed_sizes",
]
