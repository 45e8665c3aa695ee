"""`mqavr loader` and `mqavr update`, and the manual's page on them."""

import os
import random
import re
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from intelhex import IntelHex

import mqavr
from mqavr.boards import BOARDS
from mqavr.chips import CHIPS
from mqavr.loader.application import read_application
from mqavr.loader.connection import connect
from mqavr.loader.firmware import application_header
from mqavr.loader.image import key_hash
from mqavr.loader.layout import Layout
from mqavr.loader.ports import PORTS
from mqavr.simulator import Simulator
from support.cable import Cable
from support.command_line import refusal, run, served_simulator, succeed
from support.updates import (
    EXAMPLE,
    STRANGER,
    compile_application,
    compiled,
    flipped,
    holds,
    image,
    image_of,
    install,
    keys,
    new_chip,
    with_header,
)

SET = "mayo-2"
PAGE = EXAMPLE.parents[1] / "docs" / "updates.md"
LOADER = ("loader", "k.pk", "--board", "a1-xplained")


@pytest.fixture
def key(folder):
    for half, name in zip(keys(SET), ("k.sk", "k.pk"), strict=True):
        half.save(name)
    return keys(SET)[1]


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    """A chip on which the example runs as version 5, and the example's code."""
    elf = tmp_path_factory.mktemp("example") / "app.elf"
    compile_application((EXAMPLE / "app.c").read_text(), elf)
    with new_chip(SET) as loader:
        code, _ = read_application(elf, loader.layout)
        install(loader, image_of(code, SET, 5))
        loader.fence(False)
        loader.chip.run_until_idle()
        loader.chip.snapshot()
        yield loader, code + random.Random(1).randbytes(2500)


@pytest.fixture
def field(example, folder):
    """The running example behind a cable; `new.img` is its version 6."""
    loader, code = example
    loader.chip.restore()
    new = image_of(code, SET, 6)
    Path("new.img").write_bytes(bytes(new))
    with Cable(loader.chip, folder / "port") as cable:
        yield loader, cable, new


def update(cable, name="new.img", *more):
    return run("update", name, "--target", cable.path, "--baud", 115200, *more)


def test_an_update_knocks_and_survives_a_bad_line(field):
    loader, cable, new = field
    dice, heard = random.Random(3), bytearray()

    def noisy(data):
        return flipped(data, dice.randrange(len(data))) if data and dice.random() < 0.1 else data

    def listening(data):
        heard.extend(data)
        return noisy(data)

    cable.to_device, cable.to_host = noisy, listening
    result = update(cable, "new.img", "--json")
    assert result.status == 0, result
    assert result.json() == {
        "installed": True,
        "confirmed": True,
        "version": 6,
        "running": 6,
        "refused": None,
        "falls_back": True,
        "bytes_sent": len(bytes(new)),
    }
    assert holds(loader, new) and b"version 6\r\n" in heard


def test_an_update_goes_on_after_the_device_has_lost_its_power(field):
    loader, cable, new = field
    passed = 0

    def cut_once(data):
        nonlocal passed
        if passed < new.code_start + 2500 <= passed + len(data):
            loader.chip.hold_low("PD0")
            loader.chip.power_cycle()
            loader.chip.run_until_idle()
            loader.chip.hold_low("PD0", False)
        passed += len(data)
        return data

    cable.to_device = cut_once
    result = update(cable, "new.img", "--json")
    assert (result.status, "resuming" in result.err) == (0, True), result
    assert result.json()["bytes_sent"] < len(bytes(new)) - 1000
    assert holds(loader, new)


def test_a_refusal_has_status_1_and_starts_the_old_application(field):
    loader, cable, new = field
    before = loader.chip.read_flash(0, 4096)
    for cause, bad in {
        "version: the image has 4, and the device takes none below 5": image(SET, 4),
        "key: ": image(SET, 6, signer=STRANGER),
        "chip: the image is for atxmega384c3": image(SET, 6, board=BOARDS["c3-xplained"]),
        "product: the image is for 'xplain'": image(SET, 50, board=BOARDS["xplain"]),
        "signature: it does not fit": with_header(new, version=7),
        "signature: the application": replace(new, code=flipped(new.code, 9)),
    }.items():
        Path("bad.img").write_bytes(bytes(bad))
        result = update(cable, "bad.img")
        assert result.status == 1 and f"refused for its {cause}" in result.err, result
        assert loader.chip.cpu().pc < 4096 and loader.chip.read_flash(0, 4096) == before


def test_an_update_that_is_given_up_has_status_1(field, folder):
    loader, cable, _ = field
    source = '#include "mqavr_loader.h"\nint main(void) { mqavr_reset(); }'
    Path("bad.img").write_bytes(bytes(compiled(loader, folder, source, 6)))
    result = update(cable, "bad.img", "--json")
    assert result.status == 1 and "the device runs version 5" in result.err, result
    assert (result.json()["installed"], result.json()["confirmed"]) == (False, False)


