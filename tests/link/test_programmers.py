"""What `flash` has a hardware programmer do. A script takes avrdude's place, and the simulated chip
then starts from the memories and fuses that it left."""

import os
import pickle
import stat
import sys
from pathlib import Path

import pytest
from intelhex import IntelHex

from mqavr.boards import BOARDS, DEFAULT_BOARD
from mqavr.device import KeyToFlash, build_firmware, flash_board, open_device
from mqavr.device.avrdude import Avrdude
from mqavr.device.flash_map import FlashMap
from mqavr.device.programming import program_locked
from mqavr.errors import DeviceError, InputError
from mqavr.plans import BuildOptions, plan_for
from mqavr.samples import sample_keys
from mqavr.simulator import Simulator
from support.command_line import refusal, succeed
from support.link_rig import MESSAGE, SEED, STORED
from support.updates import image
from support.updates import keys as vendor_keys

AFTER_A_BOOTLOADER = {
    "xmega": {f"fuse{i}": byte for i, byte in enumerate([0xFF, 0, 0xBF, 0xFF, 0xFE, 0xF7])},
    "mega": {"lfuse": 0xFF, "hfuse": 0xD0, "efuse": 0xFF},
    "dx": {f"fuse{i}": byte for i, byte in enumerate([0, 0, 0, 0, 0, 0xC9, 0, 0, 4])},
}
"""With BOOTRST or BOOTSIZE set, EESAVE on, and brown-out detection off."""
SECRET, PUBLIC = sample_keys(SEED)
KEY = KeyToFlash("secret", SECRET.data, SECRET.key_id)


class Socket:
    """The chip that the script programs."""

    def __init__(self, path):
        self.path = path

    def insert(self, board, complaint=None):
        self.board, chip = board, board.chip
        state = {
            "flash": bytearray(b"\xff" * chip.flash),
            "eeprom": bytearray(b"\xff" * chip.eeprom),
            "fuses": AFTER_A_BOOTLOADER[chip.family],
            "erases_pages": chip.family == "xmega",
            "eeprom_saved": True,
            "complaint": complaint,
        }
        self.path.write_bytes(pickle.dumps(state | {"lock": None, "calls": [], "modes": {}}))

    def __getitem__(self, name):
        return pickle.loads(self.path.read_bytes())[name]

    def flash(self, keys=(), **options):
        return flash_board(plan_for(SEED, self.board.chip), self.board, keys, **options)

    def start(self):
        simulator = Simulator(None, chip=self.board.chip)
        simulator.write_flash(0, self["flash"])
        simulator.write_eeprom(0, self["eeprom"])
        simulator.fuses = bytes(self["fuses"].values())
        simulator.power_cycle()
        return simulator


@pytest.fixture
def socket(tmp_path, monkeypatch):
    script = tmp_path / "avrdude"
    source = (Path(__file__).parent / "bootloader/programmer.py").read_text()
    script.write_text(f"#!{sys.executable}\n{source}")
    script.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("CHIP_FILE", str(tmp_path / "chip"))
    socket = Socket(tmp_path / "chip")
    socket.insert(DEFAULT_BOARD)
    return socket


@pytest.mark.parametrize(
    ("name", "programmer"),
    [
        ("a1-xplained", None),
        ("c3-xplained", None),
        ("arduino-mega", "atmelice_isp"),
        ("avr128da48-cnano", None),
    ],
)
def test_force_leaves_a_chip_that_starts_and_detects_brown_outs(socket, name, programmer):
    socket.insert(BOARDS[name])
    socket.flash([KEY], force=True, programmer=programmer)
    with socket.start() as chip:
        assert chip.fuse_settings == (False, True, False)
        with open_device(None, chip.port) as device:
            assert device.info().flash_writable
            signature = device.sign_provisioned([MESSAGE]).signature
    assert SECRET.scheme.verify(PUBLIC.data, [MESSAGE], signature)


