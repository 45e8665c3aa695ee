"""The loader on a simulated chip: what it installs, starts, brings back and refuses."""

import re
import subprocess
from dataclasses import replace

import pytest

from mqavr.boards import BOARDS, DEFAULT_BOARD, find_board
from mqavr.build import FIRMWARE
from mqavr.chips import CHIPS
from mqavr.loader.application import read_application
from mqavr.loader.firmware import build_loader, loader_flash
from mqavr.loader.image import key_hash
from mqavr.loader.layout import LOADER_BYTES, LOADER_SETS, PAGE_BYTES, has_room
from mqavr.loader.protocol import KNOCK, Outcome
from mqavr.loader.simulated import measure
from mqavr.loader.update import why_refused
from support.updates import (
    EXAMPLE,
    RET,
    SECRET,
    STRANGER,
    SUCCESSOR,
    compile_application,
    describe,
    flipped,
    holds,
    image,
    image_of,
    install,
    keys,
    new_chip,
    starts,
    with_code,
    with_header,
)

SET = "mayo-2"
BOTH_SETS = pytest.mark.parametrize("set_name", LOADER_SETS)


def refusal(loader, bad):
    loader.enter()
    report = loader.send(bad)
    return report.outcome, why_refused(bad, report).partition(":")[0]


def compiled(loader, folder, source, version):
    code, _ = read_application(compile_application(source, folder / "app.elf"), loader.layout)
    return image_of(code, SET, version)


@BOTH_SETS
def test_an_update_stays_only_if_it_confirms_itself(running, set_name):
    loader, old, new = running(set_name), image(set_name, 5), image(set_name, 7, 2049)
    install(loader, new, confirm=False)
    assert starts(loader, old)
    assert starts(loader, old)
    loader.enter()
    assert describe(loader).floor == 5

    install(loader, new)
    assert starts(loader, new)
    loader.enter()
    assert describe(loader).floor == 7


@BOTH_SETS
def test_a_refusal_names_its_cause_and_leaves_the_application(running, set_name):
    loader, genuine = running(set_name), image(set_name, 6)
    foreign = image(set_name, 6, signer=STRANGER)
    cases = [
        (image(set_name, 4), Outcome.VERSION, "version"),
        (image(set_name, 6, board=BOARDS["a1u-xplained-pro"]), Outcome.CHIP, "chip"),
        (foreign, Outcome.KEY, "key"),
        (with_header(foreign, key_hash=genuine.header.key_hash), Outcome.KEY, "key"),
        (image(next(name for name in LOADER_SETS if name != set_name), 6), Outcome.KEY, "key"),
        (with_code(genuine, b"\xff\xcf"), Outcome.SIGNATURE, "signature"),
        (with_header(genuine, length=0), Outcome.SIZE, "size"),
        (with_header(genuine, length=loader.layout.largest_bytes + 1), Outcome.SIZE, "size"),
        (replace(genuine, code=flipped(genuine.code, 1199)), Outcome.CONTENT, "signature"),
    ]
    for bad, *expected in cases:
        assert list(refusal(loader, bad)) == expected
        assert loader.start() and holds(loader, image(set_name, 5))
    staged = loader.chip.read_flash(loader.layout.staging_start, loader.layout.slot_bytes)
    assert set(staged) == {0xFF}


def test_the_signature_covers_each_field_of_the_header(running):
    genuine, other = image(SET, 6), key_hash(keys(SET, STRANGER)[1])
    other_chip = image(SET, 6, board=BOARDS["a1u-xplained-pro"])
    for bad in (
        with_header(genuine, version=7),
        with_header(genuine, length=1199),
        with_header(genuine, next_key_hash=other),
        with_header(other_chip, chip_name=genuine.header.chip_name),
        replace(genuine, signature=flipped(genuine.signature, 0)),
    ):
        assert refusal(running(), bad)[0] == Outcome.SIGNATURE


def test_the_confirmed_version_can_be_installed_again(running):
    install(running(), image(SET, 5, 700))


def test_the_next_key_takes_over_on_confirmation_alone(running):
    loader, handover = running(), image(SET, 6, next_key=SUCCESSOR)
    install(loader, handover, confirm=False)
    assert refusal(loader, image(SET, 7, signer=SUCCESSOR))[0] == Outcome.KEY
    install(loader, handover)
    assert refusal(loader, image(SET, 7))[0] == Outcome.KEY
    install(loader, image(SET, 7, signer=SUCCESSOR))
    assert refusal(loader, image(SET, 8))[0] == Outcome.KEY


def test_an_application_for_one_slot_has_no_way_back(running):
    loader = running()
    large = image(SET, 6, loader.layout.slot_bytes + 1)
    assert refusal(loader, with_header(large, version=9))[0] == Outcome.SIGNATURE
    assert starts(loader, image(SET, 5))

    install(loader, large, confirm=False)
    assert not loader.power_on()
    assert loader.send(large).bytes_sent < 4000  # it is all there
    assert loader.start()
    loader.run_application()
    assert starts(loader, large)

    loader.enter()
    assert loader.send(image(SET, 7)).in_place
    assert loader.start() and holds(loader, image(SET, 7))


