"""Multivariate public-key signatures for 8-bit AVRs; docs/python.md is the manual."""

import importlib
from typing import TYPE_CHECKING

from mqavr.errors import DeviceError, InputError, MqavrError, PinError

__all__ = [
    "SETS",
    "Cost",
    "DeviceError",
    "InputError",
    "MqavrError",
    "PinError",
    "PublicKey",
    "SecretKey",
    "Target",
    "connect",
    "keygen",
    "prehash",
    "sign",
    "verify",
]

__version__: str

if TYPE_CHECKING:
    from mqavr.keys import PublicKey, SecretKey, keygen
    from mqavr.prehashing import prehash
    from mqavr.sets import SETS
    from mqavr.targets import Cost, Target, connect, sign, verify
else:

    def __getattr__(name: str) -> object:
        """Import on first use, so that `mqavr --help` does not wait for numpy."""
        if name == "__version__":
            return importlib.import_module("importlib.metadata").version("mqavr")
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        homes = ("sets", "keys", "targets", "prehashing")
        modules = (importlib.import_module(f"mqavr.{home}") for home in homes)
        return next(getattr(module, name) for module in modules if hasattr(module, name))
