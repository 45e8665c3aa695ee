"""0/1-UOV as a `Scheme`. Its secret is the oil space alone; all else follows from it."""

from mqavr.gf import GF256, Elements, elements
from mqavr.schemes import layout, quadratic, seeds
from mqavr.schemes.base import KEY_REGION_BYTES, Firmware, Progress, no_progress
from mqavr.schemes.gf256_scheme import Coefficients
from mqavr.schemes.hashes import MessageHash
from mqavr.schemes.oil_layer import OilLayer
from mqavr.schemes.uov import SingleLayer
from mqavr.schemes.uov01.layouts import MostlyBitsMap, SigningColumns
from mqavr.schemes.uov01.structure import Structure


class Uov01(SingleLayer):
    """The central map's vinegar part is the public map's. The device takes the oil part from flash
    where that is stored, and else works from the public map and the oil space."""

    def __init__(
        self, name: str, oil: int, vinegar: int, message_hash: type[MessageHash], seeded: bool
    ) -> None:
        layer = OilLayer(vinegar, oil)
        self.structure = Structure(oil, vinegar)
        self.seeded = seeded
        parts = [layer.space_part(seeds.MIXING if seeded else None)]
        super().__init__(name, layer, MostlyBitsMap(self.structure), message_hash, parts)
        self.public_bytes = quadratic.monomial_count(oil) * oil
        stored_bytes = layout.linear_bytes(vinegar, oil**2) + layer.space_layout_bytes
        self._oil_part_stored = not seeded and stored_bytes <= KEY_REGION_BYTES
        self._columns = SigningColumns(self.structure, constant_only=self._oil_part_stored)
        self.secret_flash_bytes = self._columns.size
        if self._oil_part_stored:
            self.secret_flash_bytes += stored_bytes
        elif seeded:
            self.streamed_key_bytes *= 2
            self.device_note = "signs from the public map in flash; the oil space is streamed"
        else:
            self.secret_flash_bytes += oil * vinegar + layer.space_layout_bytes
            self.device_note = "signs from an equivalent key: the public map and the oil space"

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
        return self._usable_key(secret)["public"].tobytes()

    def public_entries(self, public: bytes) -> Elements:
        return self.structure.entries(elements(public))

    def secret_layout(self, key: Coefficients) -> bytes:
        space = key["space"]
        of_vinegar, of_oil = self._columns.lay_out(self.structure.entries(key["public"]))
        if self._oil_part_stored:
            return of_vinegar + layout.linear(key["oil"].transpose(1, 0, 2)) + layout.linear(space)
        if self.seeded:
            return of_vinegar + of_oil
        return of_vinegar + layout.codes(space) + of_oil + layout.linear(space)

    def signing_firmware(self) -> Firmware:
        layer = self.layer
        table_room = 256 * -(-layer.vinegar // 8) + 255
        beside_system = max(0, table_room - layer.oil**2)
        firmware = Firmware(
            sources=("schemes/uov01/columns.c",),
            kernels=("mqavr_gf_span_table", "mqavr_gf_add_lookups", "mqavr_gf_add_scaled"),
            defines={"MQ_KEY_SEEDED": int(self.seeded)},
            tables={"mqavr_uov01_extents": self._columns.extents()},
        )
        if self._oil_part_stored:
            own = layer.single_layer_firmware("schemes/uov01/stored_system.c", beside_system)
            return firmware + own + layout.firmware(*layer.layout_widths)
        scratch_bytes = max(table_room, beside_system + (layer.vinegar + 1) * layer.oil)
        return (
            firmware
            + layer.single_layer_firmware("schemes/uov01/public_system.c", scratch_bytes)
            + layout.firmware(layer.oil, *([] if self.seeded else [layer.vinegar]))
            + layout.sram_firmware(layer.oil)
        )
