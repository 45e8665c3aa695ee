import pytest

from support.updates import image, install, new_chip


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture(scope="session")
def chips():
    """For each set, a chip whose snapshot has version 5 confirmed."""
    made = {}
    yield made
    for loader in made.values():
        loader.chip.close()


@pytest.fixture
def running(chips):
    """Gives a chip that runs version 5. Tests that take their own snapshots need their own chip."""

    def chip_of(set_name="mayo-2"):
        if set_name not in chips:
            chips[set_name] = new_chip(set_name)
            install(chips[set_name], image(set_name, 5))
            chips[set_name].chip.snapshot()
        chips[set_name].chip.restore()
        return chips[set_name]

    return chip_of
