"""Metadata is kept, brought up to date, or named as lost."""

import itertools
import struct
import unittest

from file_support import (
    MONO,
    TACET,
    FileTest,
    Format,
    chunks_of,
    noise,
    pack_chunks,
    read,
    samples_of,
    tool,
    unpack_chunks,
    write,
)

VERSION = tool(TACET, "--version").decode().split()[1]
TITLE = "Grüße 録音"
COVER = b"\x89PNG" + bytes(range(256)) * 300


def bext(loudness):
    start = b"Reel 7".ljust(338, b"\0") + struct.pack("<QH", 5 << 32 | 77, 2) + bytes(64)
    return start + struct.pack("<5h", *[loudness] * 5) + bytes(180) + b"A=ANALOGUE,M=mono\r\n" * 40


def with_history(chunk, bits=16, process="noise reduction"):
    line = f"A=PCM,F=48000,W={bits},M=mono,T=Tacet {VERSION}; {process}\r\n".encode()
    return chunk + line + bytes(len(chunk + line) % 2)


def cues(count):
    points = (struct.pack("<II4sIII", i, i * 3, b"data", 0, 0, i * 3) for i in range(1, count + 1))
    labels = [(b"labl", struct.pack("<I", i) + b"take %d\0" % i) for i in range(1, count + 1)]
    return [
        (b"cue ", struct.pack("<I", count) + b"".join(points)),
        (b"LIST", b"adtl" + pack_chunks(labels)),
    ]


def info(**tags):
    return b"LIST", b"INFO" + pack_chunks([(k.encode(), v + b"\0") for k, v in tags.items()])


def id3(*frames):
    body = b"".join(name + struct.pack(">IH", len(data), 0) + data for name, data in frames)
    return b"ID3\3\0\0" + bytes(len(body) >> shift & 0x7F for shift in (21, 14, 7, 0)) + body


def flac_blocks(data):
    blocks, at, is_last = {}, 4, False
    while not is_last:
        size = int.from_bytes(data[at + 1 : at + 4], "big")
        blocks.setdefault(data[at] & 0x7F, []).append(data[at + 4 : at + 4 + size])
        is_last, at = data[at] >= 0x80, at + 4 + size
    return blocks


def comments(name):
    return sorted(tool("soxi", "-a", name).decode().splitlines())


LOOP = (b"smpl", struct.pack("<15I", 0, 0, 20833, 60, 0, 0, 0, 1, 0, 1, 0, 10, 90, 0, 0))
TAG = id3(
    (b"TIT2", b"\1" + TITLE.encode("utf-16")),
    (b"TPE2", b"\0Choir"),
    (b"TXXX", b"\0SHELF\0B 12"),
    (b"COMM", b"\0eng\0one take"),
    (b"APIC", b"\0image/png\0\3front\0" + COVER),
)
TAG_AS_COMMENTS = ["ALBUMARTIST=Choir", "COMMENT=one take", "SHELF=B 12", f"TITLE={TITLE}"]


