"""Sign files with KEY.sk or, without one, with the key that the device keeps."""

from argparse import ArgumentParser, Namespace
from contextlib import ExitStack
from pathlib import Path

from mqavr import prehashing, statements
from mqavr.cli import batches, message_files, options, output, passphrases, secret_input
from mqavr.cli.signers import Outcome, Signer, open_signer
from mqavr.errors import InputError
from mqavr.files import (
    STANDARD_STREAM,
    Output,
    check_writable,
    is_stream,
    open_descriptor,
    write_files,
)
from mqavr.keys import SecretKey
from mqavr.messages import open_message, peek
from mqavr.outputs import OutputGuard
from mqavr.schemes.base import Message


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "paths",
        metavar="[KEY.sk] FILE",
        nargs="+",
        help=f"the secret key, and what to sign; - for standard input. {batches.SKIPPED_HELP}",
    )
    parser.add_argument(
        "-o", "--output", metavar="SIG", type=Path, help="default: FILE.sig; - for standard output"
    )
    parser.add_argument(
        "--salt",
        metavar="HEX",
        help="repeat a signature; never give two sets of one seed the same salt (default: random)",
    )
    parser.add_argument(
        "--prehash", action="store_true", help="hash the file here, and sign a short statement"
    )
    parser.add_argument(
        "--online", action="store_true", help="prepare first, and count the two halves apart"
    )
    parser.add_argument(
        "--pk", metavar="KEY.pk", help="without KEY.sk: the device must hold this key's other half"
    )
    parser.add_argument(
        "--unlocked", action="store_true", help="with KEY.sk: accept a chip that can be read out"
    )
    passphrases.add_passphrase_file(parser)
    options.add_target(parser)
    options.add_json(parser)


def run(args: Namespace) -> int:
    key_file, files = _key_and_files(args)
    key = None if key_file is None else passphrases.load_key(args, SecretKey, key_file)
    is_batch, files = len(files) > 1, batches.without_signatures(files)
    guard = OutputGuard([key_file, *files, args.pk, *secret_input.files(args)])
    with output.progress_bar() as bar, ExitStack() as stack:
        session = _Session(args, key, guard, bar, stack)
        if is_batch:
            return _sign_many(args, session, files)
        report = session.sign(files[0])
    if args.json:
        output.print_json(report)
    return 0


class _Session:
    """Signs file after file. The device is opened for the first one that can be signed."""

    def __init__(
        self,
        args: Namespace,
        key: SecretKey | None,
        guard: OutputGuard,
        bar: output.ProgressBar,
        stack: ExitStack,
    ) -> None:
        self._args, self._key, self._bar, self._stack = args, key, bar, stack
        self._guard = guard
        self._signer: Signer | None = None
        self.batch = batches.Batch()

    def signer(self) -> Signer:
        if self._signer is None:
            self._signer = self._stack.enter_context(open_signer(self._args, self._key, self._bar))
        return self._signer

    def sign(self, file: str) -> dict[str, object]:
        """Write one signature, and return the fields of --json."""
        args = self._args
        message_files.refuse_secret_file(args, file)
        message = open_message(file, self._bar.of("message"))
        path = args.output or Path(batches.signature_beside(file))
        check_writable(path, force=True)
        self._guard.check(path)
        if not args.prehash:
            message = message_files.fit_to_send(args, file, _without_statement(message))
        signer = self.signer()
        self._guard.check_is_not_key(path, signer.set_name, signer.key_id)
        if file == args.paths[0] and self._key is None:
            message_files.refuse_own_key(file, signer.set_name, signer.key_id)
        with self.batch.on_target(file):
            outcome = signer.sign([prehashing.prehash(message)] if args.prehash else message)
        # A key may have been made under that name meanwhile.
        write_files(
            Output(path, outcome.signature), force=True, last_check=lambda: self._guard.check(path)
        )
        # A report would mix with a signature that goes to a pipe, such as /dev/stdout.
        if not (args.json or is_stream(path)):
            self._bar.close()
            _print_outcome(args, signer, outcome, path)
        return {
            "set": signer.set_name,
            "target": args.target,
            **output.cost_fields(outcome.cost),
            "online": outcome.online,
            "cycles_offline": outcome.cycles_offline,
            "key_id": signer.key_id.hex(),
            "signature_file": str(path),
            "file": file,
            "prehash": args.prehash,
        }


def _sign_many(args: Namespace, session: _Session, files: list[str]) -> int:
    session.signer()
    reports, status = session.batch.run(files, session.sign, "signed")
    if args.json:
        output.print_json(reports)
    if status:
        failed = sum("error" in report for report in reports)
        output.note(f"mqavr: {failed} of {len(files)} files are not signed")
    return status


def _key_and_files(args: Namespace) -> tuple[str | None, list[str]]:
    first, *rest = args.paths
    keeps_a_key = message_files.is_port(args.target)
    if not (keeps_a_key or rest):
        raise InputError(
            "give KEY.sk and FILE, or FILE and the --target PORT of a device with a key"
        )
    has_key = not keeps_a_key or message_files.first_is_key(args)
    files = list(dict.fromkeys(rest if has_key else args.paths))
    if args.output is not None and len(files) > 1:
        raise InputError("-o names one signature; with several files each goes to FILE.sig")
    if args.output is None and STANDARD_STREAM in files:
        raise InputError("signing standard input needs -o SIG")
    if args.json and args.output and open_descriptor(args.output) == 1:
        raise InputError("--json and the signature would share standard output; give -o a file")
    return first if has_key else None, files


def _without_statement(message: Message) -> Message:
    """Signing would refuse one too, but only after a device has been started for it."""
    start, message = peek(message, statements.MOST_BYTES + 1)
    statements.refuse_statement(start)
    return message


def _print_outcome(args: Namespace, signer: Signer, outcome: Outcome, path: Path) -> None:
    how = "signed" + " by its hash" * args.prehash + " online" * outcome.online
    print(f"wrote {path}: {signer.set_name}, key id {signer.key_id.hex()}, {how} on {args.target}")
    if outcome.cycles_offline is not None and outcome.cost:
        print(f"  offline    {output.describe_cycles(outcome.cycles_offline, outcome.cost.hz)}")
    output.print_cost(outcome.cost)
