"""Inclusive cycles by call tree, and the file for flame graphs."""

import re

import pytest

from mqavr.simulator import Simulator
from support.command_line import refusal, succeed
from support.programs import routines
from support.xmega_programs import program


def test_each_caller_is_charged_for_its_own_calls():
    """r_2 reserves stack as avr-gcc does, and r_1 jumps to r_3 instead of calling it."""
    bodies = [
        "rcall r_1; rcall r_2; rcall r_3; rcall r_3",
        "nop; rjmp r_3",
        "rcall .+0; rcall r_3; pop r0; pop r0; nop",
        "nop; nop",
    ]
    with Simulator(routines(bodies, "atmega328p"), chip="atmega328p") as chip:
        chip.start_profile(all_cycles=True)
        cycles = chip.call("r_0").cycles
        tree = chip.call_tree()
    assert tree.inclusive == cycles
    assert {chain: (node.own, node.inclusive) for chain, node in tree.walk()} == {
        ("r_0",): (4 * 3 + 4, cycles),
        ("r_0", "r_1"): (3, 9),
        ("r_0", "r_1", "r_3"): (6, 6),
        ("r_0", "r_2"): (15, 21),
        ("r_0", "r_2", "r_3"): (6, 6),
        ("r_0", "r_3"): (12, 12),
    }
    assert tree.own_cycles()["r_3"] == 24


def test_an_interrupt_is_a_call_from_where_it_struck():
    extra = """ISR(TCC0_OVF_vect) { __builtin_avr_delay_cycles(100); }
        __attribute__((noinline)) void work(void) { __builtin_avr_delay_cycles(5000); }"""
    body = "TCC0.PER = 999; TCC0.INTCTRLA = PMIC.CTRL = 1; sei(); TCC0.CTRLA = 1; work(); cli()"
    with Simulator(program(body, extra)) as chip:
        chip.start_profile()
        chip.run_until("_exit")
        nodes = {chain: node for chain, node in chip.call_tree().walk()}
    [handler] = [chain for chain in nodes if chain[-1] == "__vector_14"]
    assert handler[:2] == ("main", "work") and 500 < nodes[handler].own < 750
    assert nodes["main", "work"].own == pytest.approx(5000, abs=30)


@pytest.mark.parametrize(
    "chip",
    [
        "atxmega128a1",
        *(pytest.param(c, marks=pytest.mark.slow) for c in ("atmega2560", "avr128da48")),
    ],
)
def test_the_command_writes_folded_stacks_that_add_up(chip, tmp_path):
    path = tmp_path / "stacks.txt"
    arguments = ["profile", "uov-21-28", "sign", "--chip", chip]
    profile = succeed(*arguments, "--json", "--flame", path).json()
    lines = [re.fullmatch(r"(\S+) (\d+)", line) for line in path.read_text().splitlines()]
    total = sum(int(line[2]) for line in lines)
    assert total == sum(call["inclusive"] for call in profile["tree"])
    assert total == pytest.approx(profile["cycles_total"], rel=0.01)
    assert any(re.search("mqavr_sign_digest;.*;mqavr_gf_lu_factor", line[1]) for line in lines)
    assert re.search(r"^ +mqavr_sign_digest +[\d,]+ +\d", succeed(*arguments).out, re.MULTILINE)


def test_a_file_that_cannot_be_written_is_refused(tmp_path):
    assert "folder" in refusal("profile", "uov-21-28", "sign", "--flame", tmp_path)