class Metadata(FileTest):
    def test_wav_chunks_are_kept_as_they_are_and_where_they_are(self):
        before = [(b"bext", bext(0x7FFF)), (b"iXML", b"<BWFXML/>"), (b"odd ", b"abc")]
        after = [*cues(300), LOOP, info(INAM=b"caf\xe9"), (b"id3 ", TAG), (b"zzzz", b"")]
        source = Format(bits=24).wav(noise(999), before, after)
        out = self.clean(source, "--residual", "removed.wav", says="^$")
        self.assertNotEqual(samples_of(out), samples_of(source))
        for result, process in ((out, "noise reduction"), (read("removed.wav"), "removed noise")):
            before[0] = (b"bext", with_history(bext(0x7FFF), 24, process))
            source = Format(bits=24).wav(noise(999), before, after)
            self.assertEqual(
                [(name, name == b"data" or body) for name, body in chunks_of(result)],
                [(name, name == b"data" or body) for name, body in chunks_of(source)],
            )

    def test_a_compressed_wav_keeps_its_chunks_in_a_batch(self):
        write("in.wav", MONO.wav(noise(9999)))
        tool("sox", "in.wav", "-e", "ima-adpcm", "adpcm.wav")
        mpeg = [(b"fmt ", Format(tag=0x55).chunk()), (b"mext", bytes(12))]
        mpeg.append((b"data", self.copy("in.wav", "in.mp3")))
        kept = [(b"bext", bext(0x7FFF)), (b"cart", b"0101News"), *cues(2)]
        for name, chunks in (("adpcm", chunks_of(read("adpcm.wav"))), ("mpeg", mpeg)):
            body = b"WAVE" + pack_chunks([*chunks, *kept])
            write(f"tapes/{name}.wav", b"RIFF" + struct.pack("<I", len(body)) + body)
            self.tacet("-q", f"tapes/{name}.wav", "-o", "out", says="^$")
            out = read(f"out/{name}.wav")
            self.assertEqual(chunks_of(out)[-3:], kept[1:])
            self.assertTrue(dict(chunks_of(out))[b"bext"].startswith(kept[0][1]))
            self.assertNotIn(b"mext", dict(chunks_of(out)))
            self.assertGreaterEqual(len(samples_of(out)), 9999)

    def test_a_missing_pad_byte_loses_no_chunk(self):
        source = MONO.wav(noise(10), [(b"odd ", b"abc")], [(b"more", b"x"), (b"last", b"yz")])
        sloppy = source.replace(b"abc\0", b"abc").replace(b"x\0last", b"xlast")
        self.assertEqual(self.clean(sloppy, "--reduction", "0"), source)

    def test_what_describes_the_old_samples_is_dropped(self):
        xml = b"<BWFXML><TAKE>3</TAKE><LOUDNESS><LOUDNESS_VALUE>-9</LOUDNESS_VALUE></LOUDNESS>"
        gain = id3((b"TIT2", b"\0Song"), (b"TXXX", b"\0replaygain_track_gain\0-3 dB"))
        stale = [(b"PEAK", bytes(16)), (b"MD5 ", bytes(16)), (b"levl", bytes(120))]
        source = MONO.wav(
            noise(99), [*stale, (b"bext", bext(-900)), (b"iXML", xml), (b"id3 ", gain)]
        )
        out = dict(chunks_of(self.clean(source, says="^$")))
        self.assertEqual(list(out), [b"fmt ", b"bext", b"iXML", b"id3 ", b"data"])
        self.assertEqual(out[b"bext"], with_history(bext(0x7FFF)))
        self.assertEqual(out[b"iXML"].rstrip(), b"<BWFXML><TAKE>3</TAKE>")
        self.assertIn(b"Song", out[b"id3 "])
        self.assertNotIn(b"replaygain", out[b"id3 "])

    def test_flac_keeps_every_comment_but_the_gains(self):
        write("in.wav", MONO.wav(noise(999)))
        kept = ["ARTIST=One", "ARTIST=Two", "shelf=B=12", f"TITLE={TITLE}"]
        words = [f"--add-comment={text}" for text in [*kept, "REPLAYGAIN_TRACK_PEAK=0.5"]]
        tool("sox", "in.wav", "--comment=", *words, "in.flac")
        for name in ("out.flac", "out.ogg"):
            self.tacet("in.flac", name, says="^$")
            self.assertEqual(comments(name), sorted(kept))

    def test_tags_and_pictures_pass_through_every_family(self):
        write("0.wav", MONO.wav(noise(9999), after=[(b"id3 ", TAG)]))
        names = ["0.wav", "1.flac", "2.flac", "3.ogg", "4.opus", "5.mp3", "6.mp3", "7.aiff"]
        names += ["8.aiff", "9.wav", "10.flac"]
        for source, target in itertools.pairwise(names):
            self.copy(source, target, says="^$")
        self.assertEqual(comments("10.flac"), TAG_AS_COMMENTS)
        (picture,) = flac_blocks(read("10.flac"))[6]
        self.assertEqual(picture[:26], b"\0\0\0\3\0\0\0\x09image/png\0\0\0\5front")
        self.assertTrue(picture.endswith(COVER))

    def test_mp3_keeps_its_tags_whole(self):
        write("in.wav", MONO.wav(noise(9999)))
        old_tag = b"TAG" + b"Cut short".ljust(30, b"\0") + b"Band".ljust(94, b"\0") + b"\xff"
        write("in.mp3", TAG + self.copy("in.wav", "bare.mp3") + old_tag)
        out = self.copy("in.mp3", "out.mp3", says="^$")
        self.assertTrue(out.startswith(TAG) and out.endswith(old_tag))
        self.assertEqual(len(samples_of(self.copy("out.mp3", "back.wav"))), 9999)
        self.copy("in.mp3", "out.flac", says="^$")
        self.assertEqual(comments("out.flac"), sorted([*TAG_AS_COMMENTS, "ARTIST=Band"]))

    def test_id3_around_another_format_is_neither_sound_nor_lost(self):
        source = write("in.wav", MONO.wav(noise(9999)))
        old_tag = b"TAG" + bytes(30) + b"Band".ljust(94, b"\0") + b"\xff"
        for kind, tail in (("wav", b""), ("aiff", b""), ("flac", old_tag)):
            write(f"tagged.{kind}", TAG + self.copy("in.wav", f"bare.{kind}") + tail)
            self.copy(f"tagged.{kind}", "out.flac", says="^$")
            self.assertEqual(
                comments("out.flac"),
                ["ALBUMARTIST=Choir"] + ["ARTIST=Band"] * bool(tail) + TAG_AS_COMMENTS[1:],
            )
            self.assertTrue(samples_of(self.copy("out.flac", "back.wav")) == samples_of(source))

    def test_info_tags_are_translated_both_ways(self):
        write("in.wav", Format(bits=8).wav(bytes(99), [info(INAM=b"caf\xe9", IART=b"Me")]))
        self.copy("in.wav", "out.flac", says="^$")
        self.assertEqual(comments("out.flac"), ["ARTIST=Me", "TITLE=café"])
        self.copy("out.flac", "first.caf", says="^$")
        self.copy("first.caf", "second.caf", says="^$")
        back = chunks_of(self.copy("second.caf", "back.wav", says="^$"))
        self.assertIn(info(INAM="café".encode(), IART=b"Me"), back)

    def test_bext_passes_through_every_family(self):
        texts = b"Reel 7".ljust(256, b"\0") + b"S" * 32 + b"R" * 32 + b"1971-05-0109:30:00"
        for umid in (b"", bytes(range(32)), bytes(range(192, 256))):
            fields = texts + struct.pack("<QH", 5 << 32 | 77, 1) + umid.ljust(254, b"\0")
            chunk = (b"bext", fields + b"A=ANALOGUE,M=mono\r\nA=PCM,F=48000\r\n")
            write("0.wav", MONO.wav(noise(999), [chunk]))
            names = ["0.wav", "1.w64", "2.aiff", "3.mp3", "4.opus", "5.caf", "6.flac", "7.wav"]
            for source, target in itertools.pairwise(names):
                self.copy(source, target, says="^$")
            self.assertIn(f"TIME_REFERENCE={5 << 32 | 77}", comments("6.flac"))
            ((name, body),) = chunks_of(read("7.wav"))[1:-1]
            self.assertEqual((name, body[: len(chunk[1])]), chunk)
            self.assertRegex(body[len(chunk[1]) :], rb"^(A=\w+,F=48000,.*; conversion\r\n)+\0?$")

    def test_coding_history_gains_a_line_only_when_the_samples_change(self):
        source = MONO.wav(noise(999), [(b"bext", bext(0x7FFF)[:602] + b"A=ANALOGUE\0\0\0\0")])
        self.assertEqual(self.clean(source, "--reduction=0"), source)
        wanted = with_history(bext(0x7FFF)[:602] + b"A=ANALOGUE\r\n")
        self.assertEqual(dict(chunks_of(self.clean(source)))[b"bext"], wanted)
        self.tacet("in.wav", "out.flac")
        self.assertIn(wanted[602:].rstrip(b"\0"), read("out.flac"))

    def test_flac_keeps_blocks_that_it_does_not_know(self):
        write("in.wav", MONO.wav(noise(999)))
        bare = self.copy("in.wav", "bare.flac")
        write("in.flac", bare[:42] + b"\x0a\0\0\3abc" + b"\x64\0\0\1z" + bare[42:])
        blocks = flac_blocks(self.copy("in.flac", "out.flac", says="^$"))
        self.assertEqual((blocks[10], blocks[100]), ([b"abc"], [b"z"]))
        self.copy("in.flac", "out.wav", says="not carried over to wav: the block 10, the block 100")

    def test_chapters_stay_valid_when_id3_is_rewritten(self):
        title = b"\0" + b"long " * 60
        inner = id3((b"TIT2", title))[10:]
        chapter, table = b"one\0" + bytes(16), b"toc\0\3\1one\0"
        gain = (b"TXXX", b"\0replaygain_track_gain\0-3 dB")
        tag = id3((b"CTOC", table + inner), (b"CHAP", chapter + inner), gain)
        write("in.wav", MONO.wav(noise(9999), after=[(b"id3 ", tag)]))
        out = self.copy("in.wav", "out.mp3")
        self.assertEqual(out[:4], b"ID3\4")
        for start in (chapter, table):
            self.assertIn(
                start + b"TIT2\0\0" + bytes(divmod(len(title), 128)) + b"\0\0" + title, out
            )

    def test_tags_that_do_not_fit_in_bext_stay_tags(self):
        write("in.wav", MONO.wav(noise(99)))
        misfits = ["ORIGINATOR=" + "x" * 33, "UMID=0x12"]
        for time, names in (("9", [b"bext", b"id3 "]), ("9 s", [b"id3 "])):
            kept = sorted([*misfits, f"TIME_REFERENCE={time}"])
            tool("sox", "in.wav", "--comment=", *(f"--add-comment={x}" for x in kept), "in.flac")
            out = chunks_of(self.copy("in.flac", "out.wav", says="^$"))
            self.assertEqual([name for name, _ in out[1:-1]], names)
            self.copy("out.wav", "back.flac", says="^$")
            self.assertEqual(comments("back.flac"), kept)

    def test_cues_become_markers_and_back(self):
        write("in.wav", MONO.wav(noise(999), after=cues(120)))
        marks = dict(chunks_of(self.copy("in.wav", "out.aiff", says="^$")))[b"MARK"]
        self.assertEqual(marks[:16], struct.pack(">HHIB7s", 120, 1, 3, 6, b"take 1"))
        back = chunks_of(self.copy("out.aiff", "back.wav", says="^$"))
        self.assertEqual(back[1:3], cues(120))

    def test_aiff_keeps_its_own_chunks(self):
        write("in.wav", MONO.wav(noise(99)))
        extra = [(b"APPL", b"stoc1"), (b"INST", bytes(20)), (b"NAME", b"Bell")]
        body = b"AIFF" + pack_chunks(extra + chunks_of(self.copy("in.wav", "bare.aiff")), ">")
        write("in.aiff", b"FORM" + struct.pack(">I", len(body)) + body)
        self.tacet("in.aiff", "out.aiff", says="^$")
        self.assertEqual(chunks_of(read("out.aiff"))[2:], extra)

    def test_channel_layout_survives(self):
        for channels, mask in ((6, 0x3F), (6, 0x60F), (4, 0x107), (2, 0x600), (3, 0)):
            form = Format(channels=channels, mask=mask)
            write("in.wav", form.wav(noise(12 * 9)))
            for name in ("out.flac", "out.aiff", "out.caf"):
                self.copy("in.wav", name, says="^$")
                back = self.copy(name, "back.wav", says="^$")
                self.assertEqual(unpack_chunks(back[12:])[0][1], form.chunk())
            form.bits = 24
            wider = self.copy("in.wav", "out.wav", "--encoding", "pcm24")
            self.assertEqual(chunks_of(wider)[0][1], form.chunk())

    def test_what_a_format_cannot_hold_is_named(self):
        chunks = [(b"bext", bext(0)), (b"iXML", b"<a/>"), *cues(2), LOOP, info(INAM=b"Bell")]
        write("in.wav", Format(channels=2, mask=0x600).wav(noise(98), chunks))
        said = "not carried over to flac: the iXML chunk, loops, cues\n"
        self.copy("in.wav", "out.flac", says=said)
        self.copy("in.wav", "out.au", says="the TITLE tag, cues, the channel layout\n")
        tool("sox", "out.au", "--comment", "Reel 7", "noted.au")
        self.copy("noted.au", "out.au", says="not carried over to au: the annotation")


if __name__ == "__main__":
    unittest.main()
