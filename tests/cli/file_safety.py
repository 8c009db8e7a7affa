"""Nothing is lost, and nothing unfinished looks finished."""

import os
import resource
import signal
import subprocess
import unittest

from file_support import MONO, RATE, SPEECH, TACET, FileTest, noise, read, tool, tree, write


def limit_size(size):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


def mode(path):
    return os.stat(path).st_mode & 0o777


def heed_ctrl_c():
    """A shell has its background jobs ignore it."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


class Safety(FileTest):
    def setUp(self):
        super().setUp()
        self.source = write("tapes/a.wav", MONO.wav(noise(RATE)))
        self.addCleanup(lambda: self.assertTrue(read("tapes/a.wav") == self.source))

    def test_an_input_is_never_overwritten(self):
        os.symlink("tapes/a.wav", "soft.wav")
        os.link("tapes/a.wav", "hard.wav")
        os.symlink("tapes", "alias")
        refusal = {"status": 1, "says": "never overwritten"}
        for path in (
            "tapes/a.wav",
            "./tapes/../tapes//a.wav",
            "soft.wav",
            "hard.wav",
            "alias/a.wav",
        ):
            self.tacet("--force", "tapes/a.wav", path, **refusal)
            self.tacet("--force", path, "tapes/a.wav", **refusal)
            for flag in ("--residual", "--plot", "--report"):
                self.tacet("--force", "tapes/a.wav", "out.wav", flag, path, **refusal)
        for folder in ("tapes", "alias", "new/../alias"):
            self.tacet("--force", "tapes", "-o", folder, **refusal)
        with open("tapes/a.wav", "r+b") as file:
            self.tacet("--force", "-", "tapes/a.wav", stdin=file, **refusal)
            self.tacet("tapes/a.wav", "-", stdout=file, **refusal)

    def test_no_command_overwrites_an_input(self):
        preset = write("my.preset", b"reduction = 7\n")
        write("speech/a.wav", read(SPEECH))
        for words in (
            "file -f tapes/a.wav out.wav --preset my.preset --plot my.preset",
            "sweep pruning -f --speech speech --noise tapes --preset my.preset --plot my.preset",
        ):
            result = subprocess.run([TACET, *words.split()], capture_output=True, text=True)
            self.assertEqual((result.returncode, read("my.preset")), (1, preset), result.stderr)
            self.assertIn("never overwritten", result.stderr)

    def test_one_file_is_not_written_over_another_input(self):
        write("tapes/a.flac", self.copy("tapes/a.wav", "a.flac"))
        words = ("--force", "a.flac", "tapes/a.wav", "--format", "wav", "-o", "tapes")
        self.tacet(*words, status=1, says="never overwritten")

    def test_recordings_in_the_output_folder_are_inputs_too(self):
        write("tapes/old/a.wav", self.source)
        self.tacet("--force", "tapes", "-o", "tapes/old", status=1, says="never overwritten")

    def test_only_what_the_journal_holds_is_an_earlier_output(self):
        original = write("tapes/noise/a.wav", MONO.wav(noise(999, seed=2)))
        self.tacet("tapes", "-o", "out")
        refusal = {"status": 1, "says": "never overwritten"}
        self.tacet("-f", "tapes", "-o", "out", "--residual", "tapes/noise", **refusal)
        for _ in range(2):
            self.tacet("-f", "tapes", "-o", "tapes/keep", says="^2 files")
        write("tapes/keep/a.wav", original)
        self.tacet("-f", "tapes", "-o", "tapes/keep", **refusal)
        self.assertTrue(read("tapes/noise/a.wav") == read("tapes/keep/a.wav") == original)

    def test_an_existing_output_needs_force(self):
        write("out.wav", b"precious")
        self.tacet("tapes/a.wav", "out.wav", status=1, says="out.wav: exists; --force")
        self.tacet("tapes/a.wav", "new.wav", "--residual", "out.wav", status=1, says="--force")
        self.tacet("tapes/a.wav", "new.wav", "--report", "out.wav", status=1, says="not a report")
        self.tacet("--force", "missing.wav", "out.wav", status=1)
        self.assertEqual((read("out.wav"), tree()), (b"precious", ["out.wav", "tapes/a.wav"]))
        self.tacet("--force", "tapes/a.wav", "out.wav")
        self.assertEqual(len(read("out.wav")), len(self.source))

    def test_a_link_is_written_through(self):
        write("real.wav", b"old")
        os.symlink("real.wav", "link.wav")
        self.tacet("--force", "tapes/a.wav", "link.wav")
        self.assertTrue(os.path.islink("link.wav") and read("real.wav").startswith(b"RIFF"))

    def test_a_private_input_gives_a_private_output(self):
        os.chmod("tapes/a.wav", 0o400)
        self.tacet("tapes/a.wav", "out.wav")
        self.assertEqual(os.stat("out.wav").st_mode & 0o777, 0o600)

        with open("tapes/a.wav", "rb") as file:
            self.tacet("-", "redirected.wav", stdin=file)
        tool(TACET, "learn", "tapes/a.wav", "noise.profile")
        self.assertEqual((mode("redirected.wav"), mode("noise.profile")), (0o600, 0o600))

    def test_a_private_folder_gives_a_private_folder(self):
        self.addCleanup(os.umask, os.umask(0o022))
        write("tapes/mine/deep/b.wav", MONO.wav(noise(99)))
        os.chmod("tapes", 0o750)
        os.chmod("tapes/mine", 0o700)
        self.tacet("tapes", "-o", "new/out/", "--residual", "removed")
        for top in ("new/out", "removed"):
            self.assertEqual((mode(top), mode(f"{top}/mine")), (0o750, 0o700))
        self.assertEqual(mode("new"), 0o755)
        self.tacet("tapes/mine", "-o", "new")
        self.assertEqual(mode("new/deep/b.wav"), 0o600)

    def test_another_group_gains_nothing(self):
        groups = {1} if os.geteuid() == 0 else set(os.getgroups()) - {os.getegid()}
        if not groups:
            self.skipTest("this user has only one group")
        self.addCleanup(os.umask, os.umask(0o002))
        for group, before, after in (
            (os.getegid(), 0o640, 0o640),
            (min(groups), 0o640, 0o600),
            (min(groups), 0o664, 0o644),
            (min(groups), 0o604, 0o600),
        ):
            os.chown("tapes/a.wav", -1, group)
            os.chmod("tapes/a.wav", before)
            self.copy("tapes/a.wav", "out.wav")
            self.assertEqual(mode("out.wav"), after)
            os.remove("out.wav")

    def test_a_shared_output_is_refused_before_any_work(self):
        write("more/a.wav", self.source)
        write("tapes/0.wav", self.source)
        clash = {"status": 1, "says": "would be written for both"}
        self.tacet("tapes/0.wav", "tapes/a.wav", "more/a.wav", "-o", "out", **clash)
        self.tacet("tapes", "-o", "out", "--residual", "./out/", **clash)
        self.tacet("tapes/a.wav", "-", "--residual", "-", **clash)
        self.copy("tapes/a.wav", "tapes/a.mp3")
        self.copy("tapes/a.wav", "tapes/a.flac")
        self.tacet("tapes", "-o", "out", **clash)
        self.assertFalse(os.path.exists("out"))

    def test_a_failed_write_leaves_nothing(self):
        for extension in ("wav", "flac", "aiff", "ogg", "mp3"):
            name = f"out.{extension}"
            self.tacet("tapes/a.wav", name)
            whole = read(name)
            for size in (10, len(whole) * 3 // 4):
                failure = {"status": 1, "says": f"{name}: File too", "preexec_fn": limit_size(size)}
                self.tacet("--force", "tapes/a.wav", name, **failure)
                self.assertTrue(read(name) == whole)
            os.remove(name)
            self.tacet("tapes/a.wav", name, **failure)
            self.assertEqual(tree(), ["tapes/a.wav"])
        with open("/dev/full", "wb") as full:
            self.tacet("tapes/a.wav", "-", stdout=full, status=1, says="output: No space left")
        self.tacet("tapes/a.wav", "nowhere/out.wav", status=1, says="nowhere/out.wav: No such")

    def start_half_way(self):
        """Returns a run that has written some output, and waits for more input."""
        source = MONO.wav(bytes(40 * RATE))
        words = [TACET, "file", "-q", "-", "out.wav", "--residual", "removed.flac"]
        child = subprocess.Popen(
            words, stdin=subprocess.PIPE, stderr=subprocess.PIPE, preexec_fn=heed_ctrl_c
        )
        child.stdin.write(source[:-2])
        child.stdin.flush()
        return child

    def test_a_signal_leaves_nothing_that_looks_finished(self):
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGKILL):
            with self.start_half_way() as child:
                child.send_signal(number)
                self.assertEqual(child.wait(), -number)
            left = [name for name in tree() if name != "tapes/a.wav"]
            may_be_left = number == signal.SIGKILL
            self.assertTrue(all(may_be_left and name.endswith(".partial") for name in left), left)

    def test_ctrl_c_on_a_whole_pipeline_leaves_nothing(self):
        with self.start_half_way() as child:
            child.send_signal(signal.SIGINT)
            child.stdin.close()
            self.assertEqual(child.wait(), -signal.SIGINT)
        self.assertEqual(tree(), ["tapes/a.wav"])

    def test_a_file_that_appears_meanwhile_is_not_replaced(self):
        with self.start_half_way() as child:
            write("out.wav", b"precious")
            self.assertIn(b"out.wav: File exists", child.communicate(bytes(2))[1])
        self.assertEqual((child.returncode, read("out.wav")), (1, b"precious"))


if __name__ == "__main__":
    unittest.main()
