"""The SDK as a library for the Arduino IDE and PlatformIO.

These compile every file of a library for whichever board is chosen, and take no options from it.
So one folder holds the sources for several chips, and the preprocessor picks among them."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

from mqavr.build import describe_library
from mqavr.chips import find_chip
from mqavr.errors import InputError
from mqavr.files import Output
from mqavr.keys import PublicKey, SecretKey, keygen
from mqavr.plans import BuildOptions, Plan, plan_for
from mqavr.schemes.base import Scheme
from mqavr.sdk.c_names import DEFAULT_PREFIX, check_prefix, loader_name, with_prefix
from mqavr.sdk.folder import filled, write_folder
from mqavr.sdk.key_source import key_header, key_source, source_is_secret
from mqavr.sdk.library import SOURCES, library_files, variant_of
from mqavr.sdk.variants import any_defined
from mqavr.toolchain import source_dir

EXAMPLES = source_dir("examples")
KEY_PREFIX = "extras/example"
"""The key pair of the example sketches."""


def _dx(kilobytes: int, **pins: tuple[int, ...]) -> list[str]:
    return [f"AVR{kilobytes}{series}{count}" for series in pins for count in pins[series]]


_DA_PINS, _DD_PINS, _EA_PINS = (48, 28, 32, 64), (32, 14, 20, 28), (48, 28, 32)
_BOARD_CHIPS = (
    ["ATmega2560", "ATmega2561"],
    ["ATmega1284P", "ATmega1284"],
    ["ATmega1280", "ATmega1281"],
    ["ATmega644P", "ATmega644", "ATmega644A", "ATmega644PA"],
    ["ATmega32U4"],
    ["ATmega328P", "ATmega328", "ATmega328PB"],
    ["ATmega168", "ATmega168P", "ATmega168PA", "ATmega168PB"],
    ["ATmega4809", "ATmega4808"],
    ["ATmega3209", "ATmega3208"],
    ["ATtiny3216", "ATtiny3217"],
    ["ATtiny3226", "ATtiny3224", "ATtiny3227"],
    _dx(128, DA=_DA_PINS, DB=_DA_PINS),
    _dx(64, DD=_DD_PINS, DA=_DA_PINS, DB=_DA_PINS),
    _dx(32, DD=_DD_PINS, DA=_DA_PINS[:3], DB=_DA_PINS[:3]),
    _dx(64, EA=_EA_PINS),
)
"""Those of the Arduino cores that can multiply and call. The first of a row stands for the others,
which have its core and its memory."""


def arduino_plans(scheme: Scheme, options: BuildOptions) -> list[Plan]:
    """One for each chip that the compiler knows and the set fits, or else the Mega's, with its
    refusal."""
    mega, *others = (row[0] for row in _BOARD_CHIPS)
    plans = [plan_for(scheme, find_chip(mega), options)]
    for name in others:
        with suppress(InputError):
            plans.append(plan_for(scheme, find_chip(name), options))
    return [plan for plan in plans if plan.can_verify] or plans[:1]


def write_arduino_library(
    plans: Sequence[Plan], folder: Path, force: bool = False, prefix: str = DEFAULT_PREFIX
) -> list[Path]:
    """Write the library of one set for the plans' chips; returns what `folder` gains."""
    check_prefix(prefix)
    macros = [f"MQAVR_AS_{plan.chip.name.upper()}" for plan in plans]
    with ThreadPoolExecutor() as pool:
        variants = pool.map(lambda plan: variant_of(describe_library(plan), arduino=True), plans)
        by_macro = dict(zip(macros, variants, strict=True))
    titles = ", ".join(plan.chip.title for plan in plans)
    branches = (
        f"{any_defined([f'__AVR_{title}__' for title in _alike(plan)])}\n#define {macro}\n"
        for plan, macro in zip(plans, macros, strict=True)
    )
    chooser = (
        f"#if {'#elif '.join(branches)}#else\n"
        f'#error "this library of {plans[0].name} is for: {titles}. For another board, '
        '`mqavr sdk --format arduino --chip NAME` writes one or says why not"\n#endif\n'
    )
    files = library_files(by_macro, chooser, f"{plans[0].name} on Arduino", prefix)
    fields = {"SET": plans[0].name, "CHIP": titles, "VERSION": version("mqavr"), "PREFIX": prefix}
    texts = {name: filled(name, fields) for name in ("library.properties", "library.json")}
    texts |= {f"src/{name}": text for name, text in files.items()}
    outputs = [Output(folder / name, text.encode()) for name, text in texts.items()]
    outputs += _examples(plans, folder, prefix)
    write_folder(outputs, folder / "src" / SOURCES, force)
    return list(dict.fromkeys(folder / each.path.relative_to(folder).parts[0] for each in outputs))


def _alike(plan: Plan) -> list[str]:
    return next((row for row in _BOARD_CHIPS if plan.chip.title in row), [plan.chip.title])


def _examples(plans: Sequence[Plan], folder: Path, prefix: str) -> list[Output]:
    """Each sketch with its key, where one of the chips can run it."""
    verifying = [
        each
        for each in plans
        if not (each.layout.public_streamed or each.layout.signature_streamed)
    ]
    signing = [each for each in plans if each.can_sign]
    if not verifying and not signing:
        return []
    secret, public, outputs = _example_keys(plans[0].name, folder)
    for name, key, able in (("VerifyCommand", public, verifying), ("SignReading", secret, signing)):
        if not able:
            continue
        sketch = f"{name}/{name}.ino"
        source = folder / "examples" / name / f"{key.kind}_key.c"
        text = key_source(key, able, prefix=prefix)
        (program,) = with_prefix(prefix, (EXAMPLES / "arduino" / sketch).read_text("utf-8"))
        program = program.replace(
            loader_name(key.kind, DEFAULT_PREFIX), loader_name(key.kind, prefix)
        )
        outputs += [
            Output(folder / "examples" / sketch, program.encode()),
            Output(source, text.encode(), private=source_is_secret(key, able[0])),
            *filter(None, [key_header(key, able[0].options.hardened, source, prefix=prefix)]),
        ]
    return outputs


def _example_keys(set_name: str, folder: Path) -> tuple[SecretKey, PublicKey, list[Output]]:
    """A fresh pair for each library, so that no sketch runs with a key that others have. One that
    is there already stays."""
    secret_file, public_file = (folder / f"{KEY_PREFIX}.{suffix}" for suffix in ("sk", "pk"))
    if not secret_file.exists():
        secret, public = keygen(set_name)
        return secret, public, [secret.as_output(secret_file), public.as_output(public_file)]
    secret = SecretKey.load(secret_file)
    if secret.set_name != set_name:
        raise InputError(
            f"{secret_file} is a key of {secret.set_name}; "
            f"move {secret_file.parent} away, or choose another folder"
        )
    return secret, secret.public_key(), []
