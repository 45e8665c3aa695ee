"""One layer of oil and vinegar: the heart of UOV, 0/1-UOV, Rainbow and MQ-Sign."""

from dataclasses import dataclass

from mqavr.gf import GF256, Elements, zeros
from mqavr.schemes import quadratic
from mqavr.schemes.base import regular_share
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

    @property
    def attempt_success(self) -> float:
        return regular_share(256, self.oil)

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
        squares, mixed = self.central(key)
        forms = zeros(variables, variables, self.oil)
        forms[: self.vinegar, : self.vinegar] = quadratic.from_triangle(squares, self.vinegar)
        forms[self.vinegar : self.vinegar + self.oil, : self.vinegar] = mixed
        return forms

    def linear_system(self, key: Coefficients, vinegar: Elements) -> tuple[Elements, Elements]:
        """The equations with the vinegar fixed: a constant, plus the oil times a matrix."""
        squares, mixed = self.central(key)
        return quadratic.evaluate(squares, vinegar), GF256.matmul(vinegar, mixed.transpose(1, 0, 2))

    def solve(self, key: Coefficients, vinegar: Elements, digest: Elements) -> Elements | None:
        """The oil that meets the digest; None if the system is singular."""
        constant, system = self.linear_system(key, vinegar)
        return GF256.solve(system.T, digest ^ constant)

    def central(self, key: Coefficients) -> tuple[Elements, Elements]:
        """The terms in two vinegar variables, and those with an oil variable."""
        return key[f"{self.prefix}vinegar"], key[f"{self.prefix}oil"]
