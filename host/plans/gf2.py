"""The schemes over GF(2) on a chip: MQQ-SIG, and both modes of DualModeMS."""

from mqavr.chips import Chip
from mqavr.plans.base import DeviceSecret, Macros, Plan
from mqavr.plans.hashes import SHAKE_STATE_BYTES, sha2_state_bytes
from mqavr.plans.options import BuildOptions
from mqavr.schemes.base import Message
from mqavr.schemes.dualmodems import DualMode, InnerMode
from mqavr.schemes.mqq import MqqSig, Trapdoor

_CHUNK_BYTES = 512
_KECCAK_FRAME_BYTES = 200
_CODE_TABLE_BYTES = 3 * 128 * 3
"""A factor's multiples, for Horner's rule in the Reed-Solomon code's field."""


class _Gf2Plan(Plan):
    table_bytes = 0

    def device_public(self, public: bytes) -> bytes:
        return public

    def choices(self) -> Macros:
        return {"MQAVR_KEY_STREAMED": self.public_streamed}


class MqqPlan(_Gf2Plan):
    folder = "mqq"
    scheme: MqqSig

    def __init__(self, scheme: MqqSig, chip: Chip, options: BuildOptions) -> None:
        super().__init__(scheme, chip, options)
        self.secret_flash_bytes = scheme.secret_bytes
        self.public_layout_bytes = scheme.public_bytes
        self.public_streamed = scheme.public_bytes > self.room.key_flash
        self.message_bytes = sha2_state_bytes(256) + 32
        self.sign_workspace_bytes = 2 * 9 * 9 + scheme.n + 3 * scheme.n // 8
        self.verify_workspace_bytes = 2 * scheme.n + scheme.n // 8 + _CHUNK_BYTES

    def parameters(self) -> Macros:
        return {"MQQ_BITS": self.scheme.n, "MQ_SECRET_LAYOUT_BYTES": self.secret_flash_bytes}

    def _lay_out_secret(self, secret: bytes) -> DeviceSecret:
        Trapdoor.parse(secret)
        return DeviceSecret(self.scheme.filler_seed(secret), secret)


class InnerModePlan(_Gf2Plan):
    folder = "dualmodems"
    scheme: InnerMode
    public_streamed = True
    """No real key fits a chip, and the toy's takes the same path so that it tests that one."""

    def __init__(self, scheme: InnerMode, chip: Chip, options: BuildOptions) -> None:
        super().__init__(scheme, chip, options)
        self.public_layout_bytes = scheme.public_bytes
        self.message_bytes = SHAKE_STATE_BYTES + scheme.digest_bytes
        point = scheme.trapdoor.variables + scheme.digest_bytes
        self.verify_workspace_bytes = point + _CHUNK_BYTES + _KECCAK_FRAME_BYTES

    def parameters(self) -> Macros:
        trapdoor = self.scheme.trapdoor
        return {"GF2_VARIABLES": trapdoor.variables, "DUAL_EQUATIONS": trapdoor.equations}

    def sign_shortfall(self) -> str:
        return (
            f"the device cannot sign with {self.name}: that takes root finding in a large field "
            f"under a {self.scheme.secret_bytes:,}-byte secret key, which the firmware does not do"
        )


class DualModePlan(_Gf2Plan):
    folder = "dualmodems"
    scheme: DualMode
    signature_streamed = True

    def __init__(self, scheme: DualMode, chip: Chip, options: BuildOptions) -> None:
        super().__init__(scheme, chip, options)
        transform = scheme.transform
        self.public_layout_bytes = scheme.public_bytes
        self.message_bytes = SHAKE_STATE_BYTES + scheme.digest_bytes
        lanes = -(-transform.signatures // 8)
        inner_signatures = lanes * scheme.trapdoor.variables
        openings = 3 * transform.openings
        combinations = transform.combinations * (scheme.digest_bytes + lanes + openings)
        buffers = 3 * _CHUNK_BYTES + _CODE_TABLE_BYTES + SHAKE_STATE_BYTES
        self.verify_workspace_bytes = inner_signatures + openings + combinations + buffers

    def parameters(self) -> Macros:
        transform = self.scheme.transform
        return {
            "GF2_VARIABLES": transform.trapdoor.variables,
            "DUAL_EQUATIONS": transform.trapdoor.equations,
            "DUAL_SIGNATURES": transform.signatures,
            "DUAL_COMBINATIONS": transform.combinations,
            "DUAL_OPENINGS": transform.openings,
            "DUAL_ROOTS": transform.roots,
            "DUAL_SYMBOL_BITS": transform.code.symbol_bits,
            "DUAL_SYMBOL_TAPS": sum(1 << power for power in transform.code.modulus[1:]),
            "DUAL_POSITION_BITS": transform.code.length_bits,
            "DUAL_TREE_HEIGHT": transform.forest.height,
            "MQAVR_SIGNATURE_BYTES": transform.signature_bytes,
            "MQAVR_STREAM_BYTES": sum(transform.stream_parts),
        }

    def sign_shortfall(self) -> str:
        return (
            f"the device cannot sign with {self.name}: the secret key takes "
            f"{self.scheme.secret_bytes:,} bytes, and the {self.chip.title} has "
            f"{self.room.key_flash:,} of flash for keys"
        )

    def device_signature(self, signature: bytes, message: Message) -> bytes:
        return self.scheme.transform.stream(self.scheme.digest(message), signature)
