"""`mqavr sim` with a user's own firmware."""

import subprocess

import pytest
import serial

from support.command_line import COMMAND, refusal, served_simulator
from support.xmega_programs import program

# For each byte that arrives it counts up in the EEPROM, and answers with the count and the button.
COUNTER = """fast_clock(); open_uart(); PORTF.PIN0CTRL = PORT_OPC_PULLUP_gc;
    for (;;) {
        while (!(USARTC0.STATUS & USART_RXCIF_bm)) {}
        (void)USARTC0.DATA;
        eeprom_write_byte(0, eeprom_read_byte(0) + 1); eeprom_busy_wait();
        USARTC0.DATA = eeprom_read_byte(0); USARTC0.DATA = PORTF.IN;
    }"""
CHIP = ("--chip", "atxmega128a1u")


@pytest.fixture
def image(tmp_path):
    path = tmp_path / "my firmware.ihex"
    elf = program(COUNTER, "#include <avr/eeprom.h>")
    subprocess.run(["avr-objcopy", "-O", "ihex", elf, path], check=True)
    return path


def exchange(*arguments):
    with served_simulator(*CHIP, *arguments) as port, serial.Serial(port, timeout=20) as line:
        line.write(b"?")
        return line.read(2)


def test_the_state_keeps_the_firmware_and_the_eeprom(image, tmp_path):
    state = tmp_path / "chip.state"
    assert exchange("--hex", image, "--state", state) == b"\x00\x01"
    assert exchange("--state", state, "--hold-low", "pf0") == b"\x01\x00"


def test_a_power_cut_ends_the_run(image):
    argv = [*COMMAND, "sim", *CHIP, "--hex", image, "--cut-power", "1"]
    with subprocess.Popen(argv, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as chip:
        with serial.Serial(chip.stdout.readline().strip()) as line:
            line.write(b"?")
            assert chip.wait(timeout=20) == 0
        assert "the power was cut" in chip.stderr.read()


def test_bad_input_is_refused_and_leaves_no_state_file(image, tmp_path):
    state = ("--state", tmp_path / "chip.state")
    elf = program("")
    assert "either a SET" in refusal("sim", *state)
    assert "either a SET" in refusal("sim", "uov-ip", "--hex", image)
    assert "no pin" in refusal("sim", "--hex", image, "--hold-low", "7", *state)
    assert "--chip" in refusal("sim", "--elf", elf, "--chip", "atmega2560", *state)
    assert "Intel HEX" in refusal("sim", "--hex", elf, *state)
    assert not state[1].exists()
