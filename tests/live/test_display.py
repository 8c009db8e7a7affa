"""The terminal display, driven under tmux."""

import os
import re
import shlex
import signal

import pytest
import sound
import soundfile
from rig import wait_for
from servers import LONG_BUFFER, start_mic


class Screen:
    """A shell in a private tmux server. Unlike bash, dash mends no terminal after a command."""

    def __init__(self, rig):
        self.rig = rig
        self.words = ("tmux", "-S", rig.folder / "tmux", "-f", "/dev/null")
        rig.start(*self.words, "-D")
        wait_for((rig.folder / "tmux").exists, "tmux")
        self.tmux("new-session", "-d", "-x", "80", "-y", "24", "env PS1='$ ' dash -i")
        self.wait_to_show(r"^\$")
        self.tty = self.tmux("display-message", "-p", "#{pane_tty}").strip()
        self.usual_modes = self.modes()

    def tmux(self, *words):
        return self.rig.output(*self.words, *words)

    def modes(self):
        return self.rig.output("stty", "-g", "-F", self.tty)

    def text(self):
        return self.tmux("capture-pane", "-p")

    def press(self, *keys):
        self.tmux("send-keys", *keys)

    def run(self, *words):
        """Starts tacet, and returns its id once the display is up."""
        command = shlex.join(
            ["sh", "-c", 'echo $$ >pid; exec "$@"', "-", str(self.rig.tacet), *words]
        )
        self.press(f"clear; {command}; echo status $?.", "Enter")
        self.wait_to_show("^Running")
        return int((self.rig.folder / "pid").read_text())

    def wait_to_show(self, pattern):
        def find():
            return re.search(pattern, self.text(), re.MULTILINE)

        return wait_for(find, lambda: f"{pattern!r} in:\n{self.text()}")

    def assert_restored(self, status=r"\d+"):
        self.wait_to_show(rf"status {status}\.")
        assert self.modes() == self.usual_modes and "[q] quit" not in self.text()
        assert self.tmux("display-message", "-p", "#{cursor_flag} #{wrap_flag}") == "1 1\n"


@pytest.fixture
def screen(rig):
    return Screen(rig)


def test_it_shows_every_meter(jack, screen):
    screen.run("live")
    jack.feed("tacet:in_0")
    for meter in (
        r"^Input +\[\|+ *\] +-\d+ dB +SNR +-?\d+ dB$",
        r"^Output +\[\|+ *\] +-\d+ dB",
        r"^Voice +\[\|+ *\] +\d+ % +Connections +\d+ %$",
        r"^Music +\[[| ]+\] +\d+ %$",
        r"^Delay +20.7 ms \(Tacet 10.0 \+ devices 10.7\) +Repairs +0$",
        r"^CPU +\d+\.\d % +Dropouts +\d+$",
        "press p",
    ):
        screen.wait_to_show(meter)
    assert screen.text().count("[q] quit") == 1


def test_keys_change_the_display_and_the_sound(jack, screen):
    def heard():
        return jack.record(5, "tacet:out_0")[0][sound.RATE :]

    screen.run("live", "--reduction", "22", "--economy", "15", "--model", "voice")
    jack.feed("tacet:in_0")
    screen.press(
        "p", "-", "-", "-", "Down", "Down", "+", "Down", ">", "<", "<", "Left", "Left", "F5", "Home"
    )
    screen.wait_to_show(r"reduction 12 dB .* economy 0 % .*\n.*playback on")
    sound.assert_cleaned(heard(), 12)
    screen.press("b")
    screen.wait_to_show("bypass on")
    sound.assert_untouched(heard())
    screen.press("b", "p")
    for model in "deep", "music", "fine", "voice":
        screen.press("m")
        screen.wait_to_show(f"model {model}")
    assert not jack.record(1, "tacet:out_0")[0][sound.RATE // 2 :].any()
    screen.press("]", "]", "]", "[", "k")
    screen.wait_to_show("dereverb 6 dB .* keep music off")
    screen.press("n")
    screen.wait_to_show("learning the noise")
    jack.record(1, "tacet:out_0")
    screen.press("n")
    screen.wait_to_show("noise profile held")


def test_listening_to_the_noise_does_not_spoil_a_recording(rig, jack, screen):
    screen.run("live", "--monitor", "--record", "talk.wav", *sound.FLAGS)
    jack.feed("tacet:in_0")
    screen.press("l")
    screen.wait_to_show("listen on")
    removed = sound.measure(jack.record(6, "tacet:out_0")[0][2 * sound.RATE :])
    assert removed.pause_drop_db < 4 and removed.speech_change_db < -10
    screen.press("q")
    screen.assert_restored(0)
    sound.assert_cleaned(soundfile.read(rig.folder / "talk.wav")[0][-4 * sound.RATE :])


def test_the_key_opens_the_output_on_pulseaudio(pulse, screen):
    screen.run("live", *sound.FLAGS, *LONG_BUFFER)
    screen.press("p")
    screen.wait_to_show("playback on")
    pulse.listen("speakers.monitor").expect(sound.assert_cleaned)


@pytest.mark.parametrize("key", ["q", "C-c", "C-\\"])
def test_the_terminal_is_restored_after_a_key(jack, screen, key):
    screen.run("live")
    assert screen.modes() != screen.usual_modes
    screen.press(key)
    screen.assert_restored(0)


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGABRT, signal.SIGSEGV])
def test_the_terminal_is_restored_after_a_signal(jack, screen, number):
    os.kill(screen.run("live"), number)
    screen.assert_restored()


def test_the_terminal_is_restored_when_the_server_dies(jack, screen):
    screen.run("live")
    jack.server.stop(signal.SIGKILL)
    screen.assert_restored(1)
    screen.wait_to_show("stopped sending audio")


def test_a_suspended_job_gives_the_terminal_back_and_resumes(pulse, screen):
    screen.run("live", "--reduction", "22")
    screen.press("C-z")
    screen.assert_restored()
    screen.press("clear; sleep 2; fg; echo status $?.", "Enter")
    screen.wait_to_show(r"^Running(.*\n)*.*\[q\] quit")
    screen.press("+")
    screen.wait_to_show("reduction 24 dB")
    screen.press("q")
    screen.assert_restored(0)


def test_a_second_mic_shows_the_first_and_works_its_keys(rig, desktop, screen):
    desktop.plug("usb", "USB Microphone")
    start_mic(rig, *sound.FLAGS, "--reduction", "22")
    screen.run("mic")
    screen.wait_to_show(r"^Voice +\[\|{15}")
    assert "listen" not in screen.text()
    screen.press("-", "-", "-", "-", "-", "l", "q")
    screen.assert_restored(0)
    desktop.listen("tacet").expect(lambda heard: sound.assert_cleaned(heard, 12))
