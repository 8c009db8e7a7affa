"""Phone memos and video, made and checked with FFmpeg's programs."""

import json
import math
import os
import shutil
import statistics
import subprocess
import unittest

from file_ffmpeg import ffmpeg, tags
from file_support import (
    FLOAT,
    MONO,
    RATE,
    TACET,
    FileTest,
    Format,
    decode,
    level_db,
    noise,
    read,
    report,
    samples_of,
    tool,
    tree,
    write,
)

PICTURE = "-f lavfi -i testsrc=size=64x48:rate=10:duration=2"
CHAPTERS = b""";FFMETADATA1
title=Talk
[CHAPTER]
TIMEBASE=1/1000
START=0
END=700
title=One
[CHAPTER]
TIMEBASE=1/1000
START=700
END=2000
title=Two
"""
CLICK_SECONDS = 1.5


def show(name, entries, *words):
    return json.loads(tool("ffprobe", "-of", "json", "-show_entries", entries, *words, name))


def streams(name, key):
    return [stream.get(key) for stream in show(name, f"stream={key}")["streams"]]


def packets(name, kind):
    words = ("-select_streams", kind, "-show_data_hash", "crc32")
    return show(name, "packet=pts_time,data_hash", *words)["packets"]


def sound(name, track=0):
    return decode(ffmpeg(f"-i {name} -map 0:a:{track} -ac 1 -f f32le -"), FLOAT, 32)


def click_time(name):
    """Returns when the loudest sample is played. Matroska rounds each frame's time to 1 ms."""
    samples = sound(name)
    index = max(range(len(samples)), key=samples.__getitem__)
    estimates = []
    for frame in show(name, "frame=pts_time,nb_samples", "-select_streams", "a:0")["frames"]:
        if abs(index) < RATE // 10:
            estimates.append(float(frame["pts_time"]) + index / RATE)
        index -= frame["nb_samples"]
    return statistics.mean(estimates)


def bit_rate(name):
    sizes = show(name, "packet=size", "-select_streams", "a:0")["packets"]
    return sum(8 * int(packet["size"]) for packet in sizes) * RATE / len(sound(name))


