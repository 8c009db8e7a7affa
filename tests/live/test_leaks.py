"""Tacet hears only the microphone that it started with, or a monitor that the user names.

The desktop plays a tone throughout, and `--reduction 0` would let all of it through.
"""

import signal
import time

import numpy as np
import pytest
import sound
import soundfile
from rig import wait_for
from servers import HAS_PLAIN_PLUGIN, LONG_BUFFER, PipeWire, start_mic

PLAIN = ("--reduction", "0", "--model", "voice")
RECORD = ("--record", "talk.wav", "--record-raw", "raw.wav", *PLAIN)


@pytest.fixture
def server(desktop):
    if isinstance(desktop, PipeWire):
        desktop.serve_alsa()
    desktop.play_tone()
    return desktop


def recording(rig):
    clean, raw = (soundfile.read(rig.folder / name)[0] for name in ("talk.wav", "raw.wav"))
    assert len(clean) == len(raw)
    sound.assert_no_tone(clean)
    sound.assert_no_tone(raw)
    return raw


def record_a_second(live):
    live.wait_to_say("time=", times=live.said().count("time=") + 2)


def assert_hears_tone(heard):
    assert sound.tone_db(heard) > -1


def test_mic_waits_for_a_microphone_and_does_not_save_the_monitor(rig, server, systemctl):
    refused = rig.run(rig.tacet, "mic")
    assert refused.returncode == 1 and "no microphone was found" in refused.stderr
    rig.output(rig.tacet, "mic", "--reconnect", "--install")
    assert "--input" not in (rig.folder / ".config/systemd/user/tacet-mic.service").read_text()

    mic = rig.start(rig.tacet, "mic", "--reconnect", *PLAIN, *LONG_BUFFER)
    mic.wait_to_say("Waiting for the microphone")
    wait_for(lambda: "tacet" in server.sources(), "the source")
    listener = server.listen("tacet")
    assert not listener.take(1, start=0).any()
    server.plug("usb", "USB Microphone")
    mic.wait_to_say("Cleaning 'USB Microphone'")
    server.listen("tacet").expect(sound.assert_untouched)
    server.unplug("usb")
    assert not listener.take(0.5, after=1).any()
    sound.assert_no_tone(np.fromfile(listener.path, "<f4"))


def test_mic_takes_a_monitor_that_is_named(rig, server):
    start_mic(rig, "--input", "speakers.monitor", *PLAIN)
    assert_hears_tone(server.listen("tacet").take(0.5))


def test_playback_has_no_way_into_mic_when_the_last_output_goes(rig, pulse):
    def sinks():
        return [
            line.split()[1] for line in rig.output("pactl", "list", "short", "sinks").splitlines()
        ]

    pulse.unplug("usb")
    rig.output("pactl", "load-module", "module-null-source", "source_name=quiet")
    pulse.play_tone()
    before = sinks()
    start_mic(rig, "--input", "quiet", *PLAIN)
    assert sinks() == before and not [path for path in rig.folder.iterdir() if path.is_fifo()]
    listener = pulse.listen("tacet")
    rig.output("pactl", "unload-module", "module-null-sink")
    assert not sinks() and not listener.take(1, after=0).any()


@pytest.mark.skipif(not HAS_PLAIN_PLUGIN, reason="needs the plugin, with no sanitizer")
def test_the_printed_configuration_does_not_fall_back_to_the_speakers(rig, pipewire):
    pipewire.play_tone()
    pipewire.plug("usb", "USB Microphone")
    pipewire.load_configuration(rig.output(rig.tacet, "mic", "--print-config", *PLAIN))
    listener = pipewire.listen("tacet")
    assert listener.take(0.5).any()
    pipewire.unplug("usb")
    assert not listener.take(0.5, after=2).any()


def test_an_unplugged_microphone_ends_a_recording(rig, server):
    server.plug("usb", "USB Microphone")
    live = rig.start(rig.tacet, "live", *RECORD)
    record_a_second(live)
    # However late Tacet hears of it, while its worker goes on taking audio.
    live.process.send_signal(signal.SIGSTOP)
    server.unplug("usb")
    time.sleep(1)
    live.process.send_signal(signal.SIGCONT)
    assert live.wait() == 1 and "'USB Microphone' has gone" in live.said()
    assert sound.level_db(recording(rig)) > -40


def test_live_with_no_microphone_records_nothing_until_one_comes_or_comes_back(rig, server):
    refused = rig.run(rig.tacet, "live", *RECORD)
    assert refused.returncode == 1 and "has no microphone" in refused.stderr
    assert not (rig.folder / "talk.wav").exists()

    live = rig.start(rig.tacet, "live", "--reconnect", *RECORD)
    live.wait_to_say("has no microphone")
    server.plug("usb", "USB Microphone")
    record_a_second(live)
    server.unplug("usb")
    live.wait_to_say("'USB Microphone' has gone")
    server.plug("other", "Other")
    server.plug("usb", "USB Microphone")
    server.make_default("other")
    live.wait_to_say("'USB Microphone' is back")
    record_a_second(live)
    assert live.stop() == 0 and "Other" not in live.said()
    assert sound.level_db(recording(rig)[-sound.RATE :]) > -40


def test_live_does_not_follow_the_default_source(rig, server):
    monitor = "speakers" if isinstance(server, PipeWire) else "speakers.monitor"
    server.plug("usb", "USB Microphone")
    live = rig.start(rig.tacet, "live", *RECORD)
    record_a_second(live)
    server.make_default(monitor)
    record_a_second(live)
    record_a_second(live)
    assert live.stop() == 0 and sound.level_db(recording(rig)[-sound.RATE :]) > -40

    rig.output(rig.tacet, "live", *RECORD, "--force", "--seconds", "1")
    assert sound.level_db(recording(rig)) > -40


def test_live_takes_a_monitor_that_is_named(rig, server):
    server.plug("usb", "USB Microphone")
    if "pipewire" in (rig.folder / ".asoundrc").read_text():
        rig.env["PIPEWIRE_NODE"] = "speakers"
        rig.env["PIPEWIRE_ALSA"] = "{ stream.capture.sink = true }"
    else:
        rig.env["PULSE_SOURCE"] = "speakers.monitor"
    rig.output(rig.tacet, "live", *RECORD, "--seconds", "1")
    assert_hears_tone(soundfile.read(rig.folder / "raw.wav")[0])
