"""The package as users get it: installed into a clean environment outside the checkout."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from mqavr.chips import DEFAULT_CHIP
from mqavr.loader.simulated import stub_application
from support.command_line import COMMAND

ROOT = Path(__file__).resolve().parents[2]
PIP = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]


def run(*argv, **options):
    result = subprocess.run(argv, capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture
def repository(tmp_path):
    """The working tree, committed in a repository of its own."""
    copy = tmp_path / "repository"
    copy.mkdir()
    for name in ("host", "firmware", "sim", "examples"):
        shutil.copytree(ROOT / name, copy / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "LICENSE", "README.md", ".gitignore"):
        shutil.copy(ROOT / name, copy)
    git = ["git", "-C", copy, "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    run(*git, "init")
    run(*git, "add", ".")
    run(*git, "commit", "--no-gpg-sign", "-m", "Package")
    return copy


@pytest.mark.parametrize("source", ["wheel", pytest.param("git", marks=pytest.mark.slow)])
def test_an_installed_package_does_each_job(source, repository, tmp_path):
    if source == "wheel":
        run(*PIP, "wheel", "--no-deps", "--wheel-dir", tmp_path, repository)
        (requirement,) = tmp_path.glob("mqavr-*.whl")
    else:
        requirement = f"git+{repository.as_uri()}"
    environment = tmp_path / "environment"
    run(sys.executable, "-m", "venv", "--without-pip", environment)
    run(*PIP, "--python", environment / "bin" / "python", "install", "--no-compile", requirement)

    (installed,) = environment.glob("lib/*/site-packages/mqavr")
    assert (installed / "py.typed").is_file()
    for folder, place in [("host", "."), ("firmware", "firmware"), ("sim", "sim")]:
        files = (path for path in (repository / folder).rglob("*") if path.is_file())
        wanted = [path.relative_to(repository / folder) for path in files]
        assert [path for path in wanted if not (installed / place / path).is_file()] == []
    shutil.rmtree(repository)

    variables = {**os.environ, "XDG_CACHE_HOME": str(tmp_path / "cache"), "MQAVR_CACHE": ""}

    def mqavr(command):
        return run(environment / "bin" / "mqavr", *command.split(), cwd=tmp_path, env=variables)

    (tmp_path / "file").write_text("installed")
    mqavr("keygen uov-21-28 --out k")
    mqavr("sign k.sk file")
    assert mqavr("verify k.pk file file.sig").startswith("valid")
    mqavr("sdk uov-21-28 --out sdk")
    assert (tmp_path / "sdk" / "libmqavr.a").stat().st_size > 1000
    (tmp_path / "app.bin").write_bytes(stub_application(DEFAULT_CHIP, 1000, 1))
    mqavr("keygen mayo-2 --out m")
    mqavr("image m.sk app.bin --version 1 --board xplain -o app.img")
    assert (tmp_path / "app.img").stat().st_size > 1000
    assert (tmp_path / "cache" / "mqavr").is_dir()


def test_an_sdks_folder_does_not_hide_the_package(tmp_path):
    (tmp_path / "mqavr").mkdir()
    (tmp_path / "mqavr" / "mqavr.c").touch()
    (tmp_path / "backend.py").write_text("import mqavr; print(mqavr.keygen.__name__)")
    assert run(sys.executable, "backend.py", cwd=tmp_path) == "keygen\n"


def test_a_missing_compiler_is_named_with_its_install_command(keys, folder):
    variables = {**os.environ, "PATH": str(folder), "MQAVR_CACHE": str(folder / "cache")}
    argv = [*COMMAND, "sign", "k.sk", "message"]
    result = subprocess.run(argv, env=variables, capture_output=True, text=True)
    assert result.returncode == 3
    assert result.stderr.count("\n") == 1 and "sudo apt-get install" in result.stderr


def test_set_up_says_what_to_install_where_it_cannot(tmp_path):
    script = ROOT / "tools" / "install-system-packages.sh"
    argv = [script, "gcc-avr", "libsimavr-dev"]
    result = subprocess.run(argv, env={"PATH": str(tmp_path)}, capture_output=True, text=True)
    assert result.returncode == 1
    assert "sudo apt-get install gcc-avr libsimavr-dev" in result.stderr


def test_set_up_installs_only_what_is_missing_and_uses_sudo(tmp_path):
    fakes = {
        "id": "echo 1000",
        "present": "",
        "apt-get": "",
        "sudo": f'echo "$@" >> {tmp_path}/log; /bin/cp {tmp_path}/present {tmp_path}/absent',
    }
    for name, body in fakes.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{body}\n")
        (tmp_path / name).chmod(0o755)
    script = ROOT / "tools" / "install-system-packages.sh"
    run(script, "present", "absent", env={"PATH": str(tmp_path)})
    update, install = (tmp_path / "log").read_text().splitlines()
    assert update.startswith("apt-get update")
    assert "apt-get install" in install and install.endswith("--no-install-recommends absent")
