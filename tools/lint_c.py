"""`make lint`: cppcheck on all C sources, the firmware under the parameters of several sets.

The compilers' warnings are errors in every build, so the tests cover those."""

import subprocess
import sys
from pathlib import Path

from mqavr.boards import DEFAULT_BOARD
from mqavr.build import FIRMWARE, build_library, compiler_flags, library_sources
from mqavr.chips import CHIPS
from mqavr.parallel import for_each_set
from mqavr.plans import plan_for
from mqavr.simulator.process import definitions, sources
from tools.markdown import ROOT

# Together these use every file of the firmware.
_SETS = (
    *("uov-ip", "uov-is", "uov-21-28", "uov01-21-28", "uov01-21-28-seed", "rainbow-15-10-10"),
    *("entts-5-20-28-seed", "mqsign-rs-46-72", "mqq-160", "dualmodems-toy", "dualmodems-toy-inner"),
    "mayo-2",
)
_APPLICATION_SETS = ("uov-ip", "mqsign-rs-46-72")
_NATIVE_MODULES = {
    "hfev.c": ["-DFIELD_BITS=266", "-DFIELD_TAPS=47,0", "-DLOG_DEGREE=7", "-DVINEGAR=11"],
    "reed_solomon.c": ["-DFIELD_BITS=21", "-DFIELD_TAPS=2,0", "-DPLANE_BYTES=32"],
}
_HOST = "host"
_CPPCHECK = (
    *("cppcheck", "--quiet", "--error-exitcode=1", "--inline-suppr", "--std=c11"),
    "--enable=warning,portability,performance",
)


def findings(job: str) -> str:
    if job == _HOST:
        # cppcheck takes the address of a label, &&name, for a Boolean.
        flags = [f"-I{ROOT / 'sim'}", "--suppress=assignBoolToPointer:*/core.c"]
        native = (
            _check(_NATIVE_MODULES[path.name], [path]) for path in ROOT.glob("host/schemes/**/*.c")
        )
        chips = {chip.family: chip for chip in CHIPS.values()}.values()
        simulators = (_check([*flags, *definitions(chip)], sources(chip)) for chip in chips)
        return "".join([*simulators, *native])
    plan = plan_for(job).but(portable=True, hardened=job == "uov-ip", compact=job == "uov-21-28")
    files = [path for path in library_sources(plan) if path.suffix == ".c"]
    if job in _APPLICATION_SETS:
        files += [*FIRMWARE.glob("c/app/*.c"), *FIRMWARE.glob("c/hal/*/*.c")]
    else:
        files = [path for path in files if path.parent.name != "api"]
    flags = [flag for flag in compiler_flags(plan) if flag.startswith("-I")]
    flags += [f"-D{name}={value}" for name, value in DEFAULT_BOARD.defines(None).items()]
    flags += ["--platform=avr8", "-D__AVR_XMEGA__", "-DPROGMEM=", f"-I{build_library(plan)}"]
    return _check(flags, files)


def _check(flags: list[str], files: list[Path]) -> str:
    command: list[str | Path] = [*_CPPCHECK, *flags, *sorted(set(files))]
    result = subprocess.run(command, capture_output=True, text=True)
    return result.stdout + result.stderr if result.returncode else ""


def main() -> int:
    problems = set(for_each_set(findings, [_HOST, *_SETS])) - {""}
    print("\n".join(problems) or "cppcheck found nothing")
    return int(bool(problems))


if __name__ == "__main__":
    sys.exit(main())