@pytest.mark.parametrize("where", ["first", "last", "behind", "next page", "end of slot"])
def test_any_changed_byte_of_the_slot_stops_the_start(running, where):
    loader = running()
    places = {"first": 0, "last": 1199, "behind": 1200, "next page": 3 * PAGE_BYTES + 17}
    address = places.get(where, loader.layout.slot_bytes - 1)
    loader.chip.write_flash(address, flipped(loader.chip.read_flash(address, 1), 0))
    assert not loader.power_on()
    install(loader, image(SET, 5))


def test_pages_cannot_change_places(running):
    loader = running()
    pages = loader.chip.read_flash(0, 2 * PAGE_BYTES)
    loader.chip.write_flash(0, pages[PAGE_BYTES:] + pages[:PAGE_BYTES])
    assert not loader.power_on()


def test_flash_copied_from_another_chip_does_not_start(running):
    loader = running()
    loader.chip.serial_number = flipped(loader.chip.serial_number, 13)
    assert not loader.power_on()


def test_each_loader_gets_its_own_secret():
    first, second = (loader_flash(keys(SET)[1], DEFAULT_BOARD) for _ in range(2))
    boots = (flash.pop(DEFAULT_BOARD.chip.application) for flash in (first, second))
    assert 8 < sum(left != right for left, right in zip(*boots, strict=True)) <= 16
    assert first == second


def test_the_button_enters_the_loader_and_silence_leaves_it(running):
    loader = running()
    loader.chip.hold_low(f"P{DEFAULT_BOARD.button}")
    waits = not loader.power_on()
    loader.chip.hold_low(f"P{DEFAULT_BOARD.button}", False)
    assert waits
    loader.chip.pass_time(20)
    loader.greet()
    loader.chip.pass_time(29)
    loader.chip.send(b"noise\0")
    assert not loader.run()
    loader.chip.pass_time(2)
    assert loader.chip.cpu().pc == 0


def test_an_installed_image_that_never_started_makes_way(running):
    loader = running()
    loader.enter()
    for signed in (image(SET, 6), image(SET, 6), image(SET, 7)):
        assert loader.send(signed).outcome == Outcome.INSTALLED
    assert starts(loader, image(SET, 7))
    assert starts(loader, image(SET, 5))


def test_an_update_resumes_where_it_stopped(running):
    loader, new = running(), image(SET, 6, 10 * PAGE_BYTES)

    def send_up_to(end):
        loader.enter()
        loader.greet()
        loader.send_part(new, end)

    send_up_to(new.code_start - 100)
    assert loader.send(new).bytes_sent < len(new.code) + 300

    loader = running()
    send_up_to(new.code_start + 7 * PAGE_BYTES + 100)
    assert starts(loader, image(SET, 5))
    loader.enter()
    assert loader.send(new).bytes_sent == new.code_start + 3 * PAGE_BYTES
    assert loader.start() and holds(loader, new)


def test_the_example_confirms_itself_and_answers_a_knock(running, folder):
    loader = running()
    example = compiled(loader, folder, (EXAMPLE / "app.c").read_text(), 70_000)
    install(loader, example, confirm=False)
    loader.run_application(2_000_000)
    assert loader.chip.receive() == b"version 70000\r\n"

    steps = loader.chip.nvm_steps
    assert starts(loader, example)
    loader.run_application(2_000_000)
    loader.chip.send(KNOCK[:5] + KNOCK)
    loader.run_application(5_000_000)
    loader.chip.receive()
    assert describe(loader).floor == 70_000
    assert loader.chip.nvm_steps == steps


# Returns through a RET of the loader, since its routines return only into the loader.
ATTACKER = """
#include "mqavr_loader.h"
static __attribute__((noinline)) void erase(uint16_t page)
{
    register uint16_t argument __asm__("r24") = page;
    __asm__ volatile("ldi r18, pm_lo8(%(ret)d) $ push r18 $ ldi r18, pm_hi8(%(ret)d) $ push r18\\n"
                     "ldi r18, pm_hh8(%(ret)d) $ push r18 $ jmp %(erase_page)d" : "+r"(argument));
}
int main(void)
{
    %(first)s
    for (volatile uint16_t page = 4; page < 256; page++)
        erase(page);
    for (;;) {
    }
}
"""


@pytest.mark.parametrize("confirms", [True, False])
def test_an_application_that_calls_the_loaders_own_routine(running, folder, confirms):
    """Once confirmed it changes nothing. On trial it can erase the state, but never the loader."""
    loader = running()
    checker = loader.chip.symbol("checked_return")
    fields = {
        "ret": checker + loader.chip.read_flash(checker, 64).index(RET),
        "erase_page": loader.chip.symbol("erase_page"),
        "first": "mqavr_confirm();" * confirms,
    }
    install(loader, compiled(loader, folder, (ATTACKER % fields).replace(" $ ", "\\n"), 6), False)
    own = loader.chip.read_flash(loader.layout.loader_start, LOADER_BYTES)
    loader.run_application(3_000_000)
    assert loader.chip.read_flash(loader.layout.loader_start, LOADER_BYTES) == own
    loader.enter()
    assert describe(loader).floor == (6 if confirms else 0)


