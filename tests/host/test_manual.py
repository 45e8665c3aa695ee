"""The manual's examples run, and every command that it mentions exists."""

import contextlib
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from mqavr.cli import COMMANDS, build_parser
from support.command_line import served_simulator

ROOT = Path(__file__).resolve().parents[2]
PAGES = [*sorted(ROOT.glob("*.md")), *sorted((ROOT / "docs").glob("*.md"))]

# These set up a machine or take minutes; the checkout's `make` targets are checked by name instead.
NOT_RUN = re.compile(r"^\s*(make(?! -C)|pip|git|sudo|cd|source|\.) .*$", re.MULTILINE)


def blocks(text, language):
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


def pages_with(language):
    found = [page for page in PAGES if blocks(page.read_text(), language)]
    return pytest.mark.parametrize("page", found, ids=lambda page: page.name)


def mentions(text, program):
    """The arguments of each use of a program, in a code block or in inline code."""
    fenced = r"^```\w*\n(.*?)^```"
    lines = "".join(re.findall(fenced, text, re.MULTILINE | re.DOTALL)).splitlines()
    prose = re.sub(fenced, "", text, flags=re.MULTILINE | re.DOTALL)
    for code in [*lines, *re.findall(r"`([^`]+)`", prose)]:
        if use := re.match(rf"(?:\$ )?(?:\.venv/bin/)?{program} +(\S.*)", code, re.DOTALL):
            yield shlex.split(re.sub(r"[\[\]()|\\]", " ", use[1]), comments=True)


def unknown_usage(text):
    """The commands, options and make targets in a text that do not exist."""
    unknown = []
    for command, *arguments in mentions(text, "mqavr"):
        if command in COMMANDS:
            known = re.findall(r"(?<![\w-])--?[a-z-]+", build_parser(command).format_help())
            options = [word for word in arguments if re.fullmatch(r"--?[a-z][a-z-]*", word)]
            unknown += [f"{command} {option}" for option in options if option not in known]
        elif command not in ("COMMAND", "--help", "--version"):
            unknown.append(command)
    targets = re.findall(r"^([a-z-]+):", (ROOT / "Makefile").read_text(), re.MULTILINE)
    words = (arguments[0] for arguments in mentions(text, "make"))
    return unknown + [word for word in words if word[0].isalpha() and word not in targets]


def anchors(page):
    """As GitHub names a heading."""
    headings = re.findall(r"^#+ (.*)$", page.read_text().lower(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings}


def broken_links(page, text):
    broken = []
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)(?:#([^)\s]+))?\)", text):
        linked = page.parent / file if file else page
        if not linked.exists() or (anchor and anchor not in anchors(linked)):
            broken.append(anchor or file)
    return broken


@pytest.fixture
def examples(folder):
    Path("report.txt").write_text("21.5 C\n")
    Path("firmware.bin").write_bytes(bytes(range(256)) * 4)


@pages_with("sh")
def test_shell_examples_run(page, examples):
    script = NOT_RUN.sub("", "".join(blocks(page.read_text(), "sh"))).replace(".venv/bin/", "")
    if page.name == "README.md":  # its reader has nothing but a fresh clone
        Path("report.txt").unlink()
    if "make -C firmware" in script:
        shutil.copytree(ROOT / "firmware", "firmware", ignore=shutil.ignore_patterns("build"))
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    # A page that tells its reader which simulator to start gets that one.
    named = re.search(r"run `mqavr sim ([a-z0-9-]+)` in another", page.read_text())
    set_name = named[1] if named else "uov-21-28-seed"
    server = served_simulator(set_name) if "$PORT" in script else contextlib.nullcontext("")
    with server as port:
        result = subprocess.run(
            ["bash", "-e", "-o", "pipefail", "-x", "-c", script],
            env={**os.environ, "PATH": path, "PORT": port},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=300,
        )
    assert result.returncode == 0, result.stderr


@pages_with("python")
def test_python_examples_run(page, examples):
    exec(compile("".join(blocks(page.read_text(), "python")), page.name, "exec"), {})


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_command_option_and_link_exists(page):
    text = page.read_text()
    assert unknown_usage(text) == []
    assert broken_links(page, text) == []


def test_a_wrong_link_is_noticed():
    text = "[a](docs/none.md) [b](docs/cli.md#nothing) [c](#sign-a-file) [d](#sing) [e](LICENSE)"
    assert broken_links(ROOT / "README.md", text) == ["docs/none.md", "nothing", "sing"]


def test_a_wrong_mention_is_noticed():
    text = "`mqavr sing`, `mqavr sign KEY [--fast] [--json]`\n```text\nmake coffee\n```\n"
    assert unknown_usage(text) == ["sing", "sign --fast", "coffee"]


def test_every_command_is_documented():
    documented = {use[0] for page in PAGES for use in mentions(page.read_text(), "mqavr")}
    assert documented >= set(COMMANDS)
