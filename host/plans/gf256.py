"""What the plans of the papers' schemes over GF(256) have in common."""

from abc import abstractmethod

from mqavr.chips import Chip
from mqavr.plans.base import DeviceSecret, Macros
from mqavr.plans.check_keys import CheckedMap, ChecksSignatures
from mqavr.plans.hashes import hash_parameters, message_bytes
from mqavr.plans.options import BuildOptions
from mqavr.plans.public_map import LinkedMap, PublicMap, dense_map
from mqavr.plans.streams import stream_ram
from mqavr.schemes.base import SEED_BYTES
from mqavr.schemes.gf256_scheme import Coefficients, Gf256Scheme

_PORTABLE_STACK_BYTES = 48
KEY_COPY_BYTES = SEED_BYTES + 4
"""Each signer's workspace starts with a `mqavr_secret_key`."""


class Gf256Plan(ChecksSignatures):
    scheme: Gf256Scheme
    offers_check_key = True

    def __init__(self, scheme: Gf256Scheme, chip: Chip, options: BuildOptions) -> None:
        super().__init__(scheme, chip, options)
        self.message_bytes = message_bytes(scheme.hash, scheme.salt_bytes)
        self.streamed_key_bytes = scheme.drawn_bytes
        if scheme.drawn_bytes and not options.verify_only:
            self.table_bytes += stream_ram(chip)
        self.public_map = public_map = self._public_map()
        self.public_layout_bytes = public_map.size
        self.public_streamed = public_map.streamed
        self.verify_workspace_bytes = public_map.ram
        self.offers_hardened = not public_map.streamed
        self.offers_compact = isinstance(public_map, LinkedMap | CheckedMap)

    @property
    def sign_ram(self) -> int:
        return super().sign_ram + _PORTABLE_STACK_BYTES * self.options.portable

    @abstractmethod
    def _sizes(self) -> Macros:
        """The parameters that the scheme's params.h starts from."""

    @abstractmethod
    def _secret_layout(self, key: Coefficients) -> bytes:
        """What the device needs in flash to sign."""

    def _public_map(self) -> PublicMap:
        scheme = self.scheme
        shape, beside = (scheme.map_variables, scheme.equations), self.ram_beside_workspace
        if self.options.check_bits:
            return CheckedMap(*shape, self, beside)
        return dense_map(*shape, self, beside)

    def parameters(self) -> Macros:
        return {**self._sizes(), **hash_parameters(self.scheme.hash)}

    def choices(self) -> Macros:
        return {**self.public_map.choices(), **self._sign_check_choices()}

    def _lay_out_secret(self, secret: bytes) -> DeviceSecret:
        flash = self._secret_layout(self.scheme.usable_key(secret))
        return DeviceSecret(secret[:SEED_BYTES], flash)

    def device_public(self, public: bytes) -> bytes:
        return self.public_map.lay_out(self.scheme.public_entries(public))
