"""The two programs that can be audited, and where each keeps its keys."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import closing, contextmanager

from mqavr.device import Device, open_device
from mqavr.device.flash_map import FlashMap
from mqavr.device.library import LibraryChip
from mqavr.plans import Plan
from mqavr.simulator import Simulator
from mqavr.simulator.taint import TaintTracker


class Subject(ABC):
    """A simulated chip that signs and verifies with loaded keys."""

    chip: Device | LibraryChip
    signer: str
    """The library's function through which it signs."""
    verifier: str
    seed_symbols: list[str]
    """Each copy of a loaded key's seed."""

    @property
    def simulator(self) -> Simulator:
        assert self.chip.simulator
        return self.chip.simulator

    def new_tracker(self) -> TaintTracker:
        return TaintTracker(self.simulator)

    @abstractmethod
    def mark_key_flash(self, tracker: TaintTracker, secret_key: bool) -> None:
        """Mark the flash of the loaded secret key, or of the check key."""

    @abstractmethod
    def settle(self) -> None:
        """Wait until all that follows the last operation is done."""


class Application(Subject):
    chip: Device

    def __init__(self, device: Device) -> None:
        hardened, checked = device.plan.options.hardened, device.plan.checked
        self.chip = device
        self.signer = "mqavr_sign_checked" if checked else "mqavr_sign_digest"
        self.verifier = "mqavr_verify_copy" if hardened else "mqavr_verify_digest"
        self.seed_symbols = ["session_key", *["inverted_session_seed"] * checked]

    def mark_key_flash(self, tracker: TaintTracker, secret_key: bool) -> None:
        slots = FlashMap.of(self.chip.plan)
        slot = slots.session if secret_key else slots.public
        tracker.mark_flash(slot.start, slot.data_bytes)

    def settle(self) -> None:
        self.chip.client.info()  # the reply to one more request shows that the last is over


class LibraryAlone(Subject):
    chip: LibraryChip

    def __init__(self, chip: LibraryChip) -> None:
        self.chip = chip
        self.signer, self.verifier = "mqavr_sign_digest", "mqavr_verify_digest"
        self.seed_symbols = ["key"]

    def new_tracker(self) -> TaintTracker:
        start, size = self.simulator.symbol("workspace"), self.simulator.symbols["workspace"].size
        return TaintTracker(self.simulator, workspace=range(start, start + size))

    def mark_key_flash(self, tracker: TaintTracker, secret_key: bool) -> None:
        public_bytes = secret_key * self.chip.plan.layout.public_check_bytes
        tracker.mark_flash(
            self.chip.key_flash.start, max(0, len(self.chip.key_flash) - public_bytes)
        )

    def settle(self) -> None:
        """Its calls return only when they are done."""


@contextmanager
def open_subject(plan: Plan) -> Iterator[Subject]:
    """The token, or the library alone on a chip that lacks it."""
    if plan.chip.runs_application:
        with open_device(plan) as device:
            yield Application(device)
    else:
        with closing(LibraryChip(plan)) as chip:
            yield LibraryAlone(chip)
