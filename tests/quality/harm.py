"""Checks that what should be kept is kept, and that what is left sounds steady."""

from collections.abc import Iterator

import numpy as np
from context import Context
from scipy.signal import iirpeak, lfilter, stft
from scores import band_powers, kept_db, pesq, si_sdr, wide_band
from signals import (
    RATE,
    STEP,
    Signal,
    at_speech_level,
    long_speech,
    looped,
    made_up_noises,
    noise_under,
    power_db,
    read,
    step_powers,
)

OCTAVE_EDGES_HZ = [100, 200, 400, 800, 1600, 3200, 6400, 12800, 16000]


def talkers(context: Context) -> list[Signal]:
    files = context.some(context.files("speech"))
    return [at_speech_level(read(path)[: 15 * RATE]) for path in files]


def clean_speech(context: Context) -> None:
    """PESQ and each octave's level, with clean speech in"""
    pairs = [(voice, context.engine.clean(voice)) for voice in talkers(context)]
    scores = [pesq(*wide_band(*pair)) for pair in pairs]
    context.report("PESQ", float(np.mean(scores)), 4.3)
    context.report("PESQ of the worst talker", min(scores))
    before, after = np.sum(
        [[band_powers(x, OCTAVE_EDGES_HZ) for x in pair] for pair in pairs], axis=0
    )
    for low_hz, change in zip(OCTAVE_EDGES_HZ[:-1], 10 * np.log10(after / before), strict=True):
        context.report(f"change in the octave from {low_hz} Hz (dB)", change, -1, 1)


def word_starts(voice: Signal) -> Iterator[int]:
    """Finds where the level comes within 20 dB of the mean after 200 ms, and then reaches it."""
    level = step_powers(voice) / voice.var()
    for step in range(20, len(level) - 30):
        if level[step] > 0.01 > level[step - 20 : step].max() and level[step : step + 30].max() > 1:
            yield step * STEP


def onsets(context: Context) -> None:
    """the first 50 ms of a word after a 2 s pause, in steady noise at 15 dB SNR"""
    noises = list(context.steady_noises().values())
    kept: list[float] = []
    levels = []
    for voice in talkers(context):
        for start in word_starts(voice):
            lead = [voice[: 3 * RATE], np.zeros(2 * RATE), voice[start - 5 * STEP : start]]
            clean = np.concatenate([*lead, voice[start : start + 10 * STEP]])
            noise = looped(noises[len(kept) % len(noises)], len(clean))
            output = context.engine.clean(clean + at_speech_level(noise) * 10 ** (-15 / 20))
            first = slice(-10 * STEP, -5 * STEP)
            kept.append(kept_db(clean[first], output[first]))
            levels.append(power_db(output[first]) - power_db(clean[first]))
    context.report(
        f"level against the clean word's, mean of {len(kept)} (dB)", float(np.mean(levels)), -3, 3
    )
    context.report("the word's own part of that, median (dB)", float(np.median(kept)), -3)
    context.report(
        "words whose level is within 3 dB (%)", float(100 * np.mean(np.abs(levels) <= 3))
    )


def held_note(pitch_hz: float, seconds: int, vibrato: float) -> Signal:
    """A second of silence, then a tone whose harmonics fall as a sawtooth's do."""
    time = np.arange(seconds * RATE) / RATE
    phase = 2 * np.pi * np.cumsum(pitch_hz * (1 + vibrato * np.sin(2 * np.pi * 5.5 * time))) / RATE
    tone = sum(np.sin(k * phase) / k for k in range(1, int(8000 / pitch_hz)))
    return np.pad(at_speech_level(tone * np.minimum(1, time / 0.05)), (RATE, 0))


def worst_second_db(context: Context, clean: Signal, snr_db: float) -> float:
    hiss = made_up_noises(np.random.default_rng(0))["hiss"]
    output = context.engine.clean(clean + noise_under(clean, hiss, snr_db))
    starts = range(RATE, len(clean), RATE)
    return min(kept_db(clean[at : at + RATE], output[at : at + RATE]) for at in starts)


