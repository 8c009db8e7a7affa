"""Every ordinary format comes back as it went in, and odd ones are read right or refused."""

import os
import random
import struct
import unittest

from file_support import (
    FLOAT,
    MONO,
    MONO_FLOAT,
    RATE,
    FileTest,
    Format,
    chunks_of,
    error_db,
    noise,
    pack_chunks,
    read,
    report,
    samples_of,
    speech,
    tool,
    tree,
    write,
)


def raw(name):
    """Decodes with SoX."""
    return tool("sox", name, "-t", "s32", "-")


def with_size(wav, size):
    return wav[:40] + struct.pack("<I", size) + wav[44:]


def rf64(form, data):
    rest = pack_chunks([(b"fmt ", form.chunk())]) + b"data\xff\xff\xff\xff" + data
    frames = len(data) * 8 // form.bits // form.channels
    sizes = struct.pack("<QQQI", 40 + len(rest), len(data), frames, 0)
    return b"RF64\xff\xff\xff\xffWAVE" + pack_chunks([(b"ds64", sizes)]) + rest


class Formats(FileTest):
    def test_integer_wav_comes_back_byte_for_byte(self):
        generator = random.Random(8)
        for _ in range(40):
            form = Format(
                rate=generator.choice([8000, 11025, 22050, 44100, 48000, 96000, 192000]),
                channels=generator.choice([1, 1, 2, 2, 3, 6]),
                bits=generator.choice([8, 16, 24, 32]),
                **generator.choice([{}, {"mask": generator.getrandbits(18)}, {"order": ">"}]),
            )
            frames = generator.choice([0, 1, 479, 480, 481, 5761])
            source = form.wav(generator.randbytes(frames * form.channels * form.bits // 8))
            self.assertTrue(self.clean(source, "--reduction", "0", says="^$") == source, form)

    def test_so_do_the_other_kinds_of_wav(self):
        every_byte = bytes(range(256)) * 4
        for source in (
            MONO_FLOAT.wav(noise(999)),
            Format(bits=64, tag=FLOAT, channels=2, mask=3).wav(noise(998)),
            Format(bits=8, tag=6).wav(every_byte),
            Format(channels=64).wav(every_byte),
            Format(bits=32, mask=4, valid_bits=24).wav(every_byte),
            rf64(Format(bits=24, channels=2), every_byte[:600]),
        ):
            self.assertEqual(self.clean(source, "--reduction", "0"), source)

    def test_length_is_kept_when_cleaning(self):
        for frames in (0, 1, 479, 480, 481, 51761, 72000, 72001, 79680):
            for words in ([], ["--stream"]):
                self.assertEqual(len(self.clean(MONO.wav(noise(frames)), *words)), 44 + 2 * frames)

    def test_lossless_containers_hold_every_sample(self):
        generator = random.Random(3)
        for extension in ("flac", "aiff", "caf", "w64", "au", "rf64", "FLAC"):
            for bits, channels, frames in ((8, 1, 999), (16, 2, 0), (16, 6, 500), (24, 1, 4999)):
                with self.subTest(extension=extension, bits=bits, frames=frames):
                    data = generator.randbytes(frames * channels * bits // 8)
                    write("in.wav", Format(bits=bits, channels=channels).wav(data))
                    self.copy("in.wav", f"first.{extension}")
                    self.copy(f"first.{extension}", f"second.{extension}", says="^$")
                    back = self.copy(f"second.{extension}", "back.wav", "--format", "wav")
                    self.assertTrue(dict(chunks_of(back))[b"data"] == data)

    def test_float_containers_hold_every_sample(self):
        for extension in ("aiff", "caf", "w64", "au"):
            for frames in (0, 1, 999):
                source = write("in.wav", MONO_FLOAT.wav(noise(frames)))
                self.assertNotIn(b"peak", self.copy("in.wav", f"out.{extension}").lower())
                back = self.copy(f"out.{extension}", "back.wav")
                self.assertEqual(samples_of(back), samples_of(source))

    def test_sox_agrees_both_ways(self):
        write("in.wav", Format(bits=24, channels=2, rate=44100).wav(noise(9998)))
        for extension in ("flac", "aiff", "aifc", "caf", "w64", "au"):
            with self.subTest(extension):
                tool("sox", "in.wav", f"theirs.{extension}")
                self.copy(f"theirs.{extension}", f"ours.{extension}")
                self.assertTrue(raw(f"ours.{extension}") == raw("in.wav"))

    def test_lossy_files_keep_length_and_alignment(self):
        source = speech()
        write("in.wav", MONO.wav(source))
        for name, sign in (
            ("a.ogg", b"vorbis"),
            ("a.opus", b"OpusHead"),
            ("a.mp3", b"Info"),
            ("a.m4a", b"mp4a"),
        ):
            self.assertIn(sign, self.copy("in.wav", name))
            self.assertLess(error_db(samples_of(self.copy(name, "back.wav")), source), -15)

    def test_lossy_inputs_become_flac_in_a_batch(self):
        write("in.wav", MONO.wav(noise(4800)))
        os.mkdir("tapes")
        for name in ("a.MP3", "b.ogg", "c.opus", "d.aiff"):
            self.copy("in.wav", f"tapes/{name}")
        write("tapes/misnamed.mp3", read("in.wav"))
        self.tacet("tapes", "-o", "out")
        wanted = ["a.flac", "b.flac", "c.flac", "d.aiff", "misnamed.wav"]
        self.assertEqual(tree("out")[1:], wanted)
        self.tacet("tapes/d.aiff", "-o", "asked", "--format", "mp3")
        self.assertIn(b"Info", read("asked/d.mp3"))

    def test_lost_precision_is_named(self):
        write("in.wav", MONO_FLOAT.wav(noise(100)))
        self.copy("in.wav", "out.flac", says="flac cannot hold float samples, so they become pcm24")

    def test_any_name_works(self):
        source = MONO.wav(noise(100))
        for name in ("ЗАПИСЬ 録音.WaV", "-dash.wav", os.fsdecode(b"caf\xe9.wav"), "a\nb%s.wav"):
            write(f"in/{name}", source)
        self.tacet("in", "-o", "out", "--report", "report.jsonl")
        self.assertEqual([name for name in tree("out") if name[0] != "."], tree("in"))
        self.assertEqual(len(report()), 4)

    def test_impossible_outputs_are_refused(self):
        write("in.wav", Format(channels=9, rate=44100).wav(noise(90)))
        write("mono.wav", Format(rate=44100).wav(noise(90)))
        self.tacet("in.wav", "out.flac", status=1, says="flac cannot hold 9-channel audio")
        self.tacet("in.wav", "out.m4a", status=1, says="aac cannot hold 9-channel audio")
        self.tacet("in.wav", "out.wma", status=1, says=r"cannot write \.wma")
        self.tacet("mono.wav", "out.wav", "--bitrate=96", status=1, says="is for lossy output")
        self.tacet("mono.wav", "out.mp3", "--bitrate=500", status=1, says="at most 320 kb/s")
        self.tacet("mono.wav", "out.wav", "--track=2", status=1, says="no sound track 2")
        for words in ([], ["--dry-run"]):
            self.tacet("mono.wav", "out.opus", *words, status=1, says="out.opus: .*sample rates")
        self.tacet("mono.wav", "out.flac", "--encoding", "float", status=1, says="cannot hold")
        self.assertEqual(tree(), ["in.wav", "mono.wav"])

    def test_bad_inputs_are_refused_with_the_cause(self):
        for source, cause in (
            (b"", "it is empty"),
            (b"Shopping list: tape, splicing block\n", "not a sound file"),
            (MONO.wav(noise(9))[:30], "."),
            (Format(rate=7999).wav(noise(9)), "7999 Hz, is outside 8000 to 192000"),
            (Format(rate=384000).wav(noise(9)), "384000 Hz, is outside"),
            (Format(channels=65).wav(noise(65)), "65 channels, and the limit is 64"),
            (Format(channels=9999).wav(b""), "9999 channels"),
            (Format(channels=0).wav(b""), "format chunk is damaged"),
            (Format(bits=64).wav(bytes(8)), "wider than 32 bits"),
            (MONO.wav(b"", before=[(b"JUNK", b"")] * 100001), "100,000 chunks"),
        ):
            write("in.wav", source)
            self.tacet("in.wav", "out.wav", status=1, says="^tacet: in.wav: .*" + cause)
        self.tacet("missing.wav", "out.wav", status=1, says="missing.wav: No such file")
        self.assertEqual(tree(), ["in.wav"])

    def test_every_run_gives_the_same_bytes(self):
        write("in.wav", MONO.wav(noise(9999)))
        for name in ("a.ogg", "a.opus", "a.mp3", "a.m4a", "a.mkv"):
            self.assertTrue(self.copy("in.wav", name) == self.copy("in.wav", name), name)

    def test_a_pipe_gets_the_bytes_that_a_file_gets(self):
        write("in.wav", MONO.wav(noise(9999)))
        for kind in ("mp3", "opus", "m4a"):
            piped = self.tacet("--reduction=0", "--model=voice", "in.wav", "-", "--format", kind)
            self.assertTrue(piped == self.copy("in.wav", f"out.{kind}"), kind)

    def test_pipes_give_what_files_give(self):
        source = MONO.wav(noise(2 * RATE), after=[(b"note", b"at the end")])
        wanted = self.clean(source)
        piped = self.tacet("-", "-", stdin=source)
        self.assertEqual(sorted(chunks_of(piped)), sorted(chunks_of(wanted)))
        for size in (0, 0x7FFFF000, 0xFFFFFFFF):
            endless = b"RIFF" + struct.pack("<I", size) + with_size(source, size)[8 : 44 + 4 * RATE]
            self.tacet("--force", "-", "out.wav", stdin=endless, says="^$")
            self.assertTrue(samples_of(read("out.wav")) == samples_of(wanted))
        for kind in ("wav", "flac", "aiff", "au"):
            command = f"sox -t s32 -r 48k -c 1 - -D -b 16 -t {kind} -"
            theirs = tool(*command.split(), stdin=raw("in.wav"))
            for answer in ("wav", "flac"):
                ours = self.tacet("-", "-", "--format", answer, stdin=theirs)
                self.assertTrue(
                    tool("sox", "-t", answer, "-", "-t", "s32", "-", stdin=ours) == raw("out.wav")
                )
        self.tacet("in.wav", "-", "--format", "aiff", status=1, says="a pipe cannot take aiff")


if __name__ == "__main__":
    unittest.main()
