import pytest
from rig import Rig
from servers import HAS_PIPEWIRE, Jack, PipeWire, Pulse


@pytest.fixture
def rig():
    with Rig() as private:
        yield private


@pytest.fixture
def jack(rig):
    return Jack(rig)


@pytest.fixture
def pipewire(rig):
    if not HAS_PIPEWIRE:
        pytest.skip("built without PipeWire")
    return PipeWire(rig)


@pytest.fixture(params=["pipewire", "pulseaudio"])
def desktop(rig, request):
    """Each sound server, with no microphone."""
    return request.getfixturevalue("pipewire") if request.param == "pipewire" else Pulse(rig)


@pytest.fixture
def systemctl(rig):
    """Stands in for systemd, and returns the file in which its calls are noted."""
    program = rig.folder / "bin/systemctl"
    program.parent.mkdir()
    program.write_text('#!/bin/sh\necho "$*" >>"$0.calls"\n')
    program.chmod(0o755)
    rig.env["PATH"] = f"{program.parent}:{rig.env['PATH']}"
    return program.with_suffix(".calls")


@pytest.fixture
def pulse(rig):
    server = Pulse(rig)
    server.plug("usb", "USB Microphone")
    return server
