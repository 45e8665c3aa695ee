"""What the taint tracker saw on each way through the firmware, and the report made of it."""

from collections import Counter
from collections.abc import Container
from dataclasses import dataclass, field
from pathlib import Path

from mqavr.audit.source_lines import describe
from mqavr.simulator.symbols import Symbols
from mqavr.simulator.taint import Place, SecretByte, Site, SiteKind, TaintTracker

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
    "mqavr_gf16_pivot": "the pivot's row",
    "mqavr_mayo_solve": "the pivot's row",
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


class Findings:
    """Gathers from one tracker after another."""

    def __init__(self) -> None:
        self._sites: set[Site] = set()
        self._residue: set[tuple[str, SecretByte]] = set()

    def collect(self, tracker: TaintTracker, key_in_sram: Container[int] = ()) -> None:
        """Call it when the work is over. Secrets may stay only at the addresses `key_in_sram`."""
        self._sites.update(tracker.sites())
        for when, at_return in (("as the library returns", True), ("after the reply", False)):
            self._residue.update(
                (when, byte)
                for byte in tracker.residue(at_return)
                if not (byte.place == Place.SRAM and byte.position in key_in_sram)
            )

    def add_to(self, report: Report, elf: Path, symbols: Symbols) -> None:
        addresses = [site.address for site in self._sites]
        addresses += [byte.writer for _, byte in self._residue]
        places = describe(elf, symbols, addresses)
        for kind, address in sorted(self._sites):
            function = symbols.function_at(address).name
            if kind == SiteKind.DECLASSIFY:
                report.declassified.append(places[address])
            elif kind == SiteKind.UNBOUNDED and function in BOUNDED_BY_CONSTRUCTION:
                report.bounded_by_construction.append(function)
            else:
                report.problems.append(f"{_FAULTS[kind]} in {places[address]}")
        left = Counter((when, byte.place, byte.writer) for when, byte in self._residue)
        for (when, place, writer), count in sorted(left.items()):
            origin = f", from {places[writer]}" if place in (Place.REGISTER, Place.SRAM) else ""
            report.problems.append(f"{count} secret bytes are left in {place.name} {when}{origin}")
        for lines in (report.problems, report.declassified, report.bounded_by_construction):
            lines[:] = dict.fromkeys(lines)
