"""Show what a device runs and holds: a token's set and keys, or a loader's product, version, floor
and key. Asking a loader restarts its application."""

from argparse import ArgumentParser, Namespace
from collections.abc import Mapping
from dataclasses import asdict

from mqavr.cli import options
from mqavr.cli.output import note, print_json, print_table, progress_bar
from mqavr.errors import DeviceError
from mqavr.loader.connection import NoAnswer, NoLoader, connect
from mqavr.loader.names import version_name
from mqavr.loader.protocol import Outcome
from mqavr.serial_client.link import NoGreeting
from mqavr.targets import HOST, SIMULATOR

_KNOCKING_SECONDS = 1.5
_IF_A_LOADER = "if it has a loader, its application hears no knock: hold the button at a reset"
_ENDS_TRIAL = "asking a loader of format 1 ends a trial: it gives up an unconfirmed application"
_LAST_UPDATE: dict[int, str] = {each: each.name.lower() for each in Outcome if each}


def configure(parser: ArgumentParser) -> None:
    options.add_token(parser)
    options.add_json(parser)


def run(args: Namespace) -> int:
    # The loader comes first: an ATmega's listens only just after its port is opened.
    fields = None if args.target in (HOST, SIMULATOR) else _of_loader(args)
    try:
        fields = fields or _of_token(args)
    except DeviceError as error:
        if not (fields := _of_loader(args)):  # It may have been busy.
            if isinstance(error, NoGreeting):
                raise DeviceError(f"{error}; but {_IF_A_LOADER}") from None
            raise
    print_fields(fields, args.json)
    return 0


def _of_token(args: Namespace) -> dict[str, object]:
    with progress_bar() as bar, options.open_token(args, None, bar) as device:
        return {"port": device.port, **asdict(device.info())}


def _of_loader(args: Namespace) -> dict[str, object] | None:
    with connect(args.target, args.baud, note if args.trace else None) as port:
        try:
            loader = port.ask(_KNOCKING_SECONDS)
        except (NoAnswer, NoLoader):
            return None
        if loader.format == 1:
            note(_ENDS_TRIAL)
        return {
            "port": port.name,
            "firmware": "loader",
            "product": loader.product,
            "chip": loader.chip_name,
            "version": loader.version,
            "confirmed": loader.confirmed,
            "floor": loader.floor,
            "set": loader.set_name,
            "key_hash": loader.key_hash.hex(),
            "format": loader.format,
            "staging": loader.staging,
            "last_update": _LAST_UPDATE.get(loader.last_update),
        }


def print_fields(fields: Mapping[str, object], as_json: bool) -> None:
    if as_json:
        print_json(dict(fields))
    else:
        print_table([[name.replace("_", " "), _in_words(name, fields[name])] for name in fields])


def _in_words(name: str, value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, tuple):
        return ", ".join(map(str, value)) or "-"
    if isinstance(value, int) and name in ("version", "floor"):
        return version_name(value)
    return "-" if value is None else str(value)
