"""MQ-Sign (Shim, Kim and An 2022): UOV whose central map may have sparse parts.

A variant's first letter is for the vinegar-vinegar terms and its second for the vinegar-oil terms:
S for sparse, R for random. Random parts are drawn from the seed; the others are stored.
"""

import numpy as np

from mqavr.gf import GF256, Elements, zeros
from mqavr.schemes import quadratic, seeds
from mqavr.schemes.gf256_scheme import Coefficients, Part
from mqavr.schemes.hashes import Sha2
from mqavr.schemes.oil_layer import OilLayer
from mqavr.schemes.uov import SingleLayer


class MqSign(SingleLayer):
    def __init__(self, name: str, variant: str, oil: int, vinegar: int) -> None:
        self.sparse_vinegar, self.sparse_oil = (letter == "s" for letter in variant)
        self.affine = variant != "rr"
        layer = OilLayer(vinegar, oil)
        random_vinegar, random_oil = layer.central_parts(seeds.CENTRAL)
        parts = [
            Part("sparse vinegar", (vinegar, oil), nonzero=True)
            if self.sparse_vinegar
            else random_vinegar,
            Part("sparse oil", (vinegar, oil), nonzero=True) if self.sparse_oil else random_oil,
            *([Part("affine", (vinegar + oil + 1, oil))] if self.affine else []),
            layer.space_part(None),
        ]
        super().__init__(name, layer, Sha2, parts, self.affine)

    def coefficients(self, secret: bytes) -> Coefficients:
        """The sparse parts appear in their dense form too."""
        key = super().coefficients(secret)
        vinegar, oil = self.layer.vinegar, self.layer.oil
        i, k = np.indices((vinegar, oil))
        if self.sparse_vinegar:
            forms = zeros(vinegar, vinegar, oil)
            forms[i, (i + k + 1) % vinegar, k] = key["sparse vinegar"]
            key["vinegar"] = quadratic.to_triangle(forms)
        if self.sparse_oil:
            key["oil"] = zeros(oil, vinegar, oil)
            key["oil"][(i + k) % oil, i, k] = key["sparse oil"]
        return key

    def central_forms(self, key: Coefficients) -> Elements:
        forms = self.layer.forms(key, self.map_variables)
        if self.affine:
            forms[-1] = key["affine"]
        return forms

    def solve(self, key: Coefficients, vinegar: Elements, digest: Elements) -> Elements | None:
        constant, system = self.layer.linear_system(key, vinegar)
        if self.affine:
            on_vinegar, on_oil, offset = self.affine_terms(key)
            constant ^= GF256.matmul(vinegar, on_vinegar) ^ offset
            system ^= on_oil
        return GF256.solve(system.T, digest ^ constant)

    def affine_terms(self, key: Coefficients) -> tuple[Elements, Elements, Elements]:
        """The linear terms of the vinegar, those of the oil, and the constants."""
        terms = key["affine"]
        return terms[: self.layer.vinegar], terms[self.layer.vinegar : -1], terms[-1]
