"""Damaged and unfinished recordings lose no sound unnoticed, and keep their timing."""

import random
import re
import struct
import unittest

from file_support import (
    MONO,
    RATE,
    FileTest,
    Format,
    chunks_of,
    error_db,
    noise,
    pack_chunks,
    report,
    samples_of,
    speech,
    tool,
    write,
)

# What precedes the size of a container's samples, that size's form, and what else it counts.
SIZES = {
    "wav": (b"data", "<I", 0),
    "w64": (b"data" + bytes.fromhex("f3acd3118cd100c04f8edb8a"), "<Q", 24),
    "aiff": (b"SSND", ">I", 8),
    "caf": (b"data", ">Q", 4),
    "au": (b".snd\0\0\0\x18", ">I", 0),
}


def with_size(data, kind, size):
    sign, form, excess = SIZES[kind]
    at = data.index(sign) + len(sign)
    return data[:at] + struct.pack(form, size + excess) + data[at + struct.calcsize(form) :]


def ogg_pages(data):
    pages = []
    while data:
        size = 27 + data[26] + sum(data[27 : 27 + data[26]])
        pages.append(bytearray(data[:size]))
        data = data[size:]
    return pages


def ogg_file(pages):
    table = []
    for value in range(256):
        value <<= 24
        for _ in range(8):
            value = value << 1 ^ (0x104C11DB7 if value >> 31 else 0)
        table.append(value)
    for page in pages:
        page[22:26], crc = bytes(4), 0
        for byte in page:
            crc = (crc << 8 & 0xFFFFFFFF) ^ table[crc >> 24 ^ byte]
        page[22:26] = struct.pack("<I", crc)
    return b"".join(pages)


