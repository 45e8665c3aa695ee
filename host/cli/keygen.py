"""Make a key pair, and write it to PREFIX.sk and PREFIX.pk. With --target, the device makes it
and keeps the secret half."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence

from mqavr.cli import device_keypair, options, passphrases, secret_input
from mqavr.cli.output import note, progress_bar
from mqavr.errors import InputError
from mqavr.files import check_writable, write_files
from mqavr.keys import Key, key_path, keygen, seed_sizes
from mqavr.outputs import OutputGuard
from mqavr.sets import SETS, find_set
from mqavr.targets import HOST


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("set", metavar="SET", help="a name from `mqavr sets`")
    parser.add_argument("--out", metavar="PREFIX", required=True, help="where the keys go")
    parser.add_argument(
        "--seed", metavar="HEX", help="32 secret bytes, or the scheme's own seed (default: random)"
    )
    passphrases.add_protection(parser)
    options.add_force(parser)
    options.add_optional_token(parser, "make the key on this device")
    parser.add_argument(
        "--replace-key", action="store_true", help="with --target: replace the device's key"
    )
    parser.add_argument(
        "--unlocked", action="store_true", help="with --target: accept a chip that can be read out"
    )


def run(args: Namespace) -> int:
    scheme = find_set(args.set).scheme
    guard = OutputGuard(secret_input.files(args))
    if args.target not in (None, HOST):
        guard.check_is_no_input(key_path(args.out, "public"))
        return device_keypair.keygen(args, scheme)
    if args.replace_key or args.unlocked:
        raise InputError(
            "--replace-key and --unlocked are for a key that a device makes; "
            "give --target PORT, or leave them out"
        )
    seed = None
    if args.seed is not None:
        seed = options.decode_option("--seed", args.seed, *seed_sizes(scheme))
    check_pair_writable(args.out, args.force, guard)
    passphrase = passphrases.chosen_protection(args)
    with progress_bar(unit="step") as bar:
        pair = keygen(scheme.name, seed, bar.of("generating"))
    save_keys(pair, args.out, args.force, passphrase)
    return 0


def check_pair_writable(prefix: str, force: bool, guard: OutputGuard) -> None:
    for path in (key_path(prefix, "secret"), key_path(prefix, "public")):
        guard.check_is_no_input(path)
        check_writable(path, force)


def save_keys(keys: Sequence[Key], prefix: str, force: bool, passphrase: str | None = None) -> None:
    """Write new key files, and warn of a set that is not recommended."""
    outputs = [
        key.as_output(key_path(prefix, key.kind), passphrase if key.kind == "secret" else None)
        for key in keys
    ]
    write_files(*outputs, force=force)
    row = SETS[keys[0].set_name]
    paths = " and ".join(str(output.path) for output in outputs)
    protection = "" if passphrase is None else "; the secret key is encrypted"
    print(f"wrote {paths}: {row.name}, key id {keys[0].key_id.hex()}{protection}")
    if row.warning:
        note(f"warning: {row.warning}")