def vowels(context: Context) -> None:
    """the worst second of made-up vowels held for 4 s, and recordings given by --sung"""
    for pitch_hz, vibrato, formants_hz in (
        (110, 0.003, (700, 1100, 2500)),
        (220, 0.02, (300, 2200, 3000)),
        (440, 0.02, (450, 850, 2800)),
    ):
        source = held_note(pitch_hz, 4, vibrato)
        vowel = at_speech_level(
            sum(lfilter(*iirpeak(hz, hz / 120, RATE), source) for hz in formants_hz)
        )
        for snr_db in (60, 15):
            loss = worst_second_db(context, vowel, snr_db)
            context.report(f"held at {pitch_hz} Hz, {snr_db} dB SNR (dB)", loss, -3)
    for path in context.files("sung") if context.args.sung else []:
        song = read(path)
        context.report(f"{path.stem} (dB)", kept_db(song, context.engine.clean(song)), -3)


def music(context: Context) -> None:
    """clean music, long notes, hiss, and hum with a profile; the goals are the music model's"""
    noises = made_up_noises(np.random.default_rng(0))
    rows = []
    for path in context.files("music"):
        piece = at_speech_level(read(path)[: 30 * RATE])
        hiss, hum = (noise_under(piece, noises[name], 15) for name in ("hiss", "hum"))
        learned = context.engine.start().learn(hum[-2 * RATE :]).run(piece + hum).output
        rows.append(
            [
                si_sdr(piece, context.engine.clean(piece)),
                si_sdr(piece, context.engine.clean(piece + hiss)) - si_sdr(piece, piece + hiss),
                si_sdr(piece, learned) - si_sdr(piece, piece + hum),
            ]
        )
        print("  {:40} clean {:6.1f}  hiss {:+5.1f}  hum {:+5.1f}".format(path.stem, *rows[-1]))
    clean, with_hiss, with_hum = np.mean(rows, axis=0)
    context.report("SI-SDR of clean music (dB)", clean, 25)
    context.report("gain with hiss at 15 dB SNR (dB)", with_hiss, 5)
    context.report("gain with hum at 15 dB SNR and its profile (dB)", with_hum, 5)
    for pitch_hz in (82, 262, 880):
        loss = worst_second_db(context, held_note(pitch_hz, 8, 0), 50)
        context.report(f"worst second of an 8 s note at {pitch_hz} Hz (dB)", loss, -1)


def kurtosis(samples: Signal) -> float:
    """How spiky each frequency's power is over time. Warbling raises it."""
    hz, _, spectra = stft(samples, RATE, nperseg=1024, boundary=None, padded=False)
    power = np.abs(spectra[(hz > 100) & (hz < 7000)]) ** 2
    return float(np.mean(np.mean(power**2, axis=1) / np.mean(power, axis=1) ** 2))


def depth(context: Context) -> None:
    """how far steady noise alone has dropped from 1.5 to 2.5 s after it starts, and its warble"""
    speech = long_speech(context.files("speech"), 10)[: 3 * RATE]
    settled = slice(RATE * 3 // 2, RATE * 5 // 2)
    for name, recording in context.steady_noises().items():
        noise = 0.3 * at_speech_level(looped(recording, 6 * RATE))
        for label, before in (("from the start", speech[:0]), ("after clean speech", speech)):
            errors = {}
            for reduction in (6, 12, 22, 30):
                stream = context.engine.start(reduction=reduction)
                output = stream.run(np.concatenate([before, noise])).output[len(before) :]
                errors[reduction] = power_db(noise[settled]) - power_db(output[settled]) - reduction
            worst = max(errors, key=lambda reduction: abs(errors[reduction]))
            context.report(
                f"{name} {label}: drop less setting, at {worst} (dB)", errors[worst], -2, 2
            )
        left = context.engine.clean(noise)[2 * RATE :]
        context.report(
            f"{name}: kurtosis over the input's",
            kurtosis(left) / kurtosis(noise[2 * RATE :]),
            high=1.5,
        )


def hour(context: Context) -> None:
    """the last minute of an hour against the second"""
    clean = long_speech(context.files("speech"), 60)
    recording = next(iter(context.steady_noises().values()))
    noisy = clean + noise_under(clean, recording, 10)
    stream = context.engine.start()
    pairs = []
    for minute in range(60):
        output = stream.run(noisy).output
        if minute in (1, 59):
            pairs.append(wide_band(clean, output))
    context.report("change in PESQ", pesq(*pairs[1]) - pesq(*pairs[0]), -0.02, 0.02)
    context.report("change in SI-SDR (dB)", si_sdr(*pairs[1]) - si_sdr(*pairs[0]), -0.1, 0.1)
