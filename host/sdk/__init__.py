"""The C library of one set, packed for other people's firmware; docs/c-api.md is the manual."""

from mqavr.sdk.package import MCUS, write_sdk

__all__ = ["MCUS", "write_sdk"]
