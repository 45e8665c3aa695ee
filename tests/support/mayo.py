"""The MAYO submission's known answers."""

import json
from pathlib import Path
from typing import NamedTuple

import pytest

from mqavr.keys import import_pair

NAMES = ("mayo-1", "mayo-2", "mayo-3", "mayo-5")
VECTORS = Path(__file__).resolve().parents[3] / "shared" / "vectors" / "mayo"
with_vectors = pytest.mark.skipif(not VECTORS.is_dir(), reason="the vectors are not at hand")


class Case(NamedTuple):
    seed: bytes
    message: bytes
    randomizer: bytes
    signature: bytes
    public_sha256: str
    retries: int
    free_columns: tuple[int, ...]


def cases(name):
    return [
        Case(
            *(bytes.fromhex(case[key]) for key in ("sk_seed", "msg", "randomizer", "sig")),
            case["pk_sha256"],
            case["ctr"],
            tuple(case["free_columns"]),
        )
        for case in json.loads((VECTORS / f"{name}.json").read_text())["cases"]
    ]


def one_case_of_each_kind(name):
    """By the number of retries, and by which columns are free."""
    return list({(case.retries, case.free_columns): case for case in cases(name)}.values())


def keys_of(name, case):
    return import_pair(name, case.seed, "the seed")