@pytest.mark.parametrize("name", ["a1-xplained", "arduino-mega"])
@pytest.mark.parametrize("skips", [0, 0x80])
def test_a_reset_into_an_erased_boot_section_reaches_the_application(name, skips):
    board = BOARDS[name]
    elf = build_firmware(plan_for(SEED, board.chip), board)
    with Simulator(elf, chip=board.chip, lenient=True) as chip:
        chip.fuses = bytes(AFTER_A_BOOTLOADER[board.chip.family].values())
        chip.power_cycle()
        assert chip.cpu().pc == board.chip.application
        # Erased words skip the next one if bit 7 of r31 is set; an LDI sets or clears it.
        chip.write_flash(board.chip.application, (0xE0F0 | skips << 4).to_bytes(2, "little"))
        chip.process.ask("break", chip.symbol("flash_spm"), True)
        chip.run_until("main", 200_000)
        assert chip.cpu().pc == chip.symbol("main")


def test_without_force_a_bootloader_stays_and_brown_out_detection_comes_on(socket):
    socket.flash()
    assert not {"-e", "-D", "-F", "-V"} & {word for call in socket["calls"] for word in call}
    with socket.start() as chip:
        assert chip.fuse_settings == (True, True, True)


def test_nothing_is_written_over_a_provisioned_keys_data(socket):
    def keys(name):
        return [KeyToFlash(key.kind, key.data, key.key_id) for key in sample_keys(name)]

    plan = plan_for(STORED)
    slot = FlashMap.of(plan).provisioned
    flash_board(plan, DEFAULT_BOARD, keys(STORED)[:1])
    before = socket["flash"][slot.start : slot.end], socket["eeprom"]
    flash_board(plan, DEFAULT_BOARD, keys(STORED)[1:])
    with pytest.raises(InputError, match="overwrite the data"):
        socket.flash(keys(SEED)[1:])
    assert (socket["flash"][slot.start : slot.end], socket["eeprom"]) == before


def test_locking_turns_eesave_off_first(socket):
    socket.flash([KEY], lock=True)
    assert socket["lock"] == "0xfc"
    assert socket["modes"]["eeprom.hex"] == socket["modes"]["flash.hex"] == (0o600, 0o700)
    with socket.start() as chip:
        assert not chip.fuse_settings.eeprom_saved
    with pytest.raises(DeviceError, match="a locked chip needs --force"):
        socket.flash()


def test_a_programmer_that_erases_the_chip_asks_first(socket):
    socket.insert(BOARDS["avr128da48-cnano"])
    socket.flash([KEY])
    before = socket["flash"], socket["eeprom"]
    with pytest.raises(InputError, match=r"provisioned key.*; add --force"):
        socket.flash()
    assert (socket["flash"], socket["eeprom"]) == before


def test_a_boot_program_is_installed_and_locked(socket):
    socket.flash([KEY])
    tool, code = Avrdude.choose(DEFAULT_BOARD), {0x20000: b"\xff\xcf"}
    with pytest.raises(InputError, match="--force"):
        program_locked(tool, code, lock_byte=0x38, force=False)
    program_locked(tool, code, lock_byte=0x38, force=True)
    assert (socket["lock"], set(socket["eeprom"])) == ("0x38", {0xFF})
    with socket.start() as chip:
        assert chip.fuse_settings == (True, True, False)


@pytest.mark.parametrize(
    ("log", "message"),
    [
        ("avrdude: Device signature = 0x1e964c\navrdude: Expected signature for", "is 0x1e964c,"),
        ("Device signature = 1E 96 4C (ATxmega64A1)\nError: expected signature", "is 0x1e964c,"),
        ('avrdude: Can\'t find programmer id "xplainedpro_pdi"', "7.1.*--programmer xplainedpro,"),
    ],
)
def test_the_complaints_of_other_releases_are_understood(socket, log, message):
    socket.insert(BOARDS["a1u-xplained-pro"], complaint=log)
    with pytest.raises((DeviceError, InputError), match=message):
        socket.flash()


def test_a_dry_run_runs_nothing(socket):
    lines = socket.flash(force=True, lock=True, dry_run=True)
    assert lines[1].endswith("-U fuse2:w:0xfb:m -U fuse5:w:0xfa:m -U lock:w:0xfc:m")
    assert lines[-1].startswith("would write")
    assert not socket["calls"]


