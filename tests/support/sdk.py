"""An SDK as a user has it, and tests/sdk/calls.c built with it and called in the simulator."""

import os
import re
import struct
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from mqavr.build import compiler, set_tag
from mqavr.chips import CHIPS
from mqavr.samples import sample, sample_keys
from mqavr.sdk import write_sdk
from mqavr.simulator import Simulator
from mqavr.simulator.calls import Caller
from support.command_line import succeed

ROOT = Path(__file__).resolve().parents[2]
OK, INVALID, FAULT, NO_SALT, BUSY, NO_JOB = 0x5A, 0x01, 0x05, 0x10, 0x20, 0x21
STRICT = "CFLAGS=-std=gnu11 -Os -Wall -Wextra -Wundef -Werror"
KEPT = ("secret_key", "given_salt", "stream", "salt_source", "writer", "public_key")
KEPT += ("random_source",)
_TEXT_BYTES = 40

# Valid as C and as C++.
_VERIFIER = """
#include "key.h"
static const uint8_t text[] = {%s}, signature[] = {%s};
static mqavr_message message;
static mqavr_verify_workspace workspace;
int main(void)
{
    mqavr_public_key key;
    load_public_key(&key);
    mqavr_init(&message);
    mqavr_update(&message, text, sizeof text);
    return mqavr_verify_final(signature, &message, &key, &workspace);
}
"""


def tool(*command, **settings):
    """Runs a program, which finds this environment's `mqavr` on its PATH."""
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = {**os.environ, "PATH": path, "MAKEFLAGS": ""}
    return subprocess.run(command, env=environment, capture_output=True, text=True, **settings)


def try_make(folder, *arguments):
    return tool("make", "-C", folder, f"CC={compiler()}", *arguments)


def make(folder, *arguments):
    result = try_make(folder, *arguments)
    assert result.returncode == 0, result.stderr
    return folder / "firmware.elf"


def try_cmake(folder, **more):
    """Configures and builds the project in `folder`."""
    settings = {"SYSTEM_NAME": "Generic", "TRY_COMPILE_TARGET_TYPE": "STATIC_LIBRARY"}
    settings |= {"C_COMPILER": compiler(), **more}
    options = [f"-DCMAKE_{name}={value}" for name, value in settings.items()]
    configured = tool("cmake", "-S", folder, *options, "-B", folder / "build")
    return configured if configured.returncode else tool("cmake", "--build", folder / "build")


def cmake(folder, **settings):
    result = try_cmake(folder, **settings)
    assert result.returncode == 0, result.stdout + result.stderr
    return folder / "build" / "user.elf"


def write_verifier(folder, name, *options, file="main.c"):
    secret, public = sample_keys(name)
    case = sample(secret.scheme)
    signature = secret.scheme.sign(secret.data, [case.message], case.salt)
    folder.mkdir(exist_ok=True)
    (folder / file).write_text(_VERIFIER % (str([*case.message])[1:-1], str([*signature])[1:-1]))
    public.save(folder / "key.pk")
    succeed("export", folder / "key.pk", "--c", "-o", folder / "key.c", *options)


def exit_status(elf, chip="atxmega128a1"):
    """What `main` returns."""
    with Simulator(elf, chip=CHIPS[chip]) as simulator:
        simulator.run_until("_exit")
        return int.from_bytes(simulator.cpu().registers[24:26], "little")


def signed_with_source(secret, message, salt):
    """What mqavr_sign_final gives if the salt source returns `salt`."""
    if salt:
        *words, displaced = struct.unpack(f"<{len(salt) // 4}I", salt)
        words = [w ^ displaced * 0x9E3779B1**n % 2**32 for n, w in enumerate(words, 1)]
        salt = struct.pack(f"<{len(salt) // 4}I", *words, set_tag(secret.set_name))
    return secret.scheme.sign(secret.data, [message], salt)


def constants(folder):
    text = (folder / "mqavr.h").read_text()
    found = re.findall(r"^#define MQAVR_(\w+) (\d+)\b", text, re.MULTILINE)
    return {name: int(value) for name, value in found}


def public_calls(folder):
    """Those that the header declares and the archive has."""
    declared = set(re.findall(r"\bmqavr_\w+(?=\()", (folder / "mqavr.h").read_text()))
    return sorted(declared & set(symbols(folder / "libmqavr.a")))


def symbols(path):
    """The address and size of each that a file defines for others."""
    listing = tool("avr-nm", "--extern-only", "--defined-only", "-S", path).stdout
    found = re.findall(r"^(\w{8}) (?:(\w{8}) )?\w (\S+)$", listing, re.MULTILINE)
    return {name: (int(address, 16), int(size or "0", 16)) for address, size, name in found}


