"""DualModeMS through the command line."""

import pytest

from mqavr.schemes.dualmodems.merkle import Forest
from support.command_line import refusal, run, succeed


@pytest.mark.parametrize("name", ["dualmodems-toy", "dualmodems-toy-inner"])
def test_the_host_signs_and_the_device_verifies(tmp_path, name):
    secret, public, file, signature = (tmp_path / n for n in ("k.sk", "k.pk", "file", "file.sig"))
    file.write_bytes(b"firmware" * 100)
    assert "research" in succeed("keygen", name, "--out", tmp_path / "k").err

    complaint = refusal("sign", secret, file, "-o", signature, "--target", "sim")
    assert "cannot sign" in complaint
    assert "--target host" in complaint
    assert not signature.exists()

    succeed("sign", secret, file, "-o", signature, "--target", "host")
    succeed("verify", public, file, signature, "--target", "sim")
    file.write_bytes(b"malware")
    assert run("verify", public, file, signature, "--target", "sim").status == 1


def test_an_interrupted_key_generation_leaves_no_file(tmp_path, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(Forest, "grow", interrupt)
    assert run("keygen", "dualmodems-toy", "--out", tmp_path / "k").status != 0
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("command", ["sim", "kat"])
def test_a_set_that_exceeds_the_chip_names_the_chips_that_run_it(command):
    line = refusal(command, "dualmodems-192")
    assert "bytes of RAM" in line and "--chip atxmega256a3u" in line
