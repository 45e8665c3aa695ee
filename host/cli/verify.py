"""Check the signatures of files. The exit status is 0 if all are valid, and 1 if one is not."""

import os
from argparse import ArgumentParser, Namespace
from contextlib import ExitStack

from mqavr.cli import batches, message_files, options, output
from mqavr.cli.batches import SUFFIX
from mqavr.errors import InputError
from mqavr.files import STANDARD_STREAM, reading
from mqavr.keys import PublicKey
from mqavr.messages import open_message
from mqavr.prehashing import verify_in_mode
from mqavr.signatures import MalformedSignatureError, read_signature
from mqavr.targets import Target, refuse_on_device


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("key", metavar="KEY.pk", help="the public key")
    parser.add_argument(
        "paths",
        metavar="FILE",
        nargs="+",
        help="what was signed, each with its FILE.sig. Exactly two names are FILE and SIG, the "
        "signature as bytes or as text; then FILE may be - for standard input. "
        + batches.SKIPPED_HELP,
    )
    parser.add_argument(
        "--each", action="store_true", help="every name is a FILE, even if there are two"
    )
    parser.add_argument("--prehash", action="store_true", help="for `mqavr sign --prehash`")
    options.add_check_bits(parser)
    options.add_target(parser)
    options.add_json(parser)


def run(args: Namespace) -> int:
    key = PublicKey.load(args.key)
    args.verify_only = bool(args.ram)  # or the budget would have to hold a signer too
    refuse_on_device(options.target_plan(args, key.scheme), args.target)
    # Only the number of names decides, so that no file can change what a command means.
    names_signature = len(args.paths) == 2 and not args.each
    if STANDARD_STREAM in args.paths and not names_signature:
        raise InputError("standard input has no FILE.sig; give KEY.pk - SIG")
    with output.progress_bar() as bar, ExitStack() as stack:
        session = _Session(args, key, bar, stack)
        if args.each or len(args.paths) > 2:
            return _verify_many(args, session)
        report = session.verify(*args.paths)
    if args.json:
        output.print_json(report)
    return 0 if report["valid"] else 1


class _Session:
    """Verifies file after file. The target is opened for the first one that has a signature."""

    def __init__(
        self, args: Namespace, key: PublicKey, bar: output.ProgressBar, stack: ExitStack
    ) -> None:
        self._args, self._key, self._bar, self._stack = args, key, bar, stack
        self._target: Target | None = None
        self.batch = batches.Batch()

    def target(self) -> Target:
        if self._target is None:
            opening = options.open_target(self._args, self._key.scheme, self._bar)
            self._target = self._stack.enter_context(opening)
        return self._target

    def verify(self, file: str, named: str | None = None, label: str = "") -> dict[str, object]:
        """Check one signature, and return the fields of --json. `label` begins a verdict's text."""
        args, key = self._args, self._key
        message = open_message(file, self._bar.of("message"))
        path = batches.signature_beside(file) if named is None else named
        if named is None and not os.path.lexists(path):
            raise InputError(_without_signature(file))
        # Perhaps two files were meant.
        is_signed = named is not None and os.path.exists(named + SUFFIX)
        hint = f"; to check each against its own {SUFFIX}, give --each" * is_signed
        try:
            with reading(path) as stream:
                signature = read_signature(stream, key.scheme, path)
        except MalformedSignatureError as error:
            return self._report(file, path, label, f"{error}{hint}", None)
        message_files.refuse_secret_file(args, file)
        message = message_files.fit_to_send(args, file, message)
        with self.batch.on_target(file):
            valid, other_mode = verify_in_mode(self.target(), key, message, signature, args.prehash)
        reason = f"{path} is no signature of {file} under key id {key.key_id.hex()}{hint}"
        if other_mode:
            how = "without" if args.prehash else "with"
            reason = f"{path} was made {how} --prehash; verify it {how} --prehash too"
        return self._report(file, path, label, None if valid else reason, self.target())

    def _report(
        self, file: str, path: str, label: str, why_invalid: str | None, target: Target | None
    ) -> dict[str, object]:
        """`target` gave the verdict. None was needed for a file that holds no signature."""
        args, key = self._args, self._key
        cost, check_bits = (target.cost, target.check_bits or None) if target else (None, None)
        if not args.json:
            self._bar.close()
            if why_invalid:
                print(f"invalid: {why_invalid}")
            else:
                how = f"on {args.target}" + f" with a {check_bits}-bit check key" * bool(check_bits)
                print(f"valid: {label}{key.set_name}, key id {key.key_id.hex()}, verified {how}")
                output.print_cost(cost)
        return {
            "set": key.set_name,
            "target": args.target,
            "valid": why_invalid is None,
            "reason": why_invalid,
            **output.cost_fields(cost),
            "cycles_key_check": cost and cost.cycles_key_check,
            "wire_seconds": cost and cost.wire_seconds,
            "key_id": key.key_id.hex(),
            "prehash": args.prehash,
            "check_bits": check_bits,
            "file": file,
            "signature_file": path,
        }


def _without_signature(file: str) -> str:
    signed = file.removesuffix(SUFFIX)
    if signed == file:
        return f"there is no {file}{SUFFIX}; put the signature there, or give KEY.pk FILE SIG"
    if os.path.lexists(signed):
        return f"{file} is named like a signature; to check that, give KEY.pk {signed} {file}"
    return (
        f"{file} is named like a signature, but there is no {signed}; put the signed file there, "
        f"or give KEY.pk FILE {file}"
    )


def _verify_many(args: Namespace, session: _Session) -> int:
    files = batches.without_signatures(args.paths)
    session.target()
    reports, status = session.batch.run(
        files, lambda file: session.verify(file, label=f"{file}: "), "checked"
    )
    for report in reports:
        report.setdefault("valid", False)
    if args.json:
        output.print_json(reports)
    if failed := sum(not report["valid"] for report in reports):
        output.note(f"mqavr: {failed} of {len(files)} files are invalid or not checked")
    return max(status, 1) if failed else 0
