"""Many files at once: the tree, the report and resuming."""

import json
import os
import pty
import signal
import subprocess
import time
import unittest

from file_support import (
    MONO,
    RATE,
    TACET,
    FileTest,
    Format,
    add,
    level_db,
    noise,
    read,
    report,
    samples_of,
    speech,
    tree,
    write,
)

JOURNAL = ".tacet-finished"
NAMES = ["1970/side a.wav", "1971/deep/er.wav", "1971/side a.wav", "top.wav"]


def empty_version_1_model():
    body, fnv = b"TACETNET\1\0\1\0" + bytes(27648), 0xCBF29CE484222325
    for byte in body:
        fnv = (fnv ^ byte) * 0x100000001B3 % 2**64
    return body + fnv.to_bytes(8, "little")


class Batch(FileTest):
    def setUp(self):
        super().setUp()
        for i, name in enumerate(NAMES):
            form = Format(rate=[8000, 22050, 44100, 48000][i], channels=1 + i % 2)
            samples = noise(form.rate * form.channels, 0.01 * (i + 1), seed=i)
            write(f"tapes/{name}", form.wav(samples, [(b"name", name.encode())]))

    def statuses(self, *words, **expected):
        write("report.jsonl", b"")
        self.tacet("tapes", "-o", "out", "--report", "report.jsonl", *words, **expected)
        return [report()[f"tapes/{name}"]["status"] for name in NAMES]

    def test_each_result_is_that_of_the_file_alone(self):
        for words in ([], ["--learn", "0:0.8"], ["--fault-rate", "0.01", "--seed", "5"]):
            for jobs in ("1", "3"):
                self.tacet("tapes", "-o", f"out{jobs}", "-fj", jobs, *words, says="4 cleaned")
            for name in NAMES:
                self.tacet("--force", f"tapes/{name}", "alone.wav", *words)
                self.assertTrue(read("alone.wav") == read(f"out1/{name}") == read(f"out3/{name}"))

    def test_the_tree_is_mirrored(self):
        self.tacet("tapes/", "-o", "out", "--residual", "removed")
        self.assertEqual((tree("out"), tree("removed")), ([JOURNAL, *NAMES], NAMES))
        self.tacet("tapes/1970", "tapes/1971/", "tapes/top.wav", "-o", "several/new")
        self.assertEqual(tree("several/new"), tree("out"))

    def test_an_output_folder_among_the_inputs_is_not_cleaned_again(self):
        for _ in range(2):
            self.tacet("tapes", "-o", "tapes/out", "--force", says="^4 files")

    def test_bad_files_are_named_and_the_rest_go_on(self):
        write("tapes/empty.wav", b"")
        write("tapes/cut.wav", MONO.wav(noise(RATE))[:-1000])
        write("tapes/phone.m4a", b"....ftypM4A ")
        write("tapes/notes.txt", b"not sound")
        write("tapes/._top.wav", b"resource fork")
        os.symlink("nowhere.wav", "tapes/link.wav")
        os.symlink("/nowhere", "tapes/disk")
        os.symlink("..", "tapes/1970/loop")
        self.assertEqual(self.statuses(status=1), ["cleaned"] * 4)
        self.assertIn("12 files: 4 cleaned, 1 truncated, 4 failed, 3 ignored.", self.said)
        for name, status, cause in (
            ("tapes/empty.wav", "failed", "it is empty"),
            ("tapes/cut.wav", "truncated", "truncated"),
            ("tapes/phone.m4a", "failed", "it cannot be read"),
            ("tapes/link.wav", "failed", "No such file"),
            ("tapes/disk", "failed", "No such file"),
        ):
            self.assertIn(f"{name}: {cause}", self.said)
            self.assertIn(cause, report()[name]["error"])
            self.assertEqual(report()[name]["status"], status)
        for name in ("tapes/notes.txt", "tapes/._top.wav", "tapes/1970/loop"):
            self.assertIn(f"Passing over {name}: ", self.said)
            self.assertEqual(report()[name]["status"], "ignored")
        self.assertEqual(tree("out"), sorted([JOURNAL, "cut.wav", *NAMES]))
        self.tacet("tapes", "-o", "out", "--resume", status=1, says="1 truncated, 4 skipped")

    def test_a_dry_run_writes_nothing(self):
        write("tapes/bad.wav", b"x")
        before = tree()
        listed = self.tacet("tapes", "-o", "out", "-n", "--report", "r", status=1, says="bad.wav")
        line = b"tapes/top.wav (wav pcm16, 48000 Hz, 2 ch, 1.0 s) -> out/top.wav (wav pcm16)"
        self.assertEqual(listed.splitlines()[3:], [line])
        self.assertEqual(tree(), before)
        self.assertFalse(os.path.exists("out"))

    def test_resume_skips_only_what_is_finished_from_the_same_input_and_settings(self):
        self.statuses()
        self.assertEqual(self.statuses(status=1, says="--force"), ["failed"] * 4)
        self.assertEqual(self.statuses("--resume"), ["skipped"] * 4)
        os.remove(f"out/{NAMES[0]}")
        for name in (f"tapes/{NAMES[1]}", f"out/{NAMES[2]}"):
            times = os.stat(name)
            write(name, read(name)[:-2] + b"\x55\x55")
            os.utime(name, ns=(times.st_atime_ns, times.st_mtime_ns))
        self.assertEqual(
            self.statuses("--resume", status=1), ["cleaned", "failed", "failed", "skipped"]
        )
        self.assertEqual(
            self.statuses("--resume", "--force"), ["skipped", "cleaned", "cleaned", "skipped"]
        )
        for change in ("--reduction=8", "--stream", "--learn=0:1", "--encoding=float"):
            self.assertEqual(self.statuses("--resume", change, status=1), ["failed"] * 4)
        self.assertEqual(self.statuses("--resume", "--residual", "removed"), ["cleaned"] * 4)

    def test_resume_survives_half_a_line_in_the_journal(self):
        write(f"out/{JOURNAL}", b"v1:0123")
        self.statuses()
        self.assertEqual(self.statuses("--resume"), ["skipped"] * 4)

    def test_no_output_is_there_without_its_line_in_the_journal(self):
        os.makedirs(f"out/{JOURNAL}")
        words = ("tapes/top.wav", "-o", "out", "--plot", "out", "--resume")
        self.tacet(*words, status=1, says=JOURNAL)
        self.assertEqual(tree("out"), [])
        os.rmdir(f"out/{JOURNAL}")
        self.tacet(*words, says="1 cleaned")

    def stop_a_run(self, number):
        """Returns the outputs that the report calls cleaned, and those that are there."""
        for i in range(100):
            write(f"many/{i}.wav", MONO.wav(noise(9)))
        words = [TACET, "file", "-q", "--model=voice", "many", "-o", "out", "--report", "-"]
        # Nothing reads the report, so a run that did not wait for it would get ahead of it.
        with subprocess.Popen(
            words, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, pipesize=4096
        ) as child:
            while len(tree("out")) < 3 and child.poll() is None:
                time.sleep(0.01)
            time.sleep(0.3)
            child.send_signal(number)
            lines = [json.loads(line) for line in child.stdout]
        self.assertEqual(child.returncode, -number)
        return (
            {line["output"]["path"] for line in lines if line["status"] == "cleaned"},
            {f"out/{name}" for name in tree("out") if name[0] != "."},
        )

    def test_an_interrupted_run_reports_every_file_that_it_finished(self):
        self.assertEqual(*self.stop_a_run(signal.SIGTERM))

    def test_so_does_a_killed_one(self):
        self.assertGreaterEqual(*self.stop_a_run(signal.SIGKILL))

    def test_two_resumed_runs_share_a_folder(self):
        for i in range(40):
            write(f"many/{i}.wav", MONO.wav(noise(999, seed=i)))
        words = [TACET, "file", "-q", "--model=voice", "many", "--resume", "--report=both.jsonl"]
        children = [subprocess.Popen([*words, "-o", folder]) for folder in ("out", "./out/")]
        self.assertEqual([child.wait() for child in children], [0, 0])
        lines = [json.loads(line) for line in read("both.jsonl").splitlines()]
        self.assertEqual(
            sorted((line["input"]["path"], line["status"]) for line in lines),
            sorted(
                (f"many/{n}", status) for n in tree("many") for status in ("cleaned", "skipped")
            ),
        )

    def test_a_journal_that_version_0_2_wrote_is_understood(self):
        write("my.model", empty_version_1_model())
        write("old/out/a.wav", write("old/a.wav", MONO.wav(bytes(range(100)))))
        write(f"old/out/{JOURNAL}", b"v1:e79d011410cdd6c1989e0050ee2d1a44\n")
        words = ("--weights=my.model", "--reduction=0", "--no-keep-music")
        self.tacet("old", "-o", "old/out", "--resume", *words, says="^1 file: 1 skipped")

    def test_the_report_tells_settings_and_measurements(self):
        clean = speech() * 2
        for name, level in (("quiet.wav", 0.002), ("loud.wav", 0.05)):
            write(name, MONO.wav(add(clean, noise(len(clean), level))))
            self.tacet(name, "-f", "out.wav", "--reduction", "12", "--report", "report.jsonl")
        quiet, loud = report()["quiet.wav"], report()["loud.wav"]
        self.assertEqual((loud["settings"]["reduction"], loud["settings"]["model"]), (12, "fine"))
        self.assertEqual((loud["rate"], loud["frames"], loud["error"]), (RATE, len(clean), None))
        self.assertGreater(quiet["snr"], loud["snr"] + 10)
        self.assertNotEqual(loud["input"]["xxh128"], loud["output"]["xxh128"])

    def test_the_report_tells_the_noise_before_and_after(self):
        clean = [0.0] * RATE + speech()
        edit = [0.0] * RATE
        write("talk.wav", MONO.wav(add(clean, noise(len(clean), 0.01)) + edit))
        write("hiss.wav", Format(channels=2).wav(noise(4 * RATE, 0.001)))
        write("silence.wav", MONO.wav(edit))
        names = ("talk.wav", "hiss.wav", "silence.wav")
        self.tacet(*names, "-o", "out", "--reduction=8", "--report=report.jsonl")
        talk, hiss, silence = (report()[name] for name in names)
        self.assertAlmostEqual(talk["noise_before"], -40, delta=0.5)
        self.assertAlmostEqual(talk["noise_after"], -48, delta=3)
        self.assertAlmostEqual(hiss["noise_before"], -60, delta=0.5)
        wanted = level_db(samples_of(read("out/hiss.wav")))
        self.assertAlmostEqual(hiss["noise_after"], wanted, delta=1)
        self.assertEqual((silence["noise_before"], silence["noise_after"]), (None, None))

        write("cut.wav", read("talk.wav")[:-1000])
        planned = json.loads(self.tacet("-n", "cut.wav", "out.wav", "--report=-", status=1))
        self.assertEqual((planned["noise_before"], planned["clipped"]), (None, None))

    def test_a_terminal_shows_progress(self):
        terminal, its_other_end = pty.openpty()
        self.addCleanup(os.close, terminal)
        source = MONO.wav(bytes(60 * RATE))  # Half of it outlasts priming.
        words = [TACET, "file", "-", "out.wav"]
        with subprocess.Popen(words, stdin=subprocess.PIPE, stderr=its_other_end) as child:
            os.close(its_other_end)
            child.stdin.write(source[: len(source) // 2])
            child.stdin.flush()
            shown, deadline = b"", time.monotonic() + 60
            while b" left" not in shown and time.monotonic() < deadline:
                shown += os.read(terminal, 1000)
        self.assertRegex(shown, rb"\[#+-+\] \d+%, \d+:\d\d left")

    def test_wrong_usage_is_explained(self):
        self.tacet("tapes", "out", status=2, says="-o DIR")
        self.tacet("a.wav", "b.wav", "c.wav", status=2, says="-o DIR")
        self.tacet("tapes/top.wav", "-o", "clean.wav", status=2, says="must be a folder")
        self.tacet("-", "-o", "out", status=2, says="standard input")
        os.mkdir("nothing")
        self.tacet("nothing", "-o", "out", status=1, says="no sound files")


if __name__ == "__main__":
    unittest.main()
