"""What `tacet file` does to the sound."""

import math
import os
import struct
import unittest

from file_support import (
    FLOAT,
    MONO,
    MONO_FLOAT,
    PCM,
    RATE,
    TACET,
    FileTest,
    Format,
    add,
    decode,
    encode,
    error_db,
    level_db,
    noise,
    read,
    report,
    samples_of,
    speech,
    tool,
    write,
)

QUARTER = RATE // 4


def noisy_speech():
    clean = [0.0] * RATE + speech() + [0.0] * QUARTER
    return clean, add(clean, noise(len(clean)))


class Sound(FileTest):
    def test_speech_is_cleaned_and_not_shifted(self):
        clean, noisy = noisy_speech()
        for words in ([], ["--stream"]):
            out = samples_of(self.clean(MONO.wav(noisy), *words))
            self.assertLess(error_db(out, clean), error_db(noisy, clean) - 3)
            for shifted in ([*out[1:], 0.0], [0.0, *out[:-1]]):
                self.assertLess(error_db(out, clean), error_db(shifted, clean))

    def test_noise_is_reduced_from_the_first_sample(self):
        out = samples_of(self.clean(MONO_FLOAT.wav(noise(3 * RATE))))
        steady = level_db(out[2 * RATE :])
        self.assertLess(steady, level_db(noise(RATE)) - 15)
        self.assertLess(level_db(out[:QUARTER]), steady + 3)
        self.assertLess(level_db(out[: RATE // 50]), steady + 3)

    def test_a_dropout_soon_after_is_not_taken_for_the_noise(self):
        samples = noise(2 * RATE)
        samples[RATE : RATE + QUARTER] = [0.0] * QUARTER
        for model in ("voice", "music"):
            out = samples_of(self.clean(MONO_FLOAT.wav(samples), "--model", model))
            self.assertLess(level_db(out[:QUARTER]), level_db(samples[:QUARTER]) - 6)

    def test_a_file_that_opens_mid_word_keeps_the_word(self):
        clean = speech()[round(0.15 * RATE) :]
        out = samples_of(self.clean(MONO_FLOAT.wav(add(clean, noise(len(clean), 0.01)))))
        opening = RATE // 20
        self.assertGreater(level_db(clean[:opening]), -25)
        self.assertLess(error_db(out[:opening], clean[:opening]), -10)

    def test_stream_does_not_look_ahead(self):
        _, noisy = noisy_speech()
        whole = samples_of(self.clean(MONO_FLOAT.wav(noisy), "--stream"))
        part = samples_of(self.clean(MONO_FLOAT.wav(noisy[:QUARTER]), "--stream"))
        self.assertEqual(part[: -RATE // 100], whole[: QUARTER - RATE // 100])

    def test_output_and_residual_add_up_to_the_input(self):
        _, noisy = noisy_speech()
        source = Format(bits=64, tag=FLOAT).wav(noisy)
        out = samples_of(self.clean(source, "--residual", "removed.wav"))
        removed = samples_of(read("removed.wav"))
        self.assertGreater(level_db(removed), -40)
        self.assertLess(error_db(add(out, removed), noisy), -250)
        self.assertEqual(self.clean(source, "--listen"), read("removed.wav"))

    def test_samples_are_rounded_to_the_nearest(self):
        source = MONO.wav(noisy_speech()[1])
        exact = samples_of(self.clean(source, "--encoding", "double"))
        for encoding, scale in (("pcm16", 1 << 15), ("pcm24", 1 << 23), ("pcm32", 1 << 31)):
            rounded = samples_of(self.clean(source, "--encoding", encoding))
            self.assertTrue(rounded == [round(x * scale) / scale for x in exact], encoding)

    def test_overs_are_clipped_and_counted(self):
        write("in.wav", MONO_FLOAT.wav([1.2, -1.2, 1.0, -1.0, 0.5, 1e30]))
        words = ("--encoding", "pcm16", "--report", "report.jsonl")
        out = self.copy("in.wav", "out.wav", *words, says="clipped.*: 4")
        top = 32767 / 32768
        self.assertEqual(samples_of(out), [top, -1.0, top, -1.0, 0.5, top])
        self.assertEqual(report()["in.wav"]["clipped"], 4)
        self.assertEqual(self.copy("in.wav", "out.wav"), read("in.wav"))

    def test_nan_and_infinity_are_silence(self):
        samples = noise(RATE)
        samples[100:103] = [0.0] * 3
        wanted = self.clean(MONO_FLOAT.wav(samples))
        samples[100:103] = [math.nan, math.inf, -math.inf]
        self.assertEqual(self.clean(MONO_FLOAT.wav(samples), says="NaN or infinite: 3"), wanted)

    def test_weights_past_repair_are_reported(self):
        source = MONO.wav(noise(3 * RATE))
        self.clean(source, "--fault-rate", "0.5", says="in.wav: memory faults left weights")
        self.clean(source, "--fault-rate", "0.0001", says="^$")

    def test_padding_bits_stay_clear(self):
        data = struct.pack(f"<{RATE}i", *(round(x * 2**19) << 12 for x in noise(RATE)))
        out = samples_of(self.clean(Format(bits=32, mask=4, valid_bits=20).wav(data)))
        self.assertLess(level_db(out), -45)
        self.assertTrue(all((x * 2**19).is_integer() for x in out))

    def test_three_or_more_channels_are_cleaned_each_alone(self):
        channels = [noise(RATE // 2, 0.01 * (i + 1), seed=i) for i in range(3)]
        frames = [sample for frame in zip(*channels, strict=True) for sample in frame]
        out = samples_of(self.clean(Format(channels=3).wav(frames)))
        for i, channel in enumerate(channels):
            self.assertTrue(out[i::3] == samples_of(self.clean(MONO.wav(channel))))

    def test_learning_from_a_stretch_is_like_a_profile_of_it(self):
        hum = [0.03 * math.sin(i * 0.05) for i in range(2 * RATE)]
        stretch = add(noise(RATE), hum[RATE:])
        source = MONO_FLOAT.wav(noise(RATE, 0.001) + stretch)
        write("stretch.wav", MONO_FLOAT.wav(stretch))
        tool(TACET, "learn", "stretch.wav", "noise.profile")
        # The speech models remove all of this with or without a profile.
        model = "--model=music"
        from_profile = samples_of(self.clean(source, model, "--profile", "noise.profile"))
        unaided = samples_of(self.clean(source, model))
        learned = self.clean(source, model, "--learn", "1:2")
        self.assertLess(
            error_db(samples_of(learned), from_profile), error_db(unaided, from_profile) - 20
        )
        self.assertEqual(self.tacet(model, "--learn", "1:2", "-", "-", stdin=source), learned)

    def test_a_preset_and_a_profile_saved_on_windows_give_the_same_sound(self):
        source = write("noise.wav", MONO.wav(noise(RATE)))
        tool(TACET, "learn", "noise.wav", "my.profile")
        write("my.preset", b"reduction = 7.5\n")
        words = ("--preset", "my.preset", "--profile", "my.profile")
        wanted = self.clean(source, *words)
        for name in ("my.preset", "my.profile"):
            write(name, b"\xef\xbb\xbf" + read(name).replace(b"\n", b"\r\n"))
        self.assertTrue(self.clean(source, *words) == wanted != self.clean(source))

    def test_a_stretch_with_nothing_to_learn_is_refused(self):
        write("in.wav", MONO.wav([0.0] * RATE + noise(RATE)))
        for stretch in ("0:0.9", "5:9"):
            self.tacet("--learn", stretch, "in.wav", "out.wav", status=1, says="too little sound")
        for stretch in ("2", "2:1", "0:0.1", "a:b", "-1:2", "0:nan", "0:1:2"):
            self.tacet(f"--learn={stretch}", "in.wav", "out.wav", status=2, says="START:END")
        self.assertFalse(os.path.exists("out.wav"))

    def test_the_default_model_is_fine_unless_streaming(self):
        write("plain.preset", b"reduction = 9\n# model = voice\n")
        write("chosen.preset", b"reduction = 9\nmodel = deep\n")
        for words, model in (
            ("", "fine"),
            ("--preset plain.preset", "fine"),
            ("--preset chosen.preset", "deep"),
            ("--preset low-power", "voice"),
            ("--model music", "music"),
        ):
            self.clean(MONO.wav(noise(99)), "--report=report.jsonl", *words.split())
            self.assertEqual(report()["in.wav"]["settings"]["model"], model)
        self.clean(MONO.wav(noise(99)), "--report=report.jsonl", "--stream")
        self.assertNotEqual(report()["in.wav"]["settings"]["model"], "fine")
        self.assertTrue(0 <= report()["in.wav"]["music"] <= 1)

    def test_a_long_file_is_the_same_on_any_number_of_threads(self):
        form = Format(rate=8000)
        talk = speech()[::6] + [0.0] * 5000
        period = encode(add(talk, noise(len(talk))), PCM, 16)
        for frames in (180 * 8000, 121 * 8000 + 7):
            source = form.wav((period * 100)[: 2 * frames])
            out = self.clean(source, "--model=voice", "-j1")
            self.assertEqual(len(out), len(source))
            for jobs in ("-j2", "-j5"):
                self.assertTrue(self.clean(source, "--model=voice", jobs) == out)
        self.assertTrue(self.copy("in.wav", "copy.wav", "-j3") == source)
        # A pipe has no cuts, and shows what the sound at one should be.
        uncut = self.tacet("--model=voice", "-", "-", stdin=source)
        self.assertTrue(out[: 44 + 60 * 16000] == uncut[: 44 + 60 * 16000] and out != uncut)
        cut = slice(44 + 60 * 16000, 44 + 63 * 16000)
        self.assertLess(error_db(decode(out[cut], PCM, 16), decode(uncut[cut], PCM, 16)), -15)

    def test_cleaning_adds_no_clipping(self):
        clean = speech()
        noisy = add(clean, noise(len(clean), 0.01))
        source = MONO.wav([8 * x for x in noisy])
        exact = samples_of(self.clean(source, "--encoding=double"))
        overs = [i for i, x in enumerate(exact) if abs(x) > 1]
        self.assertGreater(len(overs), 10)
        out = samples_of(self.clean(source, "--report=report.jsonl", says="^$"))
        self.assertEqual(report()["in.wav"]["clipped"], 0)
        near = {i + k for i in overs for k in range(-RATE // 500, RATE // 500)}
        far = (i for i in range(len(out)) if i not in near)
        self.assertLess(max(abs(out[i] - exact[i]) for i in far), 1e-4)
        # Clipping would change the gain by the whole excess from one sample to the next.
        gains = {i: out[i] / exact[i] for i in near if i < len(out) and abs(exact[i]) > 0.1}
        steps = [abs(gains[i] - gains[i + 1]) for i in gains if i + 1 in gains]
        self.assertLess(max(steps), (1 - min(gains.values())) / 20 + 5e-4)

    def test_plot_is_drawn_for_any_length_and_name(self):
        name = 'it\'s `touch x` "@1".wav'
        for frames in (0, 100, 5 * 8000):
            write(name, Format(rate=8000).wav(noise(frames)))
            self.tacet("--force", name, "out.wav", "--plot", "plot.png", says="^$")
            self.assertEqual(read("plot.png")[:4], b"\x89PNG")
        # Bare axes would take 30 kB; noise does not compress.
        self.assertGreater(len(read("plot.png")), 200_000)
        self.assertFalse(os.path.exists("x"))


if __name__ == "__main__":
    unittest.main()