def test_each_bootloader_gets_its_own_options(socket):
    assert "-b 19200" in socket.flash(programmer="avr109", programmer_baud=19200, dry_run=True)[0]
    with pytest.raises(InputError, match=r"FLIP.*batchisp"):
        socket.flash(programmer="flip2", dry_run=True)
    socket.insert(BOARDS["a1u-xplained-pro"])
    assert socket.flash(programmer="flip2", dry_run=True)[0].endswith("application:w:flash.hex:i")


def test_hex_files_replace_no_key(tmp_path):
    SECRET.save(tmp_path / "key.eep")
    PUBLIC.save(tmp_path / "other.hex")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    for prefix in ("key", "other"):
        command = ["flash", SEED, "--board", "a1-xplained", "--key", tmp_path / "key.eep"]
        assert "choose another name" in refusal(*command, "--hex", tmp_path / prefix, "--force")
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_each_image_gets_a_fresh_private_check_key(tmp_path):
    secret, public = sample_keys(STORED)
    public.save(tmp_path / "key.pk")
    plan = plan_for(STORED, options=BuildOptions(check_bits=64))
    slot, check_keys = FlashMap.of(plan).public, set()
    for name in ("one", "two"):
        command = ["flash", STORED, "--board", "a1-xplained", "--key", tmp_path / "key.pk"]
        succeed(*command, "--check-bits", 64, "--hex", tmp_path / name)
        path = tmp_path / f"{name}.hex"
        assert stat.S_IMODE(path.stat().st_mode) == 0o600
        check_keys.add(IntelHex(str(path)).gets(slot.start, slot.data_bytes))
    assert len(check_keys) == 2
    signature = secret.scheme.sign(secret.data, [MESSAGE], bytes(16))
    with Simulator(path) as chip, open_device(None, chip.port) as device:
        device.load_public(public.data, public.key_id)
        assert device.verify([MESSAGE], signature).valid
        assert not device.verify([MESSAGE + b"!"], signature).valid
        assert chip.nvm_steps == 0, "it verified with the key from the file"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "board"),
    [
        ("mayo-2", "avr128da48-cnano"),
        ("mayo-5", "c3-xplained"),
        ("uov-ip", "arduino-mega"),
        ("uov-ip", "a3bu-xplained"),
    ],
)
def test_flashed_keys_work_with_any_seed_length_and_at_any_address(socket, name, board):
    socket.insert(BOARDS[board])
    pair = sample_keys(name)
    keys = [KeyToFlash(key.kind, key.data, key.key_id) for key in pair]
    flash_board(plan_for(name, socket.board.chip), socket.board, keys, programmer="isp", force=True)
    with socket.start() as chip, open_device(None, chip.port) as device:
        assert (device.info().key_state, device.info().key_data) == ("ready", "whole")
        signature = device.sign_provisioned([MESSAGE]).signature
        device.load_public(pair[1].data, pair[1].key_id)
        assert device.verify([MESSAGE], signature).valid
    assert pair[0].scheme.verify(pair[1].data, [MESSAGE], signature)


@pytest.mark.slow
def test_a_loader_that_was_programmed_takes_an_update(socket, tmp_path):
    vendor_keys("mayo-2")[1].save(tmp_path / "k.pk")
    (tmp_path / "app.img").write_bytes(bytes(image("mayo-2", 1)))
    succeed("loader", tmp_path / "k.pk", "--board", DEFAULT_BOARD.name)
    with socket.start() as chip:
        assert (chip.fuse_settings, socket["lock"]) == ((True, True, False), "0x38")
        chip.lock_bits = int(socket["lock"], 16)
        assert "installed" in succeed("update", tmp_path / "app.img", "--target", chip.port).out


def test_a_chip_without_room_for_the_application_is_sent_to_the_library():
    assert "mqavr sdk mayo-2 --chip" in refusal("flash", "mayo-2", "--board", "atmega328p")