def test_an_application_that_does_not_confirm_itself_stays_on_trial(field, folder):
    loader, cable, _ = field
    source = (EXAMPLE / "app.c").read_text().replace("= mqavr_confirm()", "= 0")
    undecided = compiled(loader, folder, source, 6)
    Path("new.img").write_bytes(bytes(undecided))
    result = update(cable, "new.img", "--wait", 2)
    assert result.status == 3 and "still on trial" in result.err, result
    fields = succeed("info", "--target", cable.path, "--json").json()
    expected = {"product": "a1-xplained", "version": 6, "floor": 5, "confirmed": False}
    assert expected.items() <= fields.items()
    assert fields["key_hash"] == undecided.header.key_hash.hex()
    assert holds(loader, undecided)


def test_an_application_that_says_nothing_leaves_it_open(field):
    """The stub confirms itself with the USART off, and hears no knock."""
    _, cable, _ = field
    Path("new.img").write_bytes(bytes(image(SET, 6)))
    result = update(cable, "new.img", "--wait", 1, "--json")
    assert result.status == 3 and "cannot tell" in result.err, result
    assert (result.json()["installed"], result.json()["confirmed"]) == (True, None)


def test_without_waiting_the_application_keeps_its_line_to_itself(field):
    _, cable, _ = field
    heard = bytearray()
    cable.to_host = lambda data: heard.extend(data) or data
    assert update(cable, "new.img", "--no-wait").status == 0
    assert heard.endswith(b"\0version 6\r\n")


def test_a_bridge_that_is_too_slow_is_named_and_harms_nothing(field):
    loader, cable, _ = field
    before = loader.chip.read_flash()
    loader.chip.set_bridge(9600)
    try:
        result = update(cable, "new.img", "--wait", 1)
    finally:
        loader.chip.set_bridge(None)
    assert result.status == 3 and "the bridge is fast enough" in result.err, result
    assert loader.chip.read_flash() == before and loader.in_application


def test_a_silent_device_gets_advice(field):
    _, cable, _ = field
    cable.to_device = lambda data: b""
    result = update(cable, "new.img", "--wait", 1)
    assert result.status == 3 and "hold the board's button" in result.err


@pytest.mark.slow
def test_a_device_without_a_loader_is_told_apart(folder):
    Path("new.img").write_bytes(bytes(image(SET, 6)))
    with served_simulator("uov-21-28-seed") as port:
        assert "has no loader" in refusal("update", "new.img", "--target", port, status=3)


def test_a_file_that_is_no_whole_image_is_refused_before_any_port_is_opened(key):
    whole = bytes(image(SET, 6))
    for content, cause in (
        (b"", "no update image"),
        (Path("k.pk").read_bytes(), "no update image"),
        (whole[:100], "cut short"),
        (whole[:-1], "header says"),
        (whole.replace(b"\n", b"\r\n"), "copy it again"),
        (flipped(whole, 9), "format 258"),
        (flipped(whole, 13), "damaged header"),
    ):
        Path("bad.img").write_bytes(content)
        assert cause in refusal("update", "bad.img", "--target", "no-port")


def test_the_loader_as_hex(key):
    text = succeed(*LOADER, "--hex", "loader").out
    assert "BOOTRST" in text and "brown-out" in text and "0x38" in text
    memory = IntelHex("loader.hex")
    assert (memory.minaddr(), memory.maxaddr() < 0x22000) == (0x1E000, True)
    assert key_hash(key) in memory.tobinstr()
    succeed(*LOADER, "--hex", "again")  # so it holds no secret
    assert Path("again.hex").read_bytes() == Path("loader.hex").read_bytes()
    assert "--force" in refusal(*LOADER, "--hex", "loader")
    os.link("k.sk", "key.hex")
    assert "key file" in refusal(*LOADER, "--hex", "key", "--force")


def test_the_loader_is_written_after_the_fuses_and_locked_at_once(key):
    lines = succeed(*LOADER, "--dry-run").out.splitlines()
    text = "\n".join(lines)
    assert text.index(" -e\n") < text.rindex("fuse2") < text.index("flash:w") < text.index("lock:w")
    assert "lock:w:0x38" in lines[-1]


