"""Programs that were written for release 4fd75c6 build unchanged, and work."""

import re
import shutil
import sys

import pytest
from intelhex import IntelHex

from mqavr.errors import DeviceError
from mqavr.simulator import Simulator
from support.command_line import served_simulator, succeed
from support.sdk import ROOT, exit_status, make, tool

RELEASE = "4fd75c6"
BOOT_CYCLES = 150_000_000


@pytest.fixture
def release(tmp_path):
    archive = tmp_path / "release.tar"
    if tool("git", "-C", ROOT, "archive", "-o", archive, RELEASE, "examples", "docs").returncode:
        pytest.skip(f"this copy of the project lacks the history back to {RELEASE}")
    assert tool("tar", "-xf", archive, "-C", tmp_path).returncode == 0
    return tmp_path


def manuals_program(release):
    folder = release / "project"
    folder.mkdir()
    (source,) = re.findall(r"```c\n(.*?)```", (release / "docs/c-api.md").read_text(), re.DOTALL)
    (folder / "main.c").write_text(source)
    return folder


def test_the_manuals_program(release):
    folder = manuals_program(release)
    succeed("keygen", "uov-ip", "--out", release / "device")
    succeed("sdk", "uov-ip", "--out", folder)
    for kind in ("sk", "pk"):
        succeed("export", release / f"device.{kind}", "--c", "-o", folder / f"{kind}.c")
    assert exit_status(make(folder, "CPPFLAGS=-Werror")) == 0


def test_a_key_that_release_53d8f10_exported(release):
    folder = manuals_program(release)
    shutil.copy(ROOT / "tests/sdk/released_key.c", folder)
    public = ROOT / "tests/host/fixtures/format-1/entts-5-20-28.pk"
    succeed("sdk", "entts-5-20-28", "--out", folder)
    succeed("export", public, "--c", "-o", folder / "public.c")
    assert exit_status(make(folder, "CPPFLAGS=-Werror")) == 0


@pytest.mark.slow
def test_the_sensor(release):
    folder = release / "examples" / "sensor"
    with served_simulator("--elf", make(folder, "CPPFLAGS=-Werror")) as port:
        answer = tool(sys.executable, "read_sensor.py", "sensor.pk", port, cwd=folder)
    assert re.fullmatch(r"\d+ pulses in [\d.]+ s\n", answer.stdout), answer.stderr


@pytest.mark.slow
def test_the_boot_check(release):
    """After the changelog's step for `Scheme.device_public`."""
    folder = release / "examples" / "boot_check"
    succeed("keygen", "uov-ip", "--out", folder / "vendor")
    build = ("--verify-only", "--boot-section", "--compact")
    succeed("export", folder / "vendor.pk", "--layout", *build, "-o", folder / "layout")
    script = folder / "pack.py"
    old, new = "key.scheme.device_public(key.data)", 'Path("layout").read_bytes()'
    script.write_text(script.read_text().replace(old, new))
    elf = make(folder, "CPPFLAGS=-Werror", f"PYTHON={sys.executable}")
    image = IntelHex(str(folder / "image.hex")).tobinstr(0)
    with Simulator(elf, lenient=True) as chip:
        chip.write_flash(0, bytes([image[0] ^ 1]) + image[1:])
        chip.power_cycle()
        with pytest.raises(DeviceError, match="it is at refused"):
            chip.run_until(0, BOOT_CYCLES)
        chip.write_flash(0, image)
        chip.power_cycle()
        chip.run_until(0, BOOT_CYCLES)
