"""Rainbow with two layers, and both linear maps in the form of an equivalent key."""

import numpy as np

from mqavr.gf import GF256, Elements
from mqavr.schemes import layout, quadratic, seeds
from mqavr.schemes.base import Firmware
from mqavr.schemes.gf256_scheme import Coefficients, Gf256Scheme, Part
from mqavr.schemes.hashes import MessageHash
from mqavr.schemes.oil_layer import OilLayer
from mqavr.schemes.public_map import dense_map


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
        public_map = dense_map(variables, first_oil + second_oil)
        super().__init__(name, variables, vinegar, public_map, message_hash, parts)
        self.seeded = seeded
        if not seeded:
            self.secret_flash_bytes = layout.linear_bytes(second_oil, first_oil) + sum(
                layer.central_layout_bytes + layer.space_layout_bytes for layer in self.layers
            )
            self._refuse_oversize_secret()

    def public_forms(self, key: Coefficients) -> Elements:
        first, second = (layer.forms(key, self.variables) for layer in self.layers)
        forms = np.concatenate([first ^ GF256.matmul(second, key["equations"]), second], axis=2)
        for layer in self.layers:
            forms = quadratic.mix(forms, layer.space(key))
        return forms

    def preimage(self, key: Coefficients, vinegar: Elements, target: Elements) -> Elements | None:
        first, second = np.split(target, [self.layers[0].oil])
        point = vinegar
        targets = (first ^ GF256.matmul(second, key["equations"]), second)
        for layer, layer_target in zip(self.layers, targets, strict=True):
            oil = layer.solve(key, point, layer_target)
            if oil is None:
                return None
            point = np.concatenate([point, oil])
        for layer in self.layers:
            oil = point[layer.vinegar : layer.vinegar + layer.oil]
            point[: layer.vinegar] ^= GF256.matmul(oil, layer.space(key))
        return point

    def secret_layout(self, key: Coefficients) -> bytes:
        if self.seeded:
            return b""
        central = [layer.central_layout(key) for layer in self.layers]
        spaces = [layout.linear(layer.space(key)) for layer in self.layers]
        return b"".join([layout.linear(key["equations"]), *central, *spaces])

    def signing_firmware(self) -> Firmware:
        first, second = self.layers
        defines = {
            "RAINBOW_VINEGAR": first.vinegar,
            "RAINBOW_OIL_1": first.oil,
            "RAINBOW_OIL_2": second.oil,
            "MQ_KEY_SEEDED": int(self.seeded),
        }
        firmware = Firmware("schemes/rainbow/types.h", ("schemes/rainbow/sign.c",), defines=defines)
        if self.seeded:
            return firmware
        return firmware + layout.firmware(*first.layout_widths, *second.layout_widths)
