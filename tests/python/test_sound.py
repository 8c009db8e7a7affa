"""The package gives the samples that the command gives."""

import itertools
import os
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest
import soundfile
import tacet
from numpy.testing import assert_array_equal
from recordings import RATE, noise, noisy, speech

ROOT = Path(__file__).parents[2]


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(*words):
    subprocess.run([os.environ["TACET"], *map(str, words)], check=True, capture_output=True)


def save(path, samples, rate=RATE):
    soundfile.write(path, samples, rate, "DOUBLE" if samples.dtype == np.float64 else "FLOAT")


def tacet_file(samples, *flags, rate=RATE):
    save("in.wav", samples, rate)
    run("file", *flags, "in.wav", "out.wav")
    return soundfile.read("out.wav", dtype=samples.dtype.name)[0]


def stream(denoiser, samples, sizes=(4096,)):
    blocks, done = [], 0
    for size in itertools.cycle(sizes):
        if done >= len(samples):
            break
        blocks.append(denoiser.process(samples[done : done + size]))
        done += size
    return np.concatenate([*blocks, denoiser.flush()])[denoiser.latency :]


@pytest.mark.parametrize("channels", [None, 2, 3])
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_denoise_equals_tacet_file(channels, dtype):
    samples = noisy(channels=channels).astype(dtype) / dtype(3)
    cleaned = tacet.denoise(samples, RATE)
    assert cleaned.dtype == dtype
    assert_array_equal(cleaned, tacet_file(samples))


@pytest.mark.parametrize(
    ("rate", "frames"), [(8000, 960_000), (44100, 200_000), (192000, 50000), (48000, 100)]
)
def test_denoise_equals_tacet_file_at_any_rate_and_length(rate, frames):
    samples = noisy(frames)
    expected = tacet_file(samples, "--model", "voice", rate=rate)
    assert_array_equal(tacet.denoise(samples, rate, model="voice"), expected)


@pytest.mark.parametrize(
    ("rate", "seconds", "channels", "dtype"),
    [(8000, 120.3, None, np.float32), (11025, 121.5, 2, np.float64)],
)
def test_a_long_recording_is_cut_as_tacet_file_cuts_it(rate, seconds, channels, dtype):
    samples = noisy(int(seconds * rate), channels).astype(dtype)
    expected = tacet_file(samples, "--model", "voice", rate=rate)
    assert_array_equal(tacet.denoise(samples, rate, model="voice"), expected)


