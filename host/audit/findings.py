"""What the taint tracker saw on each way through the firmware, and the report made of it."""

from collections import Counter
from collections.abc import Container
from dataclasses import dataclass, field

from mqavr.audit.source_lines import describe
from mqavr.simulator.taint import Place, SiteKind, TaintTracker

_FAULTS = {
    SiteKind.BRANCH: "a branch depends on a secret",
    SiteKind.SKIP: "a skip depends on a secret",
    SiteKind.JUMP: "an indirect jump depends on a secret",
    SiteKind.ADDRESS: "a secret address leaves SRAM, so the access time depends on it",
    SiteKind.UART: "a secret reaches the UART",
    SiteKind.PERIPHERAL: "a secret reaches a peripheral",
    SiteKind.UNBOUNDED: "a secret address may leave SRAM",
}

BOUNDED_BY_CONSTRUCTION = {
    "mqavr_gf_lu_factor": "the pivot's row, and two exponents added",
    "mqavr_gf_lu_solve": "the pivot's position",
    "mqavr_aes_ctr_madd_pair": "one of two sums",
    "mqavr_gf_zero_free_table": "where a copy from the table of powers begins",
    "mqavr_gf16_dot_sram": "a page of the table of products",
    "mqavr_gf16_add_strip_sram": "a page of the table of products",
    "mqavr_gf16_pivot": "the pivot's row",
    "mqavr_mayo_solve": "the pivot's row",
    "mqavr_snova_swap_pivot": "the pivot's row, and one of its 16 multiples",
    "mqavr_snova_eliminate": "one of a pivot's 16 multiples",
    "mqavr_mqq_gather_bits": "an entry of a permutation",
}
"""Kernels whose secret addresses stay inside one array for a reason that masks cannot follow."""


@dataclass
class Report:
    set: str
    chip: str
    paths: list[str] = field(default_factory=list)
    """The ways of signing, or of verifying with a check key, that were followed."""
    problems: list[str] = field(default_factory=list)
    declassified: list[str] = field(default_factory=list)
    bounded_by_construction: list[str] = field(default_factory=list)
    first_attempt_cycles: int = 0

    def add_problem(self, problem: str) -> None:
        _add_once(self.problems, problem)

    def add_path(self, path: str, tracker: TaintTracker, key_in_sram: Container[int] = ()) -> None:
        """Take in finished work. Secrets may have stayed only at the addresses `key_in_sram`."""
        _add_once(self.paths, path)
        sites = sorted(tracker.sites())
        left = Counter(
            (when, byte.place, byte.writer)
            for when, at_return in (("as the library returns", True), ("afterwards", False))
            for byte in tracker.residue(at_return)
            if not (byte.place == Place.SRAM and byte.position in key_in_sram)
        )
        elf, symbols = tracker.simulator.elf, tracker.simulator.symbols
        assert elf
        addresses = [*(site.address for site in sites), *(writer for _, _, writer in left)]
        places = describe(elf, symbols, addresses)
        for kind, address in sites:
            function = symbols.function_at(address).name
            if kind == SiteKind.DECLASSIFY:
                _add_once(self.declassified, places[address])
            elif kind == SiteKind.UNBOUNDED and function in BOUNDED_BY_CONSTRUCTION:
                _add_once(self.bounded_by_construction, function)
            else:
                self.add_problem(f"{_FAULTS[kind]} in {places[address]}")
        for (when, place, writer), count in sorted(left.items()):
            origin = f", from {places[writer]}" if place in (Place.REGISTER, Place.SRAM) else ""
            self.add_problem(f"{count} secret bytes are left in {place.name} {when}{origin}")


def _add_once(lines: list[str], line: str) -> None:
    if line not in lines:
        lines.append(line)
