"""Several files in one `sign` or `verify`, each with its FILE.sig."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from mqavr.cli.output import note
from mqavr.errors import FileError, InputError, MqavrError
from mqavr.files import explained, is_stream

SUFFIX = ".sig"
SKIPPED_HELP = "Of several, the FILE.sig of each is skipped, as a shell's * brings those along"

Report = dict[str, object]


def signature_beside(file: str) -> str:
    """FILE.sig. Nobody has named it, so nobody would be at the other end of a pipe."""
    path = file + SUFFIX
    with explained("use", path):
        if is_stream(Path(path)):
            raise InputError(f"{path} is no regular file; remove it, or name the signature")
    return path


def without_signatures(names: list[str]) -> list[str]:
    """The names, less the FILE.sig of each that stays. Of a, a.sig and a.sig.sig the last stays,
    since nothing else would look at it."""
    places = {name: _place(name) for name in names}
    signatures = set()
    for place in sorted(places.values(), key=len):
        if place not in signatures:
            signatures.add(place + SUFFIX)
    return [name for name, place in places.items() if place not in signatures]


def _place(name: str) -> str:
    """FILE.sig lies beside a link, and not beside what that leads to."""
    folder, last = os.path.split(name)
    return os.path.join(os.path.realpath(folder), last)


class Batch:
    """A file's own failure spares the others. One of the device, its key or its PIN would only
    repeat, and ends the batch."""

    def __init__(self) -> None:
        self._has_ended = False

    @contextmanager
    def on_target(self, file: str) -> Iterator[None]:
        """For the target's work, of which only a failure to read `file` is that file's own."""
        try:
            yield
        except MqavrError as error:
            self._has_ended = not (isinstance(error, FileError) and Path(error.path) == Path(file))
            raise

    def run(
        self, files: list[str], work: Callable[[str], Report], done: str
    ) -> tuple[list[Report], int]:
        """A report on each file, and the highest exit status of an error. `done` is "signed"."""
        reports: list[Report] = []
        status = 0
        for number, file in enumerate(files, 1):
            try:
                reports.append(work(file))
            except MqavrError as error:
                note(f"mqavr: {file} is not {done}: {error}")
                reports.append({"file": file, "error": str(error)})
                status = max(status, error.exit_status)
            if self._has_ended and (rest := files[number:]):
                note(f"mqavr: that ends the batch; not {done} either: {', '.join(rest)}")
                reports += [{"file": each, "error": f"the batch ended at {file}"} for each in rest]
                break
        return reports, status
