"""Many signatures on one simulated device, each checked by the reference."""

import random

import pytest

from mqavr.device import open_device


@pytest.mark.parametrize("count", [120, pytest.param(10_000, marks=pytest.mark.slow)])
def test_every_signature_verifies(seed_rig, count):
    rng = random.Random(count)
    signatures = set()
    with open_device(seed_rig.plan) as device:
        device.load_public(*seed_rig.public())
        device.load_secret(*seed_rig.secret())
        device.provision(*seed_rig.secret())
        for turn in range(count):
            message = rng.randbytes(rng.randrange(300))
            if turn % 3 == 0:
                signed = device.sign([message], rng.randbytes(16))
            else:
                if turn % 3 == 1:
                    device.prepare_provisioned()
                signed = device.sign_provisioned([message])
            assert signed.prepared == (turn % 3 == 1)
            assert seed_rig.accepts(signed.signature, message=message), turn
            if turn % 10 == 0:
                assert device.verify([message], signed.signature).valid, turn
            signatures.add(signed.signature)
        assert device.info().counter == 1 + count * 2 // 3
    assert len(signatures) == count
