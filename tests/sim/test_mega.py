"""The ATmegas' peripherals, driven by avr-libc's own routines where it has them."""

import itertools
import struct

import pytest

from mqavr.chips import CHIPS
from mqavr.simulator import Quirks, Simulator, StrictStop
from support.programs import compile_program
from support.xmega_programs import read

MEGAS = ["atmega328p", "atmega1284p", "atmega2560"]
HEADERS = "".join(
    f"#include <avr/{name}.h>\n"
    for name in ["boot", "eeprom", "interrupt", "pgmspace", "sleep", "wdt"]
)
WRITE_PAGE = """
    boot_page_erase(0x2000); boot_spm_busy_wait();
    boot_page_fill(0x2002, 0x1234); boot_page_write(0x2000); boot_spm_busy_wait();
"""


def started(body, extra="", name="atmega2560", in_boot=False, **options):
    flags = [f"-Wl,--section-start=.text={CHIPS[name].application:#x}"] * in_boot
    text = f"{HEADERS}volatile uint8_t data[8];\n{extra}\nint main(void) {{ {body}; return 0; }}"
    return Simulator(compile_program(text, mcu=name, flags=flags), chip=name, **options)


@pytest.mark.parametrize("name", MEGAS)
def test_the_usart_echoes_at_its_rate_from_an_interrupt(name):
    vector = "USART_RX_vect" if name == "atmega328p" else "USART0_RX_vect"
    body = """UCSR0A = _BV(U2X0); UBRR0 = 16; UCSR0B = _BV(RXEN0) | _BV(TXEN0) | _BV(RXCIE0);
        sei(); for (;;) sleep_mode()"""
    with started(body, f"ISR({vector}) {{ UDR0 = UDR0 + 1; }}", name) as chip:
        chip.run()
        before = chip.cycles
        chip.send(b"HAL" * 10)
        chip.run()
        assert chip.receive() == b"IBM" * 10
        assert 0 < chip.cycles - before - 31 * 10 * 8 * 17 < 100


@pytest.mark.parametrize("name", MEGAS)
def test_timer_1_counts_what_the_simulator_counts(name):
    extra = "volatile uint16_t count[2]; ISR(TIMER1_OVF_vect) { count[1]++; }"
    body = """TIMSK1 = _BV(TOIE1); sei(); TCCR1B = 1; __builtin_avr_delay_cycles(200000);
        TCCR1B = 0; count[0] = TCNT1"""
    with started(body, extra, name) as chip:
        chip.run_until("_exit")
        assert int.from_bytes(read(chip, "count", 4), "little") == chip.counted_cycles > 200000


@pytest.mark.parametrize(
    ("setup", "vector", "cycles"),
    [
        ("TCCR0A = 3; TIMSK0 = 1; TCCR0B = 3", "TIMER0_OVF", 256 * 64),
        ("OCR2A = 99; TCCR2A = 2; TIMSK2 = 2; TCCR2B = 3", "TIMER2_COMPA", 100 * 32),
        ("OCR5A = 999; OCR5C = 5; TIMSK5 = 8; TCCR5B = 8 | 2", "TIMER5_COMPC", 1000 * 8),
    ],
)
def test_timers_interrupt_at_their_period(setup, vector, cycles):
    extra = f"__attribute__((noinline)) void rang(void) {{ data[0]++; }} ISR({vector}_vect) {{ rang(); }}"  # noqa: E501
    with started(f"{setup}; sei(); for (;;) sleep_mode()", extra) as chip:
        times = [chip.run_until("rang") or chip.cycles for _ in range(3)]
    assert [after - before for before, after in itertools.pairwise(times)] == [cycles] * 2


@pytest.mark.parametrize("name", MEGAS)
def test_the_eeprom_takes_its_time_and_can_be_torn(name):
    body = """eeprom_write_byte((void *)700, 0x5A); data[0] = eeprom_read_byte((void *)700)"""
    with started(body, name=name) as chip:
        chip.run_until("_exit")
        assert read(chip, "data", 1) == chip.read_eeprom(700, 1) == b"\x5a"
        assert chip.seconds == pytest.approx(0.0034, abs=1e-4)
        chip.write_eeprom(700, b"\x81")
        chip.power_cycle()
        chip.cut_power_at(1, seed=0)
        chip.run()
        assert (chip.powered, chip.read_eeprom(700, 1)) == (False, b"\x81")


