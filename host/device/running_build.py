"""Finding out which build a device runs, so that its keys are laid out to match."""

from collections.abc import Callable, Iterator

from mqavr.boards import BOARDS
from mqavr.chips import CHIPS, DEFAULT_CHIP, Chip
from mqavr.device.flash_map import FlashMap, Slot, key_region_bytes
from mqavr.errors import DeviceError, InputError
from mqavr.plans import BuildOptions, Plan, plan_for
from mqavr.serial_client import Client, Refused, Status
from mqavr.serial_client.protocol import KEY_ID_BYTES, Build, Command, Feature
from mqavr.sets import find_set

_CACHE_STEP = 256
"""Less than any two layouts of a key differ by."""


def running_plan(asked: Plan | None, client: Client) -> Plan:
    """The plan of the device's firmware. What `asked` states beyond the defaults must be true."""
    port, name, build = client.link.port.name, client.hello.set_name, client.build
    if name == "loader":
        raise DeviceError(
            f"the device on {port} is in its loader, which takes only signed applications; "
            "send one with: mqavr update"
        )
    if asked is None:
        try:
            scheme = find_set(name).scheme
        except InputError:
            raise DeviceError(
                f"the device on {port} runs the unknown set {name}; "
                "update mqavr, or replace the firmware with: mqavr flash"
            ) from None
    elif name == asked.name:
        scheme = asked.scheme
    else:
        raise DeviceError(
            f"the device on {port} runs {name}, not {asked.name}; "
            f"replace the firmware with: mqavr flash {asked.name}"
        )
    if build is None:
        # Such firmware was built for one chip, and a key's layout depended on the cache alone.
        chip, options = DEFAULT_CHIP, BuildOptions(cache=asked.options.cache if asked else 0)
    else:
        chip, options = _chip_of(build, client.hello.board), _options_of(build, client)
    plan = plan_for(scheme, chip, options)
    if asked:
        _refuse_contradiction(asked, plan, port)
    return plan


def _chip_of(build: Build, board_name: str) -> Chip:
    """Two chips can share a signature; the board then tells them apart."""
    chips = [chip for chip in CHIPS.values() if chip.signature == build.chip_signature]
    if not chips:
        raise DeviceError(
            f"the device has the unknown chip {build.chip_signature:06X}; update mqavr"
        )
    on_board = BOARDS[board_name].chip if board_name in BOARDS else CHIPS.get(board_name)
    return on_board if on_board in chips else chips[0]


def _options_of(build: Build, client: Client) -> BuildOptions:
    return BuildOptions(
        portable=Feature.PORTABLE in build.features,
        hardened=client.hello.hardened,
        compact=Feature.COMPACT in build.features,
        verify_only=Feature.SIGNS not in build.features,
        cache=build.cache,
        check_bits=build.check_bits,
    )


def _refuse_contradiction(asked: Plan, plan: Plan, port: str) -> None:
    if asked.chip.signature not in (DEFAULT_CHIP.signature, plan.chip.signature):
        raise InputError(
            f"the device on {port} is an {plan.chip.title}, not an {asked.chip.title}; "
            "leave out --chip"
        )
    wanted, built = asked.options, plan.options
    if wanted.check_bits not in (0, built.check_bits):
        has = f"a check key of {built.check_bits} bits" if built.check_bits else "no check key"
        raise InputError(
            f"the firmware on {port} takes {has}; leave out --check-bits, or replace it with: "
            f"mqavr flash {plan.name} --check-bits {wanted.check_bits}"
        )
    if wanted.cache and key_region_bytes(plan.but(cache=wanted.cache)) != key_region_bytes(plan):
        has = f"with --cache {built.cache}" if built.cache else "without --cache"
        raise InputError(
            f"the firmware on {port} was built {has}; leave out --cache, or replace it with: "
            f"mqavr flash {plan.name} --cache {wanted.cache}"
        )


def probe_secret_layout(plan: Plan, client: Client) -> Plan:
    """For firmware that does not tell its cache. It writes nothing: until a session has
    provisioned, a header of the right length gets SLOT_TAKEN, and DERIVE has no slot 0."""
    if not (plan.offers_cache and plan.can_sign):
        return plan
    if client.answer_to(Command.DERIVE, bytes(1 + KEY_ID_BYTES)) != Status.UNSUPPORTED:
        return plan.but(cache=0)
    for candidate in cache_candidates(plan, lambda slots: slots.provisioned):
        slot = FlashMap.of(candidate).provisioned
        header = slot.header(bytes(slot.data_bytes), bytes(KEY_ID_BYTES))
        if (
            candidate.options.cache
            and client.answer_to(Command.SLOT_OPEN, header) != Status.WRONG_LAYOUT
        ):
            return candidate
    raise Refused(Status.WRONG_LAYOUT)


def cache_candidates(plan: Plan, slot_of: Callable[[FlashMap], Slot]) -> Iterator[Plan]:
    """This plan, and then one for each other length that a cache can give a slot, nearest first."""
    seen = set()
    caches = range(0, plan.room.key_flash, _CACHE_STEP) if plan.offers_cache else ()
    given = plan.options.cache
    for cache in (given, *sorted(caches, key=lambda cache: abs(cache - given))):
        candidate = plan.but(cache=cache)
        length = slot_of(FlashMap.of(candidate)).data_bytes
        if (length, cache > 0) not in seen:
            seen.add((length, cache > 0))
            yield candidate
