"""Check keys on a chip: in the public key's place, and beside the key of a hardened signer."""

from mqavr.gf import Elements
from mqavr.plans.base import Macros, Plan
from mqavr.plans.public_map import PublicMap
from mqavr.schemes import check_key

_WIDEST = 16
_LARGEST_BATCH = 2400
"""A batch costs about 11,000 cycles whatever its size, so more RAM would gain under 2 %."""
_SMALLEST_BATCH = 128
_HARDENED_CODE_BYTES = 14_000
"""What such a build's code and the slots' headers take of the flash for keys."""


class CheckedMap(PublicMap):
    """In flash, as a few secret combinations of the equations. Each layout draws new ones."""

    def __init__(self, variables: int, equations: int, plan: Plan, ram_beside: int) -> None:
        super().__init__(variables, equations)
        entries = self.monomials + equations
        self._bits = plan.options.check_bits
        self.size = entries * (self._bits // 8)
        vectors = 2 * equations + _WIDEST + variables + 2
        second_message = plan.message_bytes * plan.options.hardened
        fitting = (plan.room.sram - ram_beside - second_message - vectors) // 2
        wanted = _SMALLEST_BATCH if plan.options.compact else _LARGEST_BATCH
        self._batch = min(entries, wanted, max(fitting, _SMALLEST_BATCH))
        self.ram = vectors + 2 * self._batch

    def lay_out(self, entries: Elements) -> bytes:
        return check_key.draw(entries, self._bits)

    def choices(self) -> Macros:
        return {**super().choices(), "CHECK_KEY_BATCH": self._batch}


class ChecksSignatures(Plan):
    """A plan whose hardened signer tests its result with a check key, where flash has room."""

    def _plan_sign_check(self) -> None:
        """Call this once both keys' sizes are known. The check key gets what a provisioned key, a
        session's and a public one leave, and a key that is only a seed gets none."""
        needed = check_key.check_key_bytes(self.scheme, check_key.SIGN_CHECK_BITS)
        taken = 2 * self.secret_flash_bytes + self.public_layout_bytes + _HARDENED_CODE_BYTES
        fits = self.secret_flash_bytes > 0 and taken + needed <= self.room.key_flash
        self.sign_check_bytes = needed if self.options.hardened and fits else 0

    def _sign_check_choices(self) -> Macros:
        return {"MQAVR_SIGN_CHECK_BITS": check_key.SIGN_CHECK_BITS} if self.sign_check_bytes else {}

    def sign_check_key(self, secret: bytes) -> bytes:
        return check_key.make_sign_check_key(self.scheme, secret) if self.sign_check_bytes else b""
