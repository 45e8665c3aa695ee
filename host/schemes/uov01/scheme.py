"""0/1-UOV as a `Scheme`. Its secret is the oil space alone; all else follows from it."""

from mqavr.gf import GF256, Elements, elements
from mqavr.schemes import quadratic, seeds
from mqavr.schemes.base import Progress, no_progress
from mqavr.schemes.gf256_scheme import Coefficients
from mqavr.schemes.hashes import MessageHash
from mqavr.schemes.oil_layer import OilLayer
from mqavr.schemes.uov import SingleLayer
from mqavr.schemes.uov01.structure import Structure


class Uov01(SingleLayer):
    """The central map's vinegar part is the public map's."""

    def __init__(
        self, name: str, oil: int, vinegar: int, message_hash: type[MessageHash], seeded: bool
    ) -> None:
        layer = OilLayer(vinegar, oil)
        self.structure = Structure(oil, vinegar)
        self.seeded = seeded
        parts = [layer.space_part(seeds.MIXING if seeded else None)]
        super().__init__(name, layer, message_hash, parts)
        self.public_bytes = quadratic.monomial_count(oil) * oil

    def coefficients(self, secret: bytes) -> Coefficients:
        """Adds "public" and the central map's parts, if the oil space gives a key."""
        key = super().coefficients(secret)
        solved = self.structure.solve(key["space"])
        if solved is not None:
            vinegar = self.layer.vinegar
            forms = quadratic.from_triangle(self.structure.entries(solved), self.variables)
            block = forms[:vinegar, :vinegar]
            polar = GF256.matmul(key["space"], block ^ block.transpose(1, 0, 2))
            key["public"] = solved
            key["vinegar"] = quadratic.to_triangle(block)
            key["oil"] = forms[:vinegar, vinegar:].transpose(1, 0, 2) ^ polar
        return key

    def is_usable(self, key: Coefficients) -> bool:
        return "public" in key

    def derive_public(self, secret: bytes, progress: Progress = no_progress) -> bytes:
        return self.usable_key(secret)["public"].tobytes()

    def public_entries(self, public: bytes) -> Elements:
        return self.structure.entries(elements(public))
