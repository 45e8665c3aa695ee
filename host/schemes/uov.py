"""Unbalanced Oil and Vinegar with the sizes of Czypek, Heyse and Thomae (2012).

With `seeded`, the coefficients come from the AES unit, as Seo et al. (2014) propose.
"""

from collections.abc import Mapping

import numpy as np

from mqavr.gf import GF256, Elements, elements
from mqavr.schemes import layout, quadratic, seeds
from mqavr.schemes.base import Firmware, floor_cycles
from mqavr.schemes.gf256_scheme import Coefficients, Gf256Scheme, Part
from mqavr.schemes.hashes import MessageHash
from mqavr.schemes.oil_layer import OilLayer
from mqavr.schemes.public_map import PublicMap, dense_map


class SingleLayer(Gf256Scheme):
    """A scheme whose central map is one layer, hidden by its oil space, which is its last part."""

    can_prepare = True

    def __init__(
        self,
        name: str,
        layer: OilLayer,
        public_map: PublicMap,
        message_hash: type[MessageHash],
        parts: list[Part],
    ) -> None:
        variables = layer.vinegar + layer.oil
        super().__init__(name, variables, layer.vinegar, public_map, message_hash, parts)
        self.layer = layer

    def floors(self) -> Mapping[str, int]:
        floors, space = dict(super().floors()), self.layer.oil * self.layer.vinegar
        if self.parts[-1].stream is None:
            floors["sign_online"] = floor_cycles(space)
        else:
            floors["sign_online"] = floor_cycles(0, space // 16, seeds.STREAM_TRANSFERS)
        return floors | {"sign_offline": floors["sign_core"] - floors["sign_online"]}

    def central_forms(self, key: Coefficients) -> Elements:
        return self.layer.forms(key, self.variables)

    def solve(self, key: Coefficients, vinegar: Elements, target: Elements) -> Elements | None:
        return self.layer.solve(key, vinegar, target)

    def public_forms(self, key: Coefficients) -> Elements:
        return quadratic.mix(self.central_forms(key), self.layer.space(key))

    def preimage(self, key: Coefficients, vinegar: Elements, target: Elements) -> Elements | None:
        oil = self.solve(key, vinegar, target)
        if oil is None:
            return None
        return np.concatenate([vinegar ^ GF256.matmul(oil, self.layer.space(key)), oil])

    def vinegar_of(self, secret: bytes, signature: bytes) -> Elements:
        head, oil = np.split(elements(signature[: self.variables]), [self.vinegar])
        return head ^ GF256.matmul(oil, self.layer.space(self.coefficients(secret)))


class Uov(SingleLayer):
    def __init__(
        self, name: str, oil: int, vinegar: int, message_hash: type[MessageHash], seeded: bool
    ) -> None:
        layer = OilLayer(vinegar, oil)
        parts = layer.central_parts(seeds.CENTRAL if seeded else None)
        parts.append(layer.space_part(seeds.MIXING if seeded else None))
        super().__init__(name, layer, dense_map(vinegar + oil, oil), message_hash, parts)
        self.seeded = seeded
        if not seeded:
            self.secret_flash_bytes = layer.central_layout_bytes + layer.space_layout_bytes
            self._refuse_oversize_secret()

    def secret_layout(self, key: Coefficients) -> bytes:
        if self.seeded:
            return b""
        return self.layer.central_layout(key) + layout.linear(self.layer.space(key))

    def signing_firmware(self) -> Firmware:
        firmware = self.layer.single_layer_firmware("schemes/uov/system.c")
        if self.seeded:
            return firmware + Firmware(defines={"MQ_KEY_SEEDED": 1})
        return firmware + layout.firmware(*self.layer.layout_widths)