class Damage(FileTest):
    def setUp(self):
        super().setUp()
        self.source = samples_of(write("in.wav", MONO.wav(speech() * 2)))

    def recover(self, kind, data, **expected):
        write(f"bad.{kind}", data)
        return samples_of(self.copy(f"bad.{kind}", "out.wav", "--format=wav", **expected))

    def hole(self):
        found = re.search(r"damaged from (\S+) to (\S+) s;", self.said)
        self.assertTrue(found, self.said)
        return [round(float(seconds) * RATE) for seconds in found.groups()]

    def test_truncated_inputs_are_cleaned_as_far_as_they_go(self):
        source = samples_of(write("in.wav", MONO.wav(noise(3 * RATE))))
        for kind in (*SIZES, "rf64", "flac", "ogg", "opus", "mp3", "mkv"):
            with self.subTest(kind):
                whole = self.copy("in.wav", f"whole.{kind}")
                said = rf"bad\.{kind}: .*truncated; cleaned the [12]\.\d+ s"
                out = self.recover(kind, whole[: len(whole) * 3 // 4], status=1, says=said)
                self.assertTrue(kind in ("ogg", "opus", "mp3") or out == source[: len(out)])

    def test_a_missing_or_stale_length_loses_nothing(self):
        for kind in SIZES:
            whole = self.copy("in.wav", f"whole.{kind}")
            for size in (0, 2048, 2 * len(self.source) - 4096):
                with self.subTest(kind=kind, size=size):
                    out = self.recover(kind, with_size(whole, kind, size), says="wrong length")
                    self.assertTrue(out == self.source)

    def test_nor_does_it_in_a_pipe_or_in_compressed_samples(self):
        wav = MONO.wav(self.source)
        for size in (0, 2048, 0x7FFFF000, 0xFFFFFFFF):
            stale = (
                b"RIFF"
                + struct.pack("<I", min(size + 36, 0xFFFFFFFF))
                + with_size(wav, "wav", size)[8:]
            )
            self.assertTrue(samples_of(self.copy("-", "out.wav", stdin=stale)) == self.source)
            self.assertTrue(self.recover("wav", stale) == self.source)
        adpcm = tool("sox", "in.wav", "-e", "ima-adpcm", "-t", "wav", "-")
        wanted = self.recover("wav", adpcm)
        for size in (0, 1024):
            self.assertTrue(self.recover("wav", with_size(adpcm, "wav", size)) == wanted)
        flac = self.copy("in.wav", "whole.flac")
        for frames in (0, 4096):
            out = self.recover("flac", flac[:22] + struct.pack(">I", frames) + flac[26:])
            self.assertTrue(out == self.source)

    def test_bytes_that_may_not_be_sound_are_left_out_and_reported(self):
        tails = (random.Random(1).randbytes(5000), b"Recorded at the old mill, 12 May. " * 9)
        for kind in SIZES:
            whole = self.copy("in.wav", f"whole.{kind}")
            for tail, said in (
                *((tail, "cannot be told from sound") for tail in tails),
                (whole, "several files are joined"),
            ):
                with self.subTest(kind=kind, said=said):
                    out = self.recover(kind, whole + tail, status=1, says=said)
                    self.assertTrue(out == self.source)
        wav = MONO.wav(self.source)
        self.copy("-", "out.wav", "--report=report.jsonl", stdin=wav + wav, status=1)
        self.assertEqual(report()["-"]["status"], "truncated")
        for tail in (bytes(999), b"TAG" + bytes(125)):
            self.assertTrue(self.recover("wav", wav + tail) == self.source)

    def test_flac_goes_on_past_damage(self):
        whole = self.copy("in.wav", "whole.flac")
        generator = random.Random(5)
        first = whole.index(b"\xff\xf8", 4096)
        places = [first, first + 40, len(whole) - 1]
        places += [generator.randrange(first, len(whole)) for _ in range(25)]
        for place in places:
            bad = bytearray(whole)
            bad[place] ^= 1 << generator.randrange(8)
            if place % 4 == 0 and place < len(whole) - 30000:
                bad[place : place + 9000] = bytes(generator.choice([0, 9000]))
            with self.subTest(place):
                out = self.recover("flac", bad, status=1)
                start, end = self.hole()
                self.assertEqual(len(out), len(self.source))
                self.assertLess(end - start, 4200 if len(bad) == len(whole) and place % 4 else RATE)
                start, end = max(start - 24, 0), end + 24
                self.assertTrue(out[:start] + out[end:] == self.source[:start] + self.source[end:])

    def test_a_hole_in_an_mp3_is_named_and_filled(self):
        whole = self.copy("in.wav", "whole.mp3", "--bitrate=128")
        frame = 384
        for data in (whole, whole[frame:]):
            wanted = self.recover("mp3", data, says="^$")
            for filler in (bytes(30 * frame), random.Random(2).randbytes(30 * frame)):
                out = self.recover(
                    "mp3", data[: 20 * frame] + filler + data[50 * frame :], status=1
                )
                start, end = self.hole()
                self.assertEqual(end - start, 30 * 1152)
                later = slice(end + RATE // 4, len(self.source))
                self.assertLess(error_db(out[later], wanted[later]), -60)
        tagged = b"ID3\3\0\0\0\0\x20\0" + bytes(4096) + whole[frame:]
        self.assertGreater(len(self.recover("mp3", tagged + tagged)), 2 * len(self.source))

    def test_mpeg_in_a_wav_ends_with_its_chunk(self):
        mp3 = self.copy("in.wav", "whole.mp3")
        write("other.wav", Format(rate=22050, channels=2).wav(noise(44100)))
        other = self.copy("other.wav", "other.mp3")
        chunks = [(b"fmt ", Format(tag=0x55).chunk()), (b"data", mp3), (b"more", other)]
        body = b"WAVE" + pack_chunks(chunks)
        out = self.recover("wav", b"RIFF" + struct.pack("<I", len(body)) + body, says="^$")
        self.assertEqual(len(out), len(self.source))

    def test_opus_that_players_open_is_read_whole(self):
        whole = self.copy("in.wav", "whole.opus")
        early, marked = ogg_pages(whole), ogg_pages(whole)
        for page in early[2:]:
            struct.pack_into("<q", page, 6, struct.unpack_from("<q", page, 6)[0] - 8)
        marked[2][5] |= 4
        for pages in (early, marked):
            out = self.recover("opus", ogg_file(pages), says="^$")
            self.assertAlmostEqual(len(out), len(self.source), delta=8)
            self.assertLess(error_db(out[: 2 * RATE], self.source[: 2 * RATE]), -15)

    def test_a_lost_ogg_page_is_named_and_filled(self):
        self.source = samples_of(write("in.wav", MONO.wav(speech() * 4)))
        for kind in ("ogg", "opus"):
            pages = ogg_pages(self.copy("in.wav", f"whole.{kind}"))
            pages[4][-9] ^= 1
            out = self.recover(kind, b"".join(pages), status=1, says="damaged .*from")
            self.assertAlmostEqual(len(out), len(self.source), delta=2048 * (kind == "ogg"))
        self.assertLess(error_db(out[-2 * RATE :], self.source[-2 * RATE :]), -15)

    def test_chained_ogg_is_not_cut_in_silence(self):
        whole = self.copy("in.wav", "a.ogg")
        out = self.recover("ogg", whole + whole, status=1, says="only the first is read")
        self.assertEqual(len(out), len(self.source))

    def test_opus_channels_that_are_not_speakers_stay_so(self):
        for channels, family in ((6, 255), (4, 2)):
            levels = [0.01 * 2**i for i in range(channels)]
            frames = [level * x for x in self.source[: RATE // 2] for level in levels]
            write("many.wav", Format(channels=channels, mask=0).wav(frames))
            pages = ogg_pages(self.copy("many.wav", "many.opus"))
            self.assertEqual(pages[0][28 + 18], 255)
            pages[0][28 + 18] = family
            write("many.opus", ogg_file(pages))
            self.assertEqual(self.copy("many.opus", "again.opus", says="^$")[28 + 18], family)
            self.tacet("-f", "--reduction=0", "--model=voice", "many.opus", "-o", "out")
            for out in (self.copy("again.opus", "out.wav"), self.copy("out/many.wav", "out.wav")):
                self.assertEqual(dict(chunks_of(out))[b"fmt "][20:24], bytes(4))
                self.assertLess(error_db(samples_of(out), frames), -10)


if __name__ == "__main__":
    unittest.main()
