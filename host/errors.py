"""Failures that reach the user as one line: the cause, then the fix."""

import re

HOST_ADVICE = "--target host"


def without_host_advice(refusal: str) -> str:
    """For where running on the host is no way out."""
    return re.sub(f"{HOST_ADVICE}; or |; (or|use) {HOST_ADVICE}$", "", refusal)


class MqavrError(Exception):
    """Base of every expected failure; `exit_status` is what the command line returns."""

    exit_status = 2


class InputError(MqavrError):
    """Bad input or usage."""


class FileError(InputError):
    """The file system refuses `path`."""

    def __init__(self, text: str, path: str = "") -> None:
        super().__init__(text)
        self.path = path


class DeviceError(MqavrError):
    """The device, the simulator, the link or the toolchain failed."""

    exit_status = 3


class PinError(MqavrError):
    """A token refuses the PIN, is blocked, or has waited for its button in vain."""

    exit_status = 1

    def __init__(self, text: str, tries_left: int | None = None) -> None:
        super().__init__(text)
        self.tries_left = tries_left
