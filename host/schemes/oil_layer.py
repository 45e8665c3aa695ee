"""One layer of oil and vinegar: the heart of UOV, 0/1-UOV, Rainbow and MQ-Sign."""

from dataclasses import dataclass

from mqavr.gf import GF256, Elements, zeros
from mqavr.schemes import layout, quadratic
from mqavr.schemes.base import Firmware
from mqavr.schemes.gf256_scheme import Coefficients, Part


@dataclass(frozen=True)
class OilLayer:
    """`oil` equations in which no two of the `oil` variables after the vinegar meet.

    Its parts are "vinegar" [monomial, equation] and "oil" [oil, vinegar, equation], and `space`
    [oil, vinegar], which hides them; `prefix` tells one layer's names from another's.
    """

    vinegar: int
    oil: int
    prefix: str = ""

    def central_parts(self, stream: int | None) -> list[Part]:
        return [
            Part(
                f"{self.prefix}vinegar", (quadratic.monomial_count(self.vinegar), self.oil), stream
            ),
            Part(f"{self.prefix}oil", (self.oil, self.vinegar, self.oil), stream),
        ]

    def space_part(self, stream: int | None) -> Part:
        return Part(f"{self.prefix}space", (self.oil, self.vinegar), stream)

    def space(self, key: Coefficients) -> Elements:
        return key[f"{self.prefix}space"]

    def forms(self, key: Coefficients, variables: int) -> Elements:
        """The layer's equations, as forms in at least its own variables."""
        squares, mixed = self._central(key)
        forms = zeros(variables, variables, self.oil)
        forms[: self.vinegar, : self.vinegar] = quadratic.from_triangle(squares, self.vinegar)
        forms[self.vinegar : self.vinegar + self.oil, : self.vinegar] = mixed
        return forms

    def linear_system(self, key: Coefficients, vinegar: Elements) -> tuple[Elements, Elements]:
        """The equations with the vinegar fixed: a constant, plus the oil times a matrix."""
        squares, mixed = self._central(key)
        return quadratic.evaluate(squares, vinegar), GF256.matmul(vinegar, mixed.transpose(1, 0, 2))

    def solve(self, key: Coefficients, vinegar: Elements, target: Elements) -> Elements | None:
        """The oil that meets the target; None if the system is singular."""
        constant, system = self.linear_system(key, vinegar)
        return GF256.solve(system.T, target ^ constant)

    def central_layout(self, key: Coefficients) -> bytes:
        squares, mixed = self._central(key)
        return layout.quadratic(squares, self.vinegar) + layout.linear(mixed.transpose(1, 0, 2))

    @property
    def central_layout_bytes(self) -> int:
        squares = layout.quadratic_bytes(self.vinegar, self.oil)
        return squares + layout.linear_bytes(self.vinegar, self.oil**2)

    @property
    def space_layout_bytes(self) -> int:
        return layout.linear_bytes(self.oil, self.vinegar)

    @property
    def layout_widths(self) -> tuple[int, ...]:
        return self.oil, self.oil**2, self.vinegar

    def single_layer_firmware(self, builder: str, scratch_bytes: int = 0) -> Firmware:
        """For a scheme with this one layer; `builder` defines mqavr_uov_build_system."""
        return Firmware(
            "schemes/uov/types.h",
            ("schemes/uov/sign.c", builder),
            defines={
                "UOV_OIL": self.oil,
                "UOV_VINEGAR": self.vinegar,
                "UOV_SCRATCH_BYTES": max(scratch_bytes, 1),
            },
        )

    def _central(self, key: Coefficients) -> tuple[Elements, Elements]:
        return key[f"{self.prefix}vinegar"], key[f"{self.prefix}oil"]