def test_what_the_loader_refuses(key):
    mqavr.keygen("uov-21-28-seed")[1].save("research.pk")
    assert "public key is needed" in refusal("loader", "k.sk", *LOADER[2:], "--hex", "x")
    assert "mayo-2 or uov-ip" in refusal("loader", "research.pk", *LOADER[2:], "--hex", "x")
    assert "no loader for" in refusal(*LOADER[:3], "atmega644p", "--hex", "x")
    assert "needs --product" in refusal(*LOADER[:3], "atmega2560", "--hex", "x")
    assert "second slot" in refusal(*LOADER[:3], "arduino-uno", "--staging", "--hex", "x")
    keys("uov-ip")[1].save("uov.pk")
    for more in (["a1-xplained", "--staging"], ["arduino-mega"]):
        assert "no room for uov-ip" in refusal("loader", "uov.pk", "--board", *more, "--hex", "x")
    assert "PDI or JTAG" in refusal(*LOADER, "--programmer", "avr109", "--port", "x", "--dry-run")
    assert "runs no avrdude" in refusal(*LOADER, "--hex", "x", "--dry-run")
    assert "at most 921600" in refusal(*LOADER, "--hex", "x", "--baud", 2_000_000)
    assert "key file" in refusal("loader", "--header", "k.sk", "--force")
    assert not Path("x.hex").exists()


def test_the_header_compiles_as_cpp(folder):
    for _ in range(2):
        succeed("loader", "--header", "mqavr_loader.h")
    assert Path("mqavr_loader.h").read_bytes() == application_header()
    source = '#include "mqavr_loader.h"\nint main() { if (mqavr_confirm()) mqavr_enter_loader(); }'
    command = ["avr-g++", "-mmcu=atxmega384c3", "-Os", "-Wall", "-Werror", "-I.", "-x", "c++", "-"]
    subprocess.run(command, input=source, text=True, check=True)


def test_the_manual_walks_from_a_new_key_to_the_second_update(folder):
    shutil.copytree(EXAMPLE, folder, dirs_exist_ok=True)
    script = "".join(re.findall(r"^```bash\n(.*?)^```", PAGE.read_text(), re.MULTILINE | re.DOTALL))
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    result = subprocess.run(
        ["bash", "-e", "-c", f"trap 'kill $SIMULATOR 2>/dev/null || true' EXIT\n{script}"],
        env={**os.environ, "PATH": path},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stderr
    assert re.findall(r"installed version (\S+).*confirmed", result.stdout) == ["1.0.0", "1.1.0"]
    assert "refused, with exit status 1" in result.stdout and "for its key" in result.stderr


@pytest.mark.slow
def test_a_rehearsal_with_a_power_cut_and_the_button(key):
    succeed(*LOADER, "--hex", "loader")
    elf = compile_application((EXAMPLE / "app.c").read_text(), "app.elf")
    for version in (1, 2):
        succeed("image", "k.sk", elf, "--version", version, *LOADER[2:], "-o", f"{version}.img")
    chip = ("--hex", "loader.hex", "--state", "chip.state")
    with served_simulator(*chip) as port:
        succeed("update", "1.img", "--target", port)
    with served_simulator(*chip, "--cut-power", "13") as port:
        refusal("update", "2.img", "--target", port, status=3)
    with served_simulator(*chip, "--hold-low", "PD0") as port:
        assert succeed("info", "--json", "--target", port).json()["floor"] == 1
        succeed("update", "2.img", "--target", port)
        assert "takes none below 2" in run("update", "1.img", "--target", port).err


def test_the_manual_has_the_sizes():
    rows = re.findall(r"^\| (A[TV]\w+).*?\| ([-\d].*) \|$", PAGE.read_text(), re.MULTILINE)
    sizes = {}
    for name in (name for port in PORTS for name in port.chips):
        plain = Layout(SET, CHIPS[name])
        slots = ["-", "-"]
        if plain.places.two_slots:
            slots = [f"{each.slot_bytes:,}" for each in (plain, replace(plain, staging=True))]
        sizes[name] = " | ".join([*slots, f"{plain.largest_bytes:,}"])
    assert {name.lower(): row for name, row in rows}.items() <= sizes.items()
    assert {row for _, row in rows} == set(sizes.values())


@pytest.mark.parametrize("board", ["avr128da48-cnano", "arduino-mega"])
def test_the_rehearsal_has_the_loaders_fuses(key, board):
    succeed("loader", "k.pk", "--board", board, "--hex", "loader")
    with served_simulator("--hex", "loader.hex", "--chip", BOARDS[board].chip.name) as port:
        assert succeed("info", "--target", port, "--json").json()["product"] == board


def test_a_waiting_loader_is_reached_after_a_greeting_at_another_rate(key):
    succeed(*LOADER, "--hex", "loader")
    with Simulator("loader.hex", bridge_baud=2_000_000) as chip:
        chip.pass_time(3)
        with connect(chip.port, None, None) as port:
            port.bauds.reverse()
            assert port.ask(10).product == "a1-xplained"