@pytest.mark.parametrize("name", MEGAS)
def test_the_boot_section_writes_a_page_and_reads_the_fuses(name):
    body = f"""{WRITE_PAGE} boot_rww_enable(); data[0] = pgm_read_byte(0x2002);
        data[1] = boot_signature_byte_get(2); data[2] = boot_lock_fuse_bits_get(3)"""
    with started(body, name=name, in_boot=True) as chip:
        chip.run_until("_exit")
        assert chip.read_flash(0x2000, 5) == b"\xff\xff\x34\x12\xff"
        assert read(chip, "data", 3) == bytes([0x34, chip.chip.signature >> 8 & 255, 0xD8])


def test_lock_bits_stop_a_page_write():
    with started(WRITE_PAGE, in_boot=True) as chip:
        chip.lock_bits = 0xFB
        chip.run_until("_exit")
        assert chip.nvm_steps == 0


@pytest.mark.parametrize(
    ("body", "in_boot", "complaint"),
    [
        (WRITE_PAGE, False, "only from the boot section"),
        (WRITE_PAGE + "data[0] = pgm_read_byte(0x2002)", True, "being written"),
        ("EECR |= _BV(EEMPE); __builtin_avr_delay_cycles(4); EECR |= _BV(EEPE)", False, "EEMPE"),
        (WRITE_PAGE + "boot_page_write(0x2000)", True, "not been erased"),
        ("CLKPR = 1", False, "CLKPCE"),
        ("TCCR1A = 1; TCCR1B = 1; data[0] = TCNT1", False, "not modelled"),
        ("data[0] = *(volatile uint8_t *)(uint16_t)data[1]", False, "0x0000"),
    ],
)
def test_misuse_stops_the_chip(body, in_boot, complaint):
    with started(body, in_boot=in_boot) as chip, pytest.raises(StrictStop, match=complaint):
        chip.run()


def test_the_watchdog_resets_and_stays_on_until_its_flag_is_cleared():
    body = """if (MCUSR & _BV(WDRF)) { wdt_disable(); data[0] = WDTCSR; MCUSR = 0; wdt_disable();
        data[1] = WDTCSR; } else { wdt_enable(WDTO_60MS); for (;;) {} }"""
    with started(body) as chip:
        chip.run_until("_exit")
        assert read(chip, "data", 2) == b"\x08\x00"
        assert chip.seconds == pytest.approx(0.064, abs=1e-3)


@pytest.mark.parametrize(("oscillator", "varies"), [("jitters", True), ("locked", False)])
def test_the_watchdog_as_a_timer_jitters_against_the_crystal(oscillator, varies):
    extra = "volatile uint16_t times[9]; ISR(WDT_vect) { times[data[0]++] = TCNT1; }"
    body = "TCCR1B = 1; WDTCSR = _BV(WDIE); sei(); while (data[0] < 9) sleep_mode(); cli()"
    with started(body, extra, quirks=Quirks(rc32k=oscillator)) as chip:
        chip.run_until("_exit")
        times = struct.unpack("<9H", read(chip, "times", 18))
        assert chip.seconds == pytest.approx(9 * 0.016, abs=1e-3)
    periods = {(after - before) % 65536 for before, after in itertools.pairwise(times)}
    assert (len(periods) > 2) == varies


def test_pins_follow_their_pull_ups_and_sbi_toggles_one():
    body = "PORTK = 3; data[0] = PINK; DDRB = 0xFF; PORTB = 0x81; PINB |= 0x80"
    with started(body, pins_low=["PK1"]) as chip:
        chip.run_until("_exit")
        assert (read(chip, "data", 1), chip.read_port(0x23)) == (b"\x01", (0xFF, 0x01))
