"""`tacet file` beside FFmpeg, as a writer of its inputs and a reader of its outputs."""

import json
import math
import unittest

from file_support import (
    FLOAT,
    MONO,
    RATE,
    FileTest,
    Format,
    decode,
    error_db,
    noise,
    read,
    samples_of,
    speech,
    tool,
    write,
)


def ffmpeg(words, stdin=b""):
    return tool("ffmpeg", "-v", "error", "-xerror", "-y", *words.split(), stdin=stdin)


def probe(name):
    return json.loads(tool("ffprobe", "-of", "json", "-show_format", "-show_streams", name))


def tags(name):
    found = probe(name)
    merged = found["format"].get("tags", {}) | found["streams"][0].get("tags", {})
    return {key.lower(): value for key, value in merged.items()}


class Ffmpeg(FileTest):
    def test_pipes_work_both_ways(self):
        self.clean(Format(channels=2, bits=24).wav(noise(4 * RATE)))
        wanted = ffmpeg("-i out.wav -f s32le -")
        for kind in (
            "wav -c pcm_s24le",
            "wav -c pcm_s24le -rf64 always",
            "flac",
            "aiff -c pcm_s24be",
            "caf -c pcm_s24le",
            "w64 -c pcm_s24le",
            "au -c pcm_s24be",
        ):
            for answer in ("wav", "flac"):
                with self.subTest(kind=kind, answer=answer):
                    theirs = ffmpeg(f"-i in.wav -f {kind} -")
                    ours = self.tacet("-", "-", "--format", answer, stdin=theirs, says="^$")
                    self.assertTrue(
                        tool("ffmpeg", "-i", "-", "-f", "s32le", "-", stdin=ours) == wanted
                    )

    def test_lossy_formats_can_be_piped(self):
        write("in.wav", MONO.wav(noise(RATE)))
        for kind in ("ogg", "opus", "mp3"):
            ours = self.tacet("-", "-", "--format", kind, stdin=ffmpeg(f"-i in.wav -f {kind} -"))
            frames = len(ffmpeg("-i - -f s16le -", stdin=ours)) // 2
            self.assertTrue(RATE <= frames < RATE * 1.15, (kind, frames))

    def test_an_mp3_with_no_index_is_read_to_its_end(self):
        write("in.wav", MONO.wav(noise(RATE, 0.3) + [0.0] * (9 * RATE)))
        for flags, name in (("-write_xing 0", "in.mp3"), ("-c libmp3lame", "mp3.wav")):
            ffmpeg(f"-i in.wav -q:a 0 {flags} {name}")
            self.assertGreaterEqual(len(samples_of(self.copy(name, "out.wav"))), 10 * RATE)

    def test_mp3_is_aligned_as_ffmpeg_decodes_it(self):
        write("in.wav", MONO.wav(speech()))
        ffmpeg("-i in.wav in.mp3")
        theirs = decode(ffmpeg("-i in.mp3 -f f32le -"), FLOAT, 32)
        self.assertLess(error_db(samples_of(self.copy("in.mp3", "out.wav")), theirs), -60)

    def test_surround_speakers_stay_in_their_places(self):
        for channels, mask in ((3, 0x7), (5, 0x37), (6, 0x3F), (7, 0x70F), (8, 0x63F)):
            # Each speaker has its own tone, low enough for the subwoofer.
            steps = [(channel + 2) / 700 for channel in range(channels)]
            samples = [0.3 * math.sin(i * step) for i in range(RATE // 2) for step in steps]
            write("in.wav", Format(channels=channels, mask=mask).wav(samples))
            ffmpeg("-i in.wav -q:a 9 theirs.ogg")
            self.assertLess(error_db(samples_of(self.copy("theirs.ogg", "a.wav")), samples), -12)
            self.copy("in.wav", "ours.ogg", says="^$")
            back = decode(ffmpeg("-i ours.ogg -f f32le -"), FLOAT, 32)
            self.assertLess(error_db(back[: len(samples) // 2], samples[: len(samples) // 2]), -12)

    def test_tags_are_found_wherever_they_are_put(self):
        write("bare.wav", MONO.wav(noise(RATE // 4)))
        kinds = ("wav", "flac", "mp3", "ogg", "opus", "aiff", "caf")
        for source in kinds:
            ffmpeg(f"-i bare.wav -metadata title=Grüße -metadata copyright=1971 in.{source}")
            for target in kinds:
                self.copy(f"in.{source}", f"out.{target}", says="^$")
                found = tags(f"out.{target}")
                self.assertEqual((found["title"], found["copyright"]), ("Grüße", "1971"))

    def test_time_reference_and_layout_are_found(self):
        write("bare.wav", Format(channels=4, mask=0x107).wav(noise(4000)))
        ffmpeg(
            "-i bare.wav -write_bext 1 -write_peak on -metadata time_reference=4800123456 in.wav"
        )
        self.tacet("in.wav", "out.wav", "--format", "rf64")
        self.assertEqual(tags("out.wav")["time_reference"], "4800123456")
        self.assertNotIn(b"levl", read("out.wav"))
        self.copy("in.wav", "tagged.flac")
        ffmpeg("-i tagged.flac -write_bext 1 theirs.wav")
        self.assertEqual(tags("theirs.wav")["time_reference"], "4800123456")
        for name in ("out.wav", "out.flac", "out.aiff", "out.caf"):
            self.copy("in.wav", name)
            self.assertEqual(probe(name)["streams"][0]["channel_layout"], "4.0")


if __name__ == "__main__":
    unittest.main()
