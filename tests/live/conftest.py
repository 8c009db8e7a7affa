import pytest
from rig import Rig
from servers import Jack, Pulse


@pytest.fixture
def rig():
    with Rig() as private:
        yield private


@pytest.fixture
def jack(rig):
    return Jack(rig)


@pytest.fixture
def pulse(rig):
    server = Pulse(rig)
    server.plug("usb", "USB Microphone")
    return server
