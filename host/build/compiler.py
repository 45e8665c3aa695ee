"""Which avr-gcc builds the firmware."""

import functools
import os
import shutil

from mqavr.errors import DeviceError
from mqavr.toolchain import run_tool

TOOLCHAIN_PACKAGES = "make gcc-avr avr-libc"


def compiler() -> str:
    """The path of $MQAVR_CC, or else of the avr-gcc on the PATH."""
    chosen = os.environ.get("MQAVR_CC")
    if found := shutil.which(chosen or "avr-gcc"):
        return os.path.abspath(found)
    if chosen:
        raise DeviceError(f"MQAVR_CC names {chosen}, which is no program; set it to an avr-gcc")
    raise DeviceError(
        f"avr-gcc is missing; install it with: sudo apt-get install {TOOLCHAIN_PACKAGES}"
    )


def compiler_identity() -> tuple[str, str]:
    """For a build's fingerprint, so that another compiler or an upgrade builds afresh."""
    return compiler(), _version(compiler())


@functools.cache
def _version(path: str) -> str:
    return run_tool([path, "--version"], TOOLCHAIN_PACKAGES).partition("\n")[0]
