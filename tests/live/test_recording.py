"""`tacet live --record`, and the ways in which a recording can end."""

import fcntl
import io
import os
import re
import resource
import signal
import subprocess

import numpy as np
import pytest
import sound
import soundfile
from rig import wait_for


def seconds_said(live):
    return float(re.findall(r"time=(\d+)s", live.said())[-1])


def test_clean_and_raw_are_aligned_and_as_long_as_asked(rig, pulse):
    flags = ("--record", "clean.wav", "--record-raw", "raw.flac", *sound.FLAGS)
    result = rig.run(rig.tacet, "live", *flags, "--seconds", "6")
    assert result.returncode == 0, result.stderr
    clean, raw = (soundfile.read(rig.folder / name)[0] for name in ("clean.wav", "raw.flac"))
    assert len(clean) == len(raw) == 6 * sound.RATE
    assert sound.lag(raw, clean) == 0
    sound.assert_untouched(raw[2 * sound.RATE :])
    sound.assert_cleaned(clean[2 * sound.RATE :])


def test_a_pipe_gets_a_wav_stream_and_nothing_else(rig, pulse):
    live = rig.start(rig.tacet, "live", "--record", "-", "--seconds", "1", stdout=subprocess.PIPE)
    stream = live.process.communicate()[0]
    assert live.wait() == 0
    with soundfile.SoundFile(io.BytesIO(stream)) as file:
        assert (file.format, file.subtype, file.samplerate) == ("WAV", "PCM_16", sound.RATE)
        assert len(file.read(2 * sound.RATE)) == sound.RATE


def test_a_recogniser_gets_its_rate_from_a_device_that_lacks_it(rig, jack):
    flags = ("--record", "-", "--headerless", "--rate", "16000", "--reduction", "0")
    with (rig.folder / "bare").open("wb") as file:
        live = rig.start(rig.tacet, "live", *flags, stdout=file)
    live.wait_to_say("Cleaning")
    jack.feed("tacet:in_0")
    fed_at = (rig.folder / "bare").stat().st_size // 2
    wait_for(lambda: (rig.folder / "bare").stat().st_size // 2 > fed_at + 5 * 16000, "audio")
    assert live.stop() == 0
    heard = np.fromfile(rig.folder / "bare", "<i2")[-4 * 16000 :] / 32768
    expected = np.fft.irfft(np.fft.rfft(sound.noisy())[: len(heard) // 2 + 1]) / 3
    pieces = np.split(heard, 20)
    matches = [
        np.corrcoef(x, np.roll(expected, sound.lag(expected, x))[: len(x)])[0, 1] for x in pieces
    ]
    assert np.median(matches) > 0.8


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_to_the_whole_group_finishes_the_file(rig, pulse, number):
    live = rig.start(
        rig.tacet,
        "live",
        "--record",
        "talk.wav",
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),
    )
    live.wait_to_say("time=")
    os.killpg(live.process.pid, number)
    assert live.wait() == 0 and "Saved talk.wav" in live.said()
    cleaned = float(re.search(r"Cleaned (\S+) s", live.said())[1])
    assert soundfile.info(rig.folder / "talk.wav").duration == pytest.approx(cleaned, abs=0.06)


@pytest.mark.parametrize("name", ["talk.wav", "talk.flac", "talk.aiff", "talk.caf", "talk.w64"])
def test_a_kill_loses_at_most_a_second(rig, pulse, name):
    live = rig.start(rig.tacet, "live", "--record", name)
    wait_for(lambda: "time=" in live.said() and seconds_said(live) >= 3, "three seconds")
    worker = live.worker()
    live.stop(signal.SIGKILL)
    rig.output("sox", name, "copy.wav")
    kept = soundfile.read(rig.folder / "copy.wav")[0]
    assert len(kept) / sound.RATE >= seconds_said(live) - 1.5 and kept[-1000:].any()

    def has_ended():
        return rig.run("ps", "-o", "state=", "-p", str(worker)).stdout.strip() in ("", "Z")

    wait_for(has_ended, "the worker's end")


def test_a_full_disk_leaves_a_playable_file(rig, pulse):
    limit = 300_000

    def shrink_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))

    live = rig.start(rig.tacet, "live", "--record", "talk.wav", preexec_fn=shrink_disk)
    assert live.wait() == 1
    assert re.search(r"talk.wav: .*; the recording ends there", live.said())
    kept = soundfile.read(rig.folder / "talk.wav")[0]
    assert limit / 3 - sound.RATE < len(kept) < limit / 3 and kept[-1000:].any()


