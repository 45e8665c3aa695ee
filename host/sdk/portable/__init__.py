"""The verifier of one set in C99, for any 32- or 64-bit processor; docs/servers.md is the manual.

It has the firmware's names, and its source of the NIST calls. The hashes and the arithmetic in c/
are its own, since the kernels' twins work a byte at a time, on keys laid out for an AVR's flash.
"""

from mqavr.sdk.portable.package import portable_key_source, write_portable_sdk

__all__ = ["portable_key_source", "write_portable_sdk"]