class Video(FileTest):
    def setUp(self):
        super().setUp()
        samples = noise(2 * RATE)
        for i in range(-24, 25):
            samples[round(CLICK_SECONDS * RATE) + i] += 0.4 + 0.4 * math.cos(i * math.pi / 24)
        write("in.wav", MONO.wav(samples))

    def test_sound_stays_in_step_with_an_untouched_picture(self):
        for name, delay, flags in (
            ("a.mp4", 0, "-c:v libx264 -c:a aac"),
            ("b.mp4", 0.2345, "-c:v libx264 -c:a aac"),
            ("c.mov", 0, "-c:v mjpeg -c:a pcm_s24be"),
            ("d.mkv", 0, "-c:v libx264 -c:a aac"),
            ("e.mkv", 0.3, "-c:v mpeg4 -c:a ac3"),
            ("f.mkv", 0, "-c:v mpeg4 -c:a flac"),
            ("g.webm", 0, "-c:v libvpx -c:a libopus"),
            ("h.webm", 0, "-c:v libvpx -c:a libvorbis"),
            ("i.mkv", 0, "-c:v mpeg4 -c:a aac -af asetpts=PTS+gte(T\\,1)*0.3/TB"),
            ("j.mp4", 0, "-c:v mpeg4 -c:a aac -af asetpts=PTS*1.004"),
            ("k.mp4", 0, "-c:v mpeg4 -c:a libmp3lame -movflags frag_keyframe+empty_moov"),
        ):
            with self.subTest(name):
                ffmpeg(f"{PICTURE} -itsoffset {delay} -i in.wav {flags} {name}")
                self.copy(name, f"out-{name}", says="^$")
                self.assertEqual(streams(f"out-{name}", "codec_name"), streams(name, "codec_name"))
                self.assertEqual(packets(f"out-{name}", "v"), packets(name, "v"))
                self.assertAlmostEqual(click_time(f"out-{name}"), click_time(name), delta=0.001)

    def test_subtitles_chapters_tags_and_rotation_are_copied(self):
        write("words.srt", b"1\n00:00:00,500 --> 00:00:01,500\nHello\n")
        write("chapters.txt", CHAPTERS)
        inputs = f"{PICTURE} -i in.wav -i words.srt -i chapters.txt -map_metadata 3"
        flags = "-metadata:s:a language=deu -metadata creation_time=2020-05-01T10:00:00Z"
        attachment = "-attach words.srt -metadata:s:t mimetype=a/b"
        ffmpeg(f"{inputs} {flags} -c:v mpeg4 -c:a aac {attachment} in.mkv")
        ffmpeg(f"{inputs} {flags} -c:v mpeg4 -c:s mov_text flat.mp4")
        phone = "-movflags use_metadata_tags -metadata com.apple.quicktime.make=Pear"
        turned = "-map 0 -map -0:d -map_metadata 0 -c copy -metadata:s:v rotate=90"
        ffmpeg(f"-i flat.mp4 {turned} {phone} in.mp4")
        kept = (
            "stream=codec_name:stream_disposition:stream_side_data=rotation:stream_tags=language"
            ":chapter=start_time,end_time:chapter_tags"
            ":format_tags=title,com.apple.quicktime.make"
        )
        for kind in ("mkv", "mp4"):
            self.tacet("--model=voice", f"in.{kind}", f"out.{kind}", says="^$")
            self.assertEqual(show(f"out.{kind}", kept), show(f"in.{kind}", kept))
            self.assertEqual(packets(f"out.{kind}", "s"), packets(f"in.{kind}", "s"))
        self.assertIn("rotation", str(show("out.mp4", kept)))
        self.assertIn("2020-05-01", tags("out.mkv")["creation_time"])
        self.copy("in.mkv", "out.flac", says="over to flac: the video, the subtitles, the chapters")
        self.assertEqual(tags("out.flac")["title"], "Talk")
        self.tacet("in.mkv", "out.webm", status=1, says="webm cannot hold its mpeg4 video")

    def test_every_track_is_cleaned_or_those_named(self):
        write("hiss.wav", Format(rate=44100, channels=2).wav(noise(2 * 88200)))
        flags = "-map 0 -map 1 -map 2 -c:v mpeg4 -c:a:0 aac -c:a:1 flac"
        ffmpeg(f"{PICTURE} -i in.wav -i hiss.wav {flags} in.mkv")
        self.tacet("--model=voice", "-", "all.mkv", stdin=read("in.mkv"), says="^$")
        self.tacet("--model=voice", "in.mkv", "second.mkv", "--track=2", "--residual=removed.wav")
        for name, track in (("all.mkv", 0), ("all.mkv", 1), ("second.mkv", 1)):
            before, after = (sound(x, track)[RATE // 2 : RATE] for x in ("in.mkv", name))
            self.assertLess(level_db(after), level_db(before) - 6)
        self.assertEqual(packets("second.mkv", "a:0"), packets("in.mkv", "a:0"))
        self.assertEqual(len(samples_of(read("removed.wav"))), 2 * 88200)
        self.tacet("in.mkv", "out.wav", status=1, says="there are 2; choose one with --track")
        self.tacet("in.mkv", "out.mkv", "--track=1", "--track=3", status=1, says="no sound track 3")
        self.tacet("in.mkv", "out.mkv", "--track=0", status=2, says="from 1 to 64")

    def test_a_memo_keeps_its_length_tags_and_cover(self):
        ffmpeg(f"{PICTURE} -frames 1 cover.png")
        cover = "-i cover.png -map 0 -map 1 -c:v copy -disposition:v attached_pic"
        for codec in ("aac", "alac"):
            ffmpeg(f"-i in.wav {cover} -c:a {codec} -metadata title=Memo -metadata track=3 in.m4a")
            for name in ("out.m4a", "out.flac", "out.mp3"):
                self.assertIn(read("cover.png"), self.copy("in.m4a", name, says="^$"))
                self.assertEqual((tags(name)["title"], tags(name)["track"]), ("Memo", "3"))
                self.assertEqual(len(samples_of(self.copy(name, "back.wav"))), 2 * RATE)
            self.assertEqual(streams("out.m4a", "codec_name")[0], codec)
        self.assertTrue(sound("out.m4a") == sound("in.wav"))
        self.copy("out.flac", "again.m4a", says="not carried over to m4a: pictures")
        self.assertEqual(tags("again.m4a")["track"], "3")

    def test_bare_aac_is_not_made_late(self):
        ffmpeg("-i in.wav -write_id3v2 1 -metadata title=Memo in.aac")
        self.copy("in.aac", "out.aac", says="^$")
        self.assertAlmostEqual(click_time("out.aac"), click_time("in.aac"), delta=0.001)
        self.assertEqual(tags("out.aac")["title"], "Memo")

    def test_the_bit_rate_is_no_lower_unless_asked(self):
        for name, flags in (
            ("a.mp3", "-b:a 192k"),
            ("b.mp3", "-q:a 0 -write_xing 0"),
            ("c.m4a", "-b:a 160k"),
            ("d.opus", "-b:a 160k"),
            ("e.ogg", "-b:a 160k"),
            ("f.mkv", "-c:a aac -b:a 128k"),
        ):
            with self.subTest(name):
                ffmpeg(f"-i in.wav {flags} {name}")
                self.tacet("--model=voice", name, f"out-{name}")
                self.assertGreater(bit_rate(f"out-{name}"), 0.99 * bit_rate(name))
                self.tacet("-f", "--model=voice", name, f"out-{name}", "--bitrate=64")
                self.assertAlmostEqual(bit_rate(f"out-{name}"), 64000, delta=8000)

    def test_other_compressed_formats_are_read(self):
        for name, flags in (
            ("a.oga", "-c:a flac"),
            ("b.spx", "-ar 16000"),
            ("c.wma", ""),
            ("d.wv", ""),
            ("e.ac3", ""),
        ):
            ffmpeg(f"-i in.wav {flags} -metadata title=Old {name}")
            self.tacet("-q", "--reduction=0", "--model=voice", name, "-o", "out", says="^$")
            self.assertEqual(len(sound(f"out/{name[0]}.flac")), len(sound(name)))
        self.assertTrue(sound("out/a.flac") == sound("out/d.flac") == sound("in.wav"))
        self.assertEqual({tags(f"out/{name}.flac")["title"] for name in "abcd"}, {"Old"})

    def test_a_picture_that_is_left_behind_is_named(self):
        ffmpeg(f"{PICTURE} -i in.wav in.ogv")
        ffmpeg(f"{PICTURE} -i in.wav -c:v mpeg4 in.mp4")
        self.copy("in.ogv", "out.ogg", says="not carried over to ogg: the video")
        self.copy("in.mp4", "out.m4a", says=r"not carried over to m4a: stream 0 \(video\)")

    def test_a_cut_video_is_reported(self):
        for name, flags in (("in.mp4", "-movflags faststart"), ("in.mkv", "")):
            ffmpeg(f"{PICTURE} -i in.wav -c:v mpeg4 -c:a aac {flags} {name}")
            write(name, read(name)[: len(read(name)) * 2 // 3])
            self.copy(name, f"out-{name}", status=1, says="truncated; cleaned the")
        ffmpeg(f"{PICTURE} -c:v mpeg4 silent.mp4")
        self.tacet("silent.mp4", "out.mp4", status=1, says="silent.mp4: it has no sound")

    def test_a_playlist_opens_nothing(self):
        ffmpeg("-i in.wav -c:a aac -f mpegts part.mts")
        hls = b"#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXTINF:2,\npart.mts\n#EXT-X-ENDLIST\n"
        for text in (hls, b"ffconcat version 1.0\nfile part.mts\n"):
            write("list.mp4", text)
            self.tacet("list.mp4", "out.wav", status=1, says="list.mp4: ")
        self.copy("part.mts", "out.wav")

    def test_a_wav_does_not_load_ffmpeg(self):
        for name, loads in (("out.wav", False), ("out.flac", False), ("out.m4a", True)):
            self.copy("in.wav", name, env=os.environ | {"LD_DEBUG": "files"})
            self.assertEqual("libavformat" in self.said, loads)

    def test_outputs_are_written_without_proc(self):
        hide = ["unshare", "-rm", "sh", "-c", 'mount -t tmpfs none /proc && exec "$@"', "sh"]
        if subprocess.run([*hide, "true"], capture_output=True).returncode != 0:
            self.skipTest("this user may not make a mount namespace")
        for _ in range(2):
            tool(*hide, TACET, "file", "-f", "--reduction=0", "in.wav", "out.wav")
            self.assertEqual((tree(), read("out.wav")), (["in.wav", "out.wav"], read("in.wav")))

    def test_one_command_accounts_for_a_mixed_folder(self):
        for i in range(500):
            write(f"all/{i // 100}/{i}.wav", MONO.wav(noise(99, seed=i)))
        ffmpeg(f"{PICTURE} -i in.wav -c:v mpeg4 all/talk.mp4")
        ffmpeg("-i in.wav all/memo.m4a")
        ffmpeg("-i in.wav all/radio.aac")
        shutil.copy("in.wav", "all/notes.txt")
        write("all/cut.wav", read("in.wav")[:-1000])
        self.tacet("--model=voice", "all", "-o", "out", "--report=report.jsonl", status=1)
        odd = {"all/notes.txt": "ignored", "all/cut.wav": "truncated"}
        self.assertEqual(
            {path: line["status"] for path, line in report().items()},
            {f"all/{name}": "cleaned" for name in tree("all")} | odd,
        )
        self.assertEqual(tree("out")[-4:], ["cut.wav", "memo.m4a", "radio.flac", "talk.mp4"])


if __name__ == "__main__":
    unittest.main()