def start_on_stuck_pipe(rig, *flags):
    reader, writer = os.pipe()
    fcntl.fcntl(writer, fcntl.F_SETPIPE_SZ, 4096)
    live = rig.start(rig.tacet, "live", "--record", "-", "--headerless", *flags, stdout=writer)
    os.close(writer)
    return live, open(reader, "rb")


def test_frames_lost_to_a_slow_reader_are_counted(rig, pulse):
    live, pipe = start_on_stuck_pipe(rig, "--seconds", "11")
    with pipe:
        live.wait_to_say("cannot keep up")
        received = len(pipe.read()) // 2
    assert live.wait() == 1
    lost = int(re.search(r"lacks (\d+) frames", live.said())[1])
    assert lost > 0 and received + lost == 11 * sound.RATE


def test_a_stuck_reader_cannot_keep_it_from_stopping(rig, pulse):
    live, pipe = start_on_stuck_pipe(rig)
    with pipe:
        live.wait_to_say("time=", times=2)
        assert live.stop() == 1
    assert "is not being taken" in live.said()


def test_a_reader_that_leaves_ends_it_and_spares_the_other_file(rig, pulse):
    live, pipe = start_on_stuck_pipe(rig, "--record-raw", "raw.wav")
    with pipe:
        pipe.read(20000)
    assert live.wait() == 1 and "standard output" in live.said()
    assert soundfile.info(rig.folder / "raw.wav").frames >= 10000


@pytest.mark.parametrize(
    ("flags", "status", "cause"),
    [
        (["--record", "old.wav"], 1, "old.wav: .*--force"),
        (["--record", "missing/talk.wav"], 1, "missing/talk.wav: "),
        (["--record", "talk.mp3"], 2, "talk.mp3: record to .wav"),
        (["--record", "talk.wav", "--record-raw", "./talk.wav"], 2, "different files"),
        (["--record", "old.wav", "--force", "--input", "yeti"], 1, "no input matches"),
        (["--record", "talk.wav", "--record-raw", "here/talk.wav"], 2, "different files"),
        (["--encoding", "float"], 2, "give --record too"),
        (["--record", "talk.wav", "--headerless"], 2, "a name such as talk.pcm"),
        (
            ["--record", "talk.wav", "-i", "yeti", "--reconnect", "--seconds", "1"],
            1,
            "time ran out",
        ),
    ],
)
def test_a_recording_that_cannot_start_touches_nothing(rig, flags, status, cause):
    (rig.folder / "here").symlink_to(".")
    (rig.folder / "old.wav").write_text("precious")
    result = rig.run(rig.tacet, "live", *flags)
    assert result.returncode == status and re.search(cause, result.stderr), result.stderr
    assert (rig.folder / "old.wav").read_text() == "precious"
    assert not list(rig.folder.glob("talk.*"))


def test_a_recording_never_replaces_what_was_read(rig):
    preset = rig.folder / "mine.preset"
    preset.write_text("version = 1\n")
    (rig.folder / "talk.wav").symlink_to(preset)
    result = rig.run(rig.tacet, "live", "--preset", preset, "--record", "talk.wav", "--force")
    assert result.returncode == 1 and re.search("talk.wav: .*input", result.stderr), result.stderr
    assert preset.read_text() == "version = 1\n"
