"""Rainbow with two layers, and both linear maps in the form of an equivalent key."""

import numpy as np

from mqavr.gf import GF256, Elements
from mqavr.schemes import quadratic, seeds
from mqavr.schemes.gf256_scheme import Coefficients, Gf256Scheme, Part
from mqavr.schemes.hashes import MessageHash
from mqavr.schemes.oil_layer import OilLayer


class Rainbow(Gf256Scheme):
    """The part "equations" adds the second layer's equations to the first's."""

    def __init__(
        self,
        name: str,
        vinegar: int,
        first_oil: int,
        second_oil: int,
        message_hash: type[MessageHash],
        seeded: bool,
    ) -> None:
        self.layers = first, second = (
            OilLayer(vinegar, first_oil, "first "),
            OilLayer(vinegar + first_oil, second_oil, "second "),
        )
        stream = seeds.CENTRAL if seeded else None
        parts = [
            Part("equations", (second_oil, first_oil), stream),
            *first.central_parts(stream),
            *second.central_parts(stream),
            first.space_part(stream),
            second.space_part(stream),
        ]
        variables = vinegar + first_oil + second_oil
        super().__init__(name, variables, vinegar, message_hash, parts)
        self.seeded = seeded
        self.attempt_success = first.attempt_success * second.attempt_success

    def public_forms(self, key: Coefficients) -> Elements:
        first, second = (layer.forms(key, self.variables) for layer in self.layers)
        forms = np.concatenate([first ^ GF256.matmul(second, key["equations"]), second], axis=2)
        for layer in self.layers:
            forms = quadratic.mix(forms, layer.space(key))
        return forms

    def preimage(self, key: Coefficients, vinegar: Elements, digest: Elements) -> Elements | None:
        first, second = np.split(digest, [self.layers[0].oil])
        point = vinegar
        digests = (first ^ GF256.matmul(second, key["equations"]), second)
        for layer, layer_digest in zip(self.layers, digests, strict=True):
            oil = layer.solve(key, point, layer_digest)
            if oil is None:
                return None
            point = np.concatenate([point, oil])
        for layer in self.layers:
            oil = point[layer.vinegar : layer.vinegar + layer.oil]
            point[: layer.vinegar] ^= GF256.matmul(oil, layer.space(key))
        return point