def link_calls(plan, folder, padding=0, lto=False):
    """Links every public call, behind `padding` bytes of other code."""
    if not (folder / "mqavr.h").exists():
        write_sdk(plan, folder)
        (folder / "calls.c").write_bytes((ROOT / "tests/sdk/calls.c").read_bytes())
        # Its checks would refuse a program that has the NIST calls and all else at once.
        (folder / "mqavr.ld").write_text("/* none */")
    (folder / "a_padding.S").write_text(f".text\n.global padding\npadding: .fill {padding}\n")
    kept = [*public_calls(folder), *KEPT, "padding"]
    kept += ["reader"] * plan.layout.signature_streamed
    (folder / "firmware.elf").unlink(missing_ok=True)
    flags = f"LDFLAGS=-Wl,-u,{',-u,'.join(kept)}"
    if lto:
        (folder / "libmqavr.a").write_text("!<arch>\n")
        flags += " -flto mqavr/mqavr.c mqavr/mqavr_kernels.S"
    return make(folder, STRICT, flags)


class Library(Caller):
    """Keeps in `deepest` the most stack that each call has taken."""

    def __init__(self, simulator, plan, folder):
        super().__init__(simulator)
        self.plan, self.sizes, self.deepest = plan, constants(folder), {}
        self.secret, self.public = sample_keys(plan.name)
        self.case = sample(plan.scheme, 0, _TEXT_BYTES)
        self.expected = signed_with_source(self.secret, self.case.message, self.case.salt)
        self.key_address = simulator.symbol("__data_load_end") + 1

    def call(self, function, *arguments):
        result = super().call(function, *arguments)
        self.deepest[function] = max(self.deepest.get(function, 0), result.stack_bytes)
        return result

    def status(self, function, *arguments):
        return self.call(function, *arguments).registers[24]

    def room(self, size):
        return self.place(bytes([0xA5]) * size)

    def set_variable(self, name, value, size):
        self.simulator.write_sram(self.simulator.symbol(name), value.to_bytes(size, "little"))

    def variable(self, name):
        return int.from_bytes(self.simulator.read_sram(self.simulator.symbol(name), 2), "little")

    def hashed(self):
        """Forgets all arrays, and returns a message that has taken the sample's text."""
        self.release()
        one_copy = self.sizes["MESSAGE_STATE_BYTES"] + self.sizes["DIGEST_BYTES"]
        twice = self.sizes["CHECKED"] or self.sizes["HARDENED"]
        message = self.room(2 * one_copy + 2 if twice else one_copy)
        self.call("mqavr_init", message)
        self.call("mqavr_update", message, self.place(self.case.message), _TEXT_BYTES)
        return message

    def load_secret(self, with_flash=True, appendix=b""):
        key = self.plan.device_secret(self.secret.data)
        address = self.key_address if key.flash and with_flash else 0
        if address:
            self.simulator.write_flash(address, key.flash + appendix)
        variable = self.simulator.symbol("secret_key")
        self.simulator.write_sram(variable, key.seed + address.to_bytes(4, "little"))
        self.set_variable("given_salt", self.place(self.case.salt + b"\0"), 2)
        return variable

    def load_public(self):
        """Returns the key, and whether it is real: one that is streamed may exceed the flash."""
        variable, layout = self.simulator.symbol("public_key"), b""
        if self.key_address + self.plan.layout.public_bytes <= self.plan.chip.flash:
            layout = self.plan.layout.device_public(self.public.data)
            self.simulator.write_flash(self.key_address, layout)
        if not self.plan.layout.public_streamed:
            assert layout, "the key does not fit behind the program"
            self.set_variable("public_key", self.key_address, 4)
            return variable, True
        self.set_variable("stream", self.key_address if layout else 0, 4)
        assert self.status("mqavr_trust_key", variable) == OK
        self.set_variable("stream", self.key_address if layout else 0, 4)
        return variable, bool(layout)

    def check_signing(self, with_flash=True, once_loaded=lambda workspace: None, appendix=b""):
        message, key = self.hashed(), self.load_secret(with_flash, appendix)
        signature = self.room(len(self.expected))
        workspace = self.room(self.sizes["SIGN_WORKSPACE_BYTES"])
        once_loaded(range(workspace, workspace + self.sizes["SIGN_WORKSPACE_BYTES"]))
        source = self.variable("salt_source")
        assert self.status("mqavr_sign_final", signature, message, key, source, 0, workspace) == OK
        assert self.simulator.read_sram(signature, len(self.expected)) == self.expected

    def check_verifying(self):
        message, (key, real) = self.hashed(), self.load_public()
        if self.plan.layout.signature_streamed:
            address = self.key_address + self.plan.layout.public_bytes
            stream = self.plan.layout.device_signature(self.expected, [self.case.message])
            self.simulator.write_flash(address, stream)
            self.set_variable("stream", address, 4)
            signature = self.simulator.symbol("reader")
        else:
            signature = self.place(self.expected)
        workspace = self.room(self.sizes["VERIFY_WORKSPACE_BYTES"])
        status = self.status("mqavr_verify_final", signature, message, key, workspace)
        assert status == (OK if real else INVALID)

    def check(self):
        """It signs as the reference does, and accepts that signature."""
        if self.plan.can_sign:
            self.check_signing()
        self.check_verifying()


@contextmanager
def library(plan, folder, padding=0, lto=False):
    with Simulator(link_calls(plan, folder, padding, lto), chip=plan.chip) as simulator:
        simulator.run(200)  # into its endless loop
        yield Library(simulator, plan, folder)
