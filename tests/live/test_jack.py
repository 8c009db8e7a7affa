"""`tacet devices` and `tacet live` on JACK, where every frame can be accounted for."""

import re
import signal
import time

import numpy as np
import pytest
import sound
import soundfile
from servers import Jack


def start(rig, *flags):
    live = rig.start(rig.tacet, "live", *flags)
    live.wait_to_say("Cleaning 'system'")
    return live


def test_devices_are_listed_without_chatter(rig, jack):
    result = rig.run(rig.tacet, "devices")
    assert (result.returncode, result.stderr) == (0, "")
    inputs, outputs = result.stdout.split("Outputs:")
    for section in inputs, outputs:
        assert re.search(r"^\* +\d+  system  \[JACK, 2 ch, 48000 Hz\]$", section, re.MULTILINE)
    assert "ALSA lib" in rig.run(rig.tacet, "devices", "--verbose").stderr


def test_a_device_is_chosen_by_number_or_name(rig, jack):
    number = re.search(r"(\d+)  system", rig.output(rig.tacet, "devices"))[1]
    for typed in number, "SYST":
        result = rig.run(rig.tacet, "live", "--input", typed, "--seconds", "0.1")
        assert result.returncode == 0 and "Cleaning 'system' at 48000 Hz" in result.stderr
        assert "ALSA" not in result.stderr and result.stdout == ""


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--input", "yeti"], r"no input matches 'yeti'\n(.*\n)*.* system "),
        (["--input", "999"], r"no input matches '999'\n(.*\n)*.* system "),
        (["--input", "48000 Hz"], r"inputs match '48000 Hz'\n(.*\n)*.* system "),
        (["--output", "yeti"], r"no output matches 'yeti'\n(.*\n)*.* system "),
        (["--rate", "44100"], "cannot run at 44100 Hz; it offers 48000"),
        (["--channel", "3"], "has no channel 3; it has 2"),
    ],
)
def test_what_the_devices_cannot_do_is_explained(rig, jack, flags, cause):
    result = rig.run(rig.tacet, "live", *flags)
    assert result.returncode == 1 and re.search(cause, result.stderr), result.stderr


def test_speech_comes_out_cleaner(rig, jack):
    start(rig, "--monitor", *sound.FLAGS)
    jack.feed("tacet:in_0")
    left, right = jack.record(6, "tacet:out_0", "tacet:out_1")
    assert np.array_equal(left, right)
    sound.assert_cleaned(left[2 * sound.RATE :])


def test_playback_starts_muted(rig, jack):
    live = start(rig)
    jack.feed("tacet:in_0")
    sent, played = jack.record(1, "jackplay:out_1", "tacet:out_0")
    assert sent.any() and not played.any()
    assert "Playback is muted" in live.said() and "press p" in live.said()


@pytest.mark.parametrize(("rate", "period"), [(48000, 256), (44100, 1024), (16000, 128)])
def test_the_delay_is_the_one_reported(rig, rate, period):
    jack = Jack(rig, rate, period, inputs=1)
    live = start(rig, "--output", "system", "--reduction", "0")
    jack.feed("tacet:in_0")
    sent, played = jack.record(2, "jackplay:out_1", "tacet:out_1")
    live.wait_to_say("time=", times=2)
    buffers = 0
    for end in "capture", "playback":
        shown = rig.output("jack_lsp", "-l", f"system:{end}_1")
        buffers += int(re.search(rf"{end} latency = \[ (\d+)", shown)[1])
    assert live.stop() == 0

    measured = sound.lag(sent, played)
    assert 0 < measured <= rate / 100
    assert np.max(np.abs(played[measured:] - sent[:-measured])) < 1e-4
    reported = re.search(r"Delay (\S+) ms \(Tacet (\S+) \+", live.said())
    assert reported[2] == f"{1000 * measured / rate:.1f}"
    assert float(reported[1]) == pytest.approx(1000 * (measured + buffers) / rate, abs=0.1)


def test_a_chosen_channel_and_stereo_keep_their_sides(rig, jack):
    live = start(rig, "--monitor", "--stereo", "--reduction", "0")
    jack.feed("tacet:in_1")
    left, right = jack.record(1, "tacet:out_0", "tacet:out_1")
    assert sound.level_db(left) < -100 and sound.level_db(right) > -40
    live.stop()
    start(rig, "--monitor", "--channel", "2", "--reduction", "0")
    rig.output("jack_connect", "jackplay:out_1", "tacet:in_1")
    assert sound.level_db(jack.record(1, "tacet:out_0")[0]) > -40


def test_without_a_terminal_it_prints_plain_lines(rig, jack):
    live = start(rig)
    jack.feed("tacet:in_0")
    live.wait_to_say("time=", times=3)
    assert live.stop() == 0
    assert "\033" not in live.said() and "\r" not in live.said()
    line = re.findall(r"^time=.*", live.said(), re.MULTILINE)[-1]
    fields = dict(field.split("=") for field in line.split())
    assert {"in", "out", "snr", "voice", "connections", "repaired", "cpu", "delay"} <= set(fields)
    assert re.search(r"Worst callback \S+ ms of 5.3. Dropouts: \d+.$", live.said())


def test_a_killed_server_is_reported_and_the_file_kept(rig, jack):
    live = start(rig, "--record", "talk.wav")
    live.wait_to_say("time=", times=2)
    jack.server.stop(signal.SIGKILL)
    assert live.wait() == 1
    assert "'system' stopped sending audio" in live.said()
    cleaned = float(re.search(r"Cleaned (\S+) s", live.said())[1])
    assert cleaned > 0
    assert soundfile.info(rig.folder / "talk.wav").duration == pytest.approx(cleaned, abs=0.06)


def test_it_waits_for_a_late_server_and_for_one_that_comes_back(rig):
    live = rig.start(rig.tacet, "live", "-i", "system", "--reconnect", "--record", "talk.wav")
    live.wait_to_say("Waiting: no input matches 'system'")
    jack = Jack(rig)
    live.wait_to_say("time=")
    jack.server.stop(signal.SIGKILL)
    live.wait_to_say("stopped sending audio")
    live.wait_to_say("'system' is away")
    before = soundfile.info(rig.folder / "talk.wav").frames

    jack.start()
    live.wait_to_say("'system' is back")
    jack.feed("tacet:in_0")
    jack.record(1, "jackplay:out_1")
    assert live.stop() == 0
    recording = soundfile.read(rig.folder / "talk.wav")[0]
    assert not recording[:before].any() and sound.level_db(recording[before:]) > -70


def test_a_pause_of_the_whole_job_is_no_loss(rig, jack):
    live = start(rig)
    live.wait_to_say("time=")
    worker = live.worker()
    live.process.send_signal(signal.SIGTSTP)
    time.sleep(2)
    live.process.send_signal(signal.SIGCONT)
    live.wait_to_say("time=", times=live.said().count("time=") + 2)
    assert live.worker() == worker and live.stop() == 0
