"""Sign a file with KEY.sk or, without one, with the key that the device keeps."""

from argparse import ArgumentParser, Namespace
from dataclasses import dataclass
from pathlib import Path

from mqavr.cli import options, output
from mqavr.errors import DeviceError, InputError
from mqavr.files import Output, write_files
from mqavr.keys import PublicKey, SecretKey
from mqavr.messages import STANDARD_INPUT, open_message
from mqavr.schemes.base import Message
from mqavr.signatures import check_signature_path
from mqavr.targets import HOST, SIMULATOR, Cost, DeviceTarget, refuse_on_device


@dataclass(frozen=True)
class _Outcome:
    set_name: str
    key_id: str
    signature: bytes
    cost: Cost | None
    online: bool
    cycles_offline: int | None = None


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("key", metavar="KEY.sk", nargs="?", help="the secret key")
    parser.add_argument("file", metavar="FILE", help="what to sign; - for standard input")
    parser.add_argument("-o", "--output", metavar="SIG", type=Path, help="default: FILE.sig")
    parser.add_argument("--salt", metavar="HEX", help="repeat a signature (default: random)")
    parser.add_argument(
        "--online", action="store_true", help="prepare first, and count the two halves apart"
    )
    parser.add_argument(
        "--pk", metavar="KEY.pk", help="without KEY.sk: the device must hold this key's other half"
    )
    options.add_target(parser)
    options.add_json(parser)


def run(args: Namespace) -> int:
    if args.key is None and args.target in (HOST, SIMULATOR):
        raise InputError(
            "give KEY.sk and FILE, or FILE and the --target PORT of a device with a key"
        )
    if args.output is None and args.file == STANDARD_INPUT:
        raise InputError("signing standard input needs -o SIG")
    path = args.output or Path(args.file + ".sig")

    with output.progress_bar() as bar:
        key = None if args.key is None else SecretKey.load(args.key)
        message = open_message(args.file, bar.of("message"))
        check_signature_path(path, Path(args.file))
        if key is None:
            outcome = _sign_with_token(args, message, bar)
        else:
            outcome = _sign_with_key(args, key, message, bar)
    write_files(Output(path, outcome.signature), force=True)
    # A report would mix with a signature that goes to a pipe, such as /dev/stdout.
    if path.is_file() or args.json:
        _report(args, outcome, path)
    return 0


def _sign_with_key(
    args: Namespace, key: SecretKey, message: Message, bar: output.ProgressBar
) -> _Outcome:
    scheme = key.scheme
    if args.pk is not None:
        raise InputError("--pk is for signing with the device's own key; leave it or KEY.sk out")
    plan = options.target_plan(args, scheme)
    refuse_on_device(plan.sign_refusal, args.target)
    if args.online and not plan.offers_prepare:
        raise InputError(f"{scheme.name} has no offline/online signing; see `mqavr sets`")
    if args.online and args.target == HOST:
        raise InputError("--online needs a device; use --target sim or a port")
    if args.salt and not scheme.salt_bytes:
        raise InputError(f"{scheme.name} signs without a salt; leave --salt out")
    salt = None
    if args.salt is not None:
        salt = options.decode_option("--salt", args.salt, scheme.salt_bytes)

    with options.open_target(args, scheme, bar) as target:
        offline = None
        if args.online and isinstance(target, DeviceTarget):
            target.load(key)
            offline = target.device.prepare()
        signature = target.sign(key, message, salt)
        return _Outcome(scheme.name, key.key_id.hex(), signature, target.cost, args.online, offline)


def _sign_with_token(args: Namespace, message: Message, bar: output.ProgressBar) -> _Outcome:
    if args.salt is not None:
        raise InputError("a device that signs with its own key picks the salt; leave --salt out")
    public = None if args.pk is None else PublicKey.load(args.pk)
    with options.open_token(args, public.scheme if public else None, bar) as device:
        offline = device.prepare_provisioned() if args.online else None
        signed = device.sign_provisioned(message, public.key_id if public else None)
        key_id = device.info().key_id
        if key_id is None:
            raise DeviceError("the device signed, but then reported no key; see `mqavr info`")
        cost = Cost(signed.cycles_core, signed.cycles_total)
        return _Outcome(
            device.scheme.name, key_id, signed.signature, cost, signed.prepared, offline
        )


def _report(args: Namespace, outcome: _Outcome, path: Path) -> None:
    if args.json:
        output.print_json(
            {
                "set": outcome.set_name,
                "target": args.target,
                **output.cost_fields(outcome.cost),
                "online": outcome.online,
                "cycles_offline": outcome.cycles_offline,
                "key_id": outcome.key_id,
                "signature_file": str(path),
            }
        )
        return
    how = "signed online" if outcome.online else "signed"
    print(f"wrote {path}: {outcome.set_name}, key id {outcome.key_id}, {how} on {args.target}")
    if outcome.cycles_offline is not None:
        print(f"  offline    {output.describe_cycles(outcome.cycles_offline)}")
    output.print_cost(outcome.cost)
