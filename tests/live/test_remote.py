"""Talking to the `tacet mic` that is running."""

import json
import signal

import pytest
import sound
from rig import wait_for
from servers import start_mic


def status(rig):
    return json.loads(rig.output(rig.tacet, "mic", "--status", "--json"))


def test_status_bypass_and_stop(rig, desktop):
    desktop.plug("usb", "USB Microphone")
    mic = start_mic(rig, *sound.FLAGS, "--dereverb", "6", "--no-keep-music")
    told = status(rig)
    assert (told["running"], told["state"], told["bypass"]) == (True, "idle", False)
    assert (told["microphone"], told["description"]) == ("usb", "USB Microphone")
    wanted = {"reduction": 15, "model": "voice", "dereverb": 6, "keep_music": False}
    assert wanted.items() <= told["controls"].items() and "music" in told["meters"]

    listener = desktop.listen("tacet")
    wait_for(lambda: status(rig)["meters"]["input_db"] > -40, "the meters")
    wait_for(lambda: status(rig)["state"] == "running", "the state")
    for word, is_on in ("on", True), ("on", True), ("off", False), ("toggle", True):
        said = rig.output(rig.tacet, "mic", "--bypass", word)
        assert said == f"Bypass {'on' if is_on else 'off'}\n" and status(rig)["bypass"] == is_on
    listener.expect(sound.assert_untouched)
    lines = [line.split() for line in rig.output(rig.tacet, "mic", "--status").splitlines()]
    assert ["Bypass", "on"] in lines and ["Reduction", "15", "dB"] in lines
    rig.output(rig.tacet, "mic", "--bypass", "toggle")
    assert not status(rig)["bypass"]

    desktop.unplug("usb")
    wait_for(lambda: status(rig)["state"] == "waiting", "the state")
    rig.output(rig.tacet, "mic", "--stop")
    assert rig.run(rig.tacet, "mic", "--status").returncode == 1 and mic.wait() == 0
    wait_for(lambda: "tacet" not in desktop.sources(), "the source to go")


def test_listen_never_reaches_callers(rig, pulse, systemctl):
    assert "--listen is ignored" in start_mic(rig, *sound.FLAGS, "--listen").said()
    assert "--listen is ignored" in rig.run(rig.tacet, "mic", "--listen").stderr
    pulse.listen("tacet").expect(sound.assert_cleaned)
    assert "listen = 0" in rig.output(rig.tacet, "mic", "--listen", "--print-config")
    rig.output(rig.tacet, "mic", "--listen", "--install")
    assert "listen" not in (rig.folder / ".config/systemd/user/tacet-mic.service").read_text()


@pytest.mark.parametrize("flags", [["--status"], ["--bypass", "toggle"], ["--stop"]])
def test_with_none_running_it_says_so_and_starts_none(rig, flags):
    result = rig.run(rig.tacet, "mic", *flags)
    assert (result.returncode, result.stdout) == (1, "") and "not running" in result.stderr


def test_json_says_that_none_is_running(rig):
    result = rig.run(rig.tacet, "mic", "--status", "--json")
    assert result.returncode == 1 and json.loads(result.stdout) == {"running": False}


@pytest.mark.parametrize(
    "flags", [["--json"], ["--stop", "--status"], ["--bypass", "yes"], ["--stop", "--gate", "9"]]
)
def test_wrong_usage_is_refused(rig, flags):
    assert rig.run(rig.tacet, "mic", *flags).returncode == 2


def test_a_server_that_hangs_holds_up_neither_status_nor_ctrl_c(rig, desktop):
    desktop.plug("usb", "USB Microphone")
    before = desktop.contents()
    mic = start_mic(rig)
    desktop.server.process.send_signal(signal.SIGSTOP)
    assert status(rig)["running"] and mic.stop(signal.SIGINT) == 0
    starting = rig.start(rig.tacet, "mic")
    wait_for(lambda: rig.run(rig.tacet, "mic", "--status").returncode == 0, "the start")
    assert starting.stop(signal.SIGINT) in (0, -signal.SIGINT) and starting.said() == ""
    desktop.server.process.send_signal(signal.SIGCONT)
    wait_for(lambda: desktop.contents() == before, desktop.contents)
