"""MQ-Sign (Shim, Kim and An 2022): UOV whose central map may have sparse parts.

A variant's first letter is for the vinegar-vinegar terms and its second for the vinegar-oil terms:
S for sparse, R for random. Random parts are drawn from the seed; the others are stored.
"""

import numpy as np

from mqavr.gf import GF256, Elements, zeros
from mqavr.schemes import layout, quadratic, seeds
from mqavr.schemes.base import SRAM_BYTES, Firmware
from mqavr.schemes.gf256_scheme import Coefficients, Part
from mqavr.schemes.hashes import Sha2
from mqavr.schemes.oil_layer import OilLayer
from mqavr.schemes.public_map import dense_map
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
        super().__init__(name, layer, dense_map(vinegar + oil + self.affine, oil), Sha2, parts)
        offset_rows = vinegar + self.affine * oil
        self.secret_flash_bytes = self._stream_bytes(None) + offset_rows
        if oil**2 > SRAM_BYTES:
            self.sign_refusal = (
                f"the linear system of {name} takes {oil**2:,} bytes, and the chip has "
                f"{SRAM_BYTES:,} of RAM; use --target host, or a smaller set"
            )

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
        forms = self.layer.forms(key, self.public_map.variables)
        if self.affine:
            forms[-1] = key["affine"]
        return forms

    def solve(self, key: Coefficients, vinegar: Elements, target: Elements) -> Elements | None:
        constant, system = self.layer.linear_system(key, vinegar)
        if self.affine:
            on_vinegar, on_oil, offset = self._affine(key)
            constant ^= GF256.matmul(vinegar, on_vinegar) ^ offset
            system ^= on_oil
        return GF256.solve(system.T, target ^ constant)

    def secret_layout(self, key: Coefficients) -> bytes:
        pieces = []
        if self.affine:
            on_vinegar, on_oil, offset = self._affine(key)
            if self.sparse_oil:
                row, k = np.indices(on_oil.shape)
                on_oil = on_oil[(row + k) % self.layer.oil, k]
            pieces += [offset.tobytes(), layout.linear(on_vinegar), on_oil.tobytes()]
        if self.sparse_vinegar:
            pieces.append(layout.codes(key["sparse vinegar"].T))
        if self.sparse_oil:
            pieces.append(key["sparse oil"].tobytes())
        return b"".join([*pieces, layout.linear(self.layer.space(key))])

    def signing_firmware(self) -> Firmware:
        layer = self.layer
        defines = {
            "MQSIGN_SPARSE_VV": int(self.sparse_vinegar),
            "MQSIGN_SPARSE_VO": int(self.sparse_oil),
        }
        return (
            layer.single_layer_firmware(
                "schemes/mqsign/system.c", max(layer.vinegar, 2 * layer.oil)
            )
            + layout.firmware(layer.oil, layer.vinegar)
            + Firmware(kernels=("mqavr_gf_multiply_codes", "mqavr_gf_add_scaled"), defines=defines)
        )

    def _affine(self, key: Coefficients) -> tuple[Elements, Elements, Elements]:
        terms = key["affine"]
        return terms[: self.layer.vinegar], terms[self.layer.vinegar : -1], terms[-1]
