"""The host needs none of the modules that Windows lacks."""

import subprocess
import sys

import pytest

from support.command_line import served_simulator

# These libraries choose their own POSIX or Windows half, so they are loaded first.
BLOCKING = """
import builtins, os, signal, sys
import filelock, getpass, multiprocessing.pool, platformdirs, serial.tools.list_ports, subprocess
POSIX = {"fcntl", "termios", "tty", "pty", "pwd", "grp", "resource", "syslog"}
real_import = builtins.__import__

def refusing(name, *more, **named):
    if name in POSIX:
        raise ImportError(name)
    return real_import(name, *more, **named)

builtins.__import__ = refusing
for name in ("SIGPIPE", "SIGKILL", "SIGHUP", "SIGALRM"):
    delattr(signal, name)
for name in ("getuid", "geteuid", "fork", "openpty", "mkfifo", "killpg", "setsid"):
    delattr(os, name)
"""
EVERY_MODULE = """
import importlib, pkgutil, mqavr
for module in pkgutil.walk_packages(mqavr.__path__, "mqavr."):
    if not module.name.endswith("__main__"):
        importlib.import_module(module.name)
"""
COMMANDS = """
from mqavr.cli import main
for line in sys.argv[1:]:
    assert main(line.split()) == 0, line
"""


def without_posix(code, *argv):
    command = [sys.executable, "-c", BLOCKING + code, *argv]
    return subprocess.run(command, capture_output=True, text=True)


def test_every_module_imports():
    result = without_posix(EVERY_MODULE)
    assert result.returncode == 0, result.stderr


def test_keys_the_host_target_a_port_and_flashing_work(keys):
    with served_simulator("uov-21-28-seed") as port:
        result = without_posix(
            COMMANDS,
            "sets",
            "keygen mayo-2 --out m",
            "sign m.sk message --target host",
            "verify m.pk message message.sig --target host",
            f"sign k.sk message --target {port}",
            "flash uov-21-28-seed --board xplain --key k.sk --hex image",
        )
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize("code", ["import fcntl", "signal.SIGPIPE", "os.getuid()"])
def test_the_blocking_blocks(code):
    assert without_posix(code).returncode == 1