def tune(notes):
    time = np.arange(RATE // 2) / RATE
    steps = np.random.default_rng(0).choice([0, 2, 4, 7, 9, 12], notes)
    return np.concatenate(
        [
            sum(
                0.05 / k * np.sin(2 * np.pi * k * hz * time) * np.exp(-(4 + k) * time)
                for hz in (220 * 2 ** (step / 12), 330 * 2 ** (step / 12))
                for k in range(1, 7)
            )
            for step in steps
        ]
    )


def test_a_jingle_after_the_opening_is_kept_from_its_first_note_by_both():
    jingle, start = tune(10), 11 * RATE
    samples = np.concatenate([noisy(start), jingle, noisy(3 * RATE)]).astype(np.float32)
    cleaned = tacet.denoise(samples, RATE, model="voice")
    assert_array_equal(cleaned, tacet_file(samples, "--model", "voice"))
    errors = (cleaned[start : start + len(jingle)] - jingle).reshape(10, -1)
    assert errors.std(axis=1).max() < 0.1 * jingle.std()


@pytest.mark.parametrize(
    ("arguments", "flags"),
    [
        ({"reduction": 9.5, "gate": "6 dB"}, ["--reduction", 9.5, "--gate", 6]),
        ({"model": "music", "link": False}, ["--model", "music", "--no-link"]),
        ({"preset": "call", "gate": 0}, ["--preset", "call", "--gate", 0]),
        ({"preset": "podcast"}, ["--preset", "podcast"]),
        ({"preset": ROOT / "presets/studio.preset"}, ["--preset", "studio"]),
        (
            {"weights": ROOT / "presets/models/voice.model"},
            ["--weights", ROOT / "presets/models/voice.model"],
        ),
    ],
)
def test_arguments_mean_what_the_flags_mean(arguments, flags):
    samples = noisy(channels=2)
    assert_array_equal(tacet.denoise(samples, RATE, **arguments), tacet_file(samples, *flags))


def test_a_preset_that_names_no_model_leaves_the_default():
    preset = Path("mine.preset")
    preset.write_text(re.sub("(?m)^model.*", "", (ROOT / "presets/podcast.preset").read_text()))
    samples = noisy()
    expected = tacet_file(samples, "--preset", preset)
    assert_array_equal(tacet.denoise(samples, RATE, preset=preset), expected)


@pytest.mark.parametrize("channels", [None, 2, 3])
def test_noise_equals_learn(channels):
    samples = np.concatenate([noise(RATE, channels, seed=1), noisy(channels=channels)])
    cleaned = tacet.denoise(samples, RATE, model="music", noise=samples[:RATE])
    assert_array_equal(cleaned, tacet_file(samples, "--model", "music", "--learn", "0:1"))
    assert not np.array_equal(cleaned, tacet.denoise(samples, RATE, model="music"))


@pytest.mark.parametrize("channels", [2, 3])
def test_a_profile_equals_the_flag(channels):
    save("room.wav", noise(RATE, 2, seed=1) * np.float32([1, 3]))
    run("learn", "room.wav", "room.profile")
    samples = noisy(channels=channels)
    assert_array_equal(
        tacet.denoise(samples, RATE, model="music", profile="room.profile"),
        tacet_file(samples, "--model", "music", "--profile", "room.profile"),
    )


@pytest.mark.parametrize("channels", [None, 2, 3])
@pytest.mark.parametrize("controls", [{}, {"model": "fine"}])
def test_a_stream_equals_tacet_file_whatever_its_blocks(channels, controls):
    samples = noisy(channels=channels)
    denoiser = tacet.Denoiser(RATE, channels or 1, **controls)
    expected = tacet_file(samples, "--stream", *(f"--{k}={v}" for k, v in controls.items()))
    assert_array_equal(stream(denoiser, samples), expected)
    denoiser.reset()
    assert_array_equal(stream(denoiser, samples, (1, 0, 239, 1025, 7)), expected)


def test_noise_is_reduced_and_speech_stays_aligned():
    clean, samples = speech(2 * RATE), noisy(2 * RATE)
    error = tacet.denoise(samples, RATE) - clean
    assert np.std(error) < 0.8 * np.std(samples - clean)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_no_reduction_changes_no_bit(dtype):
    samples = noisy(channels=2).astype(dtype) / dtype(3)
    assert_array_equal(tacet.denoise(samples, RATE, reduction=0), samples)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_listen_gives_what_is_removed(dtype):
    samples = noisy().astype(dtype)
    parts = [tacet.denoise(samples, RATE, model="voice", listen=on) for on in (False, True)]
    np.testing.assert_allclose(sum(parts), samples, atol=1e-6)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_nan_and_infinity_read_as_zero(dtype):
    samples = noisy().astype(dtype)
    samples[[1000, 30000]] = 0
    expected = tacet.denoise(samples, RATE, model="voice")
    samples[[1000, 30000]] = np.nan, np.inf
    assert_array_equal(tacet.denoise(samples, RATE, model="voice"), expected)


def test_layout_does_not_matter_and_the_input_is_untouched():
    samples = noisy(RATE // 4, 2)
    original = samples.copy()
    samples.flags.writeable = False
    expected = tacet.denoise(samples, RATE, model="voice")
    unaligned = np.frombuffer(b"\0" + samples.tobytes(), np.float32, offset=1).reshape(-1, 2)
    strided = np.repeat(samples, 2, axis=0)[::2]
    for same in (np.asfortranarray(samples), samples.astype(">f4"), unaligned, strided):
        assert_array_equal(tacet.denoise(same, RATE, model="voice"), expected)
    assert_array_equal(samples, original)


@pytest.mark.parametrize("shape", [(0,), (0, 2), (1,), (5, 1)])
def test_the_shortest_arrays_keep_their_shape(shape):
    assert tacet.denoise(np.zeros(shape), RATE, model="voice").shape == shape
