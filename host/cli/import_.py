"""Make key files from a raw key, as bytes or as text, or from a key in DER or PEM."""

from argparse import ArgumentParser, Namespace

from mqavr.cli import options, passphrases, secret_input
from mqavr.cli.keygen import check_pair_writable, save_keys
from mqavr.cli.output import progress_bar
from mqavr.errors import InputError
from mqavr.files import reading
from mqavr.keys import PublicKey, import_pair, key_path, keyfile
from mqavr.outputs import OutputGuard
from mqavr.sets import find_set


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("set", metavar="SET", help="a name from `mqavr sets`")
    raw = parser.add_mutually_exclusive_group(required=True)
    raw.add_argument("--sk", metavar="RAW", help="a secret key; writes PREFIX.sk and PREFIX.pk")
    raw.add_argument("--pk", metavar="RAW", help="a public key; writes PREFIX.pk")
    parser.add_argument("--out", metavar="PREFIX", required=True, help="where the keys go")
    passphrases.add_protection(parser)
    options.add_force(parser)


def run(args: Namespace) -> int:
    name = find_set(args.set).name
    guard = OutputGuard([args.sk, args.pk, *secret_input.files(args)])
    if args.sk is not None:
        check_pair_writable(args.out, args.force, guard)
        with reading(args.sk) as file, progress_bar(unit="step") as bar:
            pair = import_pair(name, file, args.sk, bar.of("computing the public key"))
        save_keys(pair, args.out, args.force, passphrases.chosen_protection(args))
        return 0

    if args.passphrase or args.passphrase_file:
        raise InputError("a public key takes no passphrase; leave that option out")
    guard.check_is_no_input(key_path(args.out, "public"))
    with reading(args.pk) as file:
        public = PublicKey.from_raw(name, file, args.pk)
    secret_path = key_path(args.out, "secret")
    if secret_path.exists():
        with reading(secret_path) as file:
            if keyfile.read_key_id(file, str(secret_path)) != public.key_id:
                raise InputError(
                    f"{secret_path} belongs to another public key; choose another --out"
                )
    save_keys([public], args.out, args.force)
    return 0
