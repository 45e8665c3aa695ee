"""0/1-UOV on a chip."""

from mqavr.chips import Chip
from mqavr.plans import matrices
from mqavr.plans.base import Macros
from mqavr.plans.gf256 import Gf256Plan
from mqavr.plans.layers import single_layer_workspace_bytes, space_bytes
from mqavr.plans.options import BuildOptions
from mqavr.plans.public_map import PublicMap
from mqavr.plans.uov01_layouts import MostlyBitsMap, SigningColumns
from mqavr.schemes.gf256_scheme import Coefficients
from mqavr.schemes.uov01 import Uov01


class Uov01Plan(Gf256Plan):
    """The signer takes the central map's oil part from flash where that fits, and else works from
    the public map and the oil space."""

    folder = "uov01"
    offers_prepare = True
    offers_check_key = False
    scheme: Uov01

    def __init__(self, scheme: Uov01, chip: Chip, options: BuildOptions) -> None:
        super().__init__(scheme, chip, options)
        layer = scheme.layer
        oil, vinegar = layer.oil, layer.vinegar
        self._columns = SigningColumns(scheme.structure, constant_only=True)
        stored = self._columns.size + matrices.linear_bytes(vinegar, oil**2) + space_bytes(layer)
        self._oil_part_stored = not scheme.seeded and stored <= self.room.key_flash

        table_room = 256 * -(-vinegar // 8) + 255
        self._scratch_bytes = max(1, table_room - oil**2)
        if self._oil_part_stored:
            self.secret_flash_bytes = stored
        else:
            self._columns = SigningColumns(scheme.structure, constant_only=False)
            products = max(0, table_room - oil**2) + (vinegar + 1) * oil
            self._scratch_bytes = max(table_room, products)
            self.secret_flash_bytes = self._columns.size
            if scheme.seeded:
                self.streamed_key_bytes *= 2
                self.device_note = "signs from the public map in flash; the oil space is streamed"
            else:
                self.secret_flash_bytes += oil * vinegar + space_bytes(layer)
                self.device_note = "signs from an equivalent key: the public map and the oil space"
        self.sign_workspace_bytes = single_layer_workspace_bytes(layer, self._scratch_bytes)

    def _public_map(self) -> PublicMap:
        return MostlyBitsMap(self.scheme.structure)

    def _sizes(self) -> Macros:
        return {
            "UOV_OIL": self.scheme.layer.oil,
            "UOV_VINEGAR": self.scheme.layer.vinegar,
            "MQ_KEY_SEEDED": self.scheme.seeded,
            "UOV01_RUN_ENDS": bytes(self.scheme.structure.run_ends),
        }

    def choices(self) -> Macros:
        return {
            "UOV01_OIL_PART_STORED": self._oil_part_stored,
            "UOV01_EXTENTS": self._columns.extents(),
            "UOV_SCRATCH_BYTES": self._scratch_bytes,
            "MQ_SECRET_LAYOUT_BYTES": self.secret_flash_bytes,
        }

    def _secret_layout(self, key: Coefficients) -> bytes:
        space = key["space"]
        of_vinegar, of_oil = self._columns.lay_out(self.scheme.structure.entries(key["public"]))
        if self._oil_part_stored:
            oil_part = matrices.linear(key["oil"].transpose(1, 0, 2))
            return of_vinegar + oil_part + matrices.linear(space)
        if self.scheme.seeded:
            return of_vinegar + of_oil
        return of_vinegar + matrices.codes(space) + of_oil + matrices.linear(space)
