"""The C library of one set, packed for other people's firmware; docs/c-api.md is the manual."""

from mqavr.sdk.arduino import write_arduino_library
from mqavr.sdk.package import write_sdk

__all__ = ["write_arduino_library", "write_sdk"]