def test_the_secret_stays_in_the_boot_section(running, folder):
    loader = running()
    address = loader.chip.symbol("device_secret")
    source = f"""
    #include <avr/pgmspace.h>
    #include "mqavr_loader.h"
    volatile uint8_t copy[16];
    int main(void)
    {{
        mqavr_confirm();
        for (uint8_t i = 0; i < 16; i++)
            copy[i] = pgm_read_byte_far({address}UL + i);
        for (;;);
    }}"""
    install(loader, compiled(loader, folder, source, 6))
    chip = loader.chip
    key = bytes(a ^ b for a, b in zip(SECRET, chip.serial_number, strict=False))
    visible = chip.read_sram(0x2000, 0x2000) + chip.cpu().registers
    assert chip.read_flash(address, 16) == SECRET
    assert SECRET[:4] not in visible and key[:4] not in visible
    assert chip.read_aes() == (bytes(16), bytes(16))


def test_the_loader_feeds_a_watchdog_that_a_fuse_has_turned_on(running):
    loader = running()
    fuses = bytearray(loader.chip.fuses)
    fuses[1], fuses[4] = 0x03, fuses[4] & ~0x02  # 64 ms, and WDLOCK
    loader.chip.fuses = bytes(fuses)
    loader.enter()
    loader.chip.pass_time(1)
    assert loader.send(image(SET, 6)).outcome == Outcome.INSTALLED


def test_confirming_costs_what_the_header_says(running):
    loader = running()
    install(loader, image(SET, 6), confirm=False)
    on_trial, later = (loader.chip.call(loader.layout.chip.application + 8) for _ in range(2))
    page_write = 0.012 * loader.chip.hertz
    assert on_trial.cycles - page_write < 30_000 and later.cycles < 30_000
    assert on_trial.stack_bytes <= 200
    assert on_trial.registers[22:26] == later.registers[22:26] == b"\6\0\0\0"


@pytest.mark.slow
@pytest.mark.parametrize("baud", [9600, 921_600])
def test_the_loader_keeps_up_with_the_line(baud):
    with new_chip(SET, replace(DEFAULT_BOARD, bridge_rates=(baud,))) as loader:
        install(loader, image(SET, 1))
        assert loader.chip.overruns == 0


def every_chip():
    for set_name in LOADER_SETS:
        for name, chip in CHIPS.items():
            quick = chip == DEFAULT_BOARD.chip or (set_name, name) == (SET, "atxmega384c3")
            if has_room(chip):
                yield pytest.param(set_name, name, marks=[] if quick else [pytest.mark.slow])


@pytest.mark.parametrize(("set_name", "chip_name"), list(every_chip()))
def test_each_chip_has_a_loader_within_its_locked_sections(set_name, chip_name):
    board = DEFAULT_BOARD if chip_name == DEFAULT_BOARD.chip.name else find_board(chip_name)
    flash = loader_flash(keys(set_name)[1], board)
    assert min(flash) == board.chip.flash - LOADER_BYTES
    assert max(start + len(data) for start, data in flash.items()) <= board.chip.flash

    listing = subprocess.run(
        ["avr-objdump", "-d", build_loader(set_name, board)], capture_output=True, text=True
    ).stdout
    assert not re.search(r"\te?i(jmp|call)", listing)
    # LPM would read the application, but for the 16 bytes of the serial number.
    assert listing.count("\tlpm") == 16
    # Two in each check of a return address, and the one that ends mqavr_confirm.
    assert len(re.findall(r"\tret\b", listing)) == 5

    if board != DEFAULT_BOARD:
        with new_chip(set_name, board) as loader:
            old, new = (image(set_name, version, board=board) for version in (1, 2))
            install(loader, old)
            install(loader, new, confirm=False)
            assert starts(loader, old)


@pytest.mark.slow
@BOTH_SETS
def test_applications_of_the_largest_sizes(set_name):
    with new_chip(set_name) as loader:
        old, new = (image(set_name, version, loader.layout.slot_bytes) for version in (1, 2))
        install(loader, old)
        install(loader, new, confirm=False)
        assert starts(loader, old)
        install(loader, image(set_name, 3, loader.layout.largest_bytes))
        assert starts(loader, image(set_name, 3, loader.layout.largest_bytes))


@pytest.mark.slow
def test_the_figures_add_up():
    figures = measure(SET)
    assert figures.check_cycles > 60_000 / 16 * 375  # the AES unit's own time
    assert figures.wire_seconds > figures.image_bytes * 10 / DEFAULT_BOARD.baud
    assert figures.install_seconds > 3 * 118 * 0.012  # the flash's own time


@pytest.mark.slow
def test_the_loader_builds_with_make_alone(folder):
    options = [f"SET={SET}", "COMPACT=1", "VERIFY_ONLY=1", "WERROR=1", f"BUILD={folder}"]
    subprocess.run(["make", "-s", "-C", FIRMWARE, "loader", *options], check=True)
    assert (folder / "loader.elf").exists()
