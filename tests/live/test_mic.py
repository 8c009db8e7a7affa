"""`tacet mic`, on both servers."""

import os
import re
import shlex
import shutil
import signal

import pytest
import sound
import soundfile
from rig import wait_for
from servers import HERE, LONG_BUFFER, Listener, PipeWire, Pulse

needs_pipewire = pytest.mark.skipif(
    os.environ.get("TACET_PIPEWIRE") != "true", reason="built without PipeWire"
)
AWKWARD = 'usb "mic" \\ } ] # 100% $HOME é'


@pytest.fixture(params=[pytest.param(PipeWire, marks=needs_pipewire), Pulse])
def server(rig, request):
    started = request.param(rig)
    started.plug("laptop", "Built-in Audio", channels=2)
    started.plug("usb", "USB Microphone")
    return started


@pytest.fixture
def pipewire(rig):
    return PipeWire(rig)


@pytest.fixture
def systemctl(rig):
    """Stands in for systemd, and returns the file in which its calls are noted."""
    program = rig.folder / "bin/systemctl"
    program.parent.mkdir()
    program.write_text('#!/bin/sh\necho "$*" >>"$0.calls"\n')
    program.chmod(0o755)
    rig.env["PATH"] = f"{program.parent}:{rig.env['PATH']}"
    return program.with_suffix(".calls")


def start(rig, *flags):
    mic = rig.start(rig.tacet, "mic", *LONG_BUFFER, *flags)
    mic.wait_to_say("Choose 'Tacet'")
    return mic


def test_it_offers_a_clean_source_and_takes_it_away(rig, server):
    before = server.contents()
    mic = start(rig, *sound.FLAGS)
    assert "Cleaning 'USB Microphone'" in mic.said() and "cannot load" not in mic.said()
    assert server.sources()["tacet"] == "Tacet"
    listener = server.listen("tacet")
    listener.expect(sound.assert_cleaned)

    changed = rig.run(rig.tacet, "mic", "--reduction", "0")
    assert changed.returncode == 0 and "Changed the controls" in changed.stderr
    listener.expect(sound.assert_untouched)
    for flags in [], ["--input", "laptop"]:
        second = rig.run(rig.tacet, "mic", *flags)
        assert second.returncode == 1 and "running already" in second.stderr

    listener.program.stop()
    assert mic.stop(signal.SIGINT) == 0
    wait_for(lambda: server.contents() == before, server.contents)


def test_a_stereo_microphone_is_chosen_by_name_and_takes_a_preset(rig, server):
    (rig.folder / "mine.preset").write_text("version = 1\nreduction = 10\neconomy = 0\n")
    mic = start(rig, "--input", "built-in", "--preset", "mine.preset")
    assert "Cleaning 'Built-in Audio'" in mic.said()
    server.unplug("usb")
    server.listen("tacet").expect(lambda heard: sound.assert_cleaned(heard, 10))


def test_a_wrong_or_ambiguous_name_gets_the_list(rig, server):
    for typed, cause in ("yeti", "no microphone matches"), ("i", "2 microphones match"):
        result = rig.run(rig.tacet, "mic", "--input", typed)
        assert result.returncode == 1 and cause in result.stderr
        assert "[Built-in Audio]" in result.stderr and "[USB Microphone]" in result.stderr
    assert re.search(r"^\* +\d+  usb ", rig.output(rig.tacet, "mic", "--list"), re.MULTILINE)
    assert "tacet" not in server.sources()


def test_it_goes_silent_while_unplugged_and_never_takes_another_microphone(rig, server):
    mic = start(rig, *sound.FLAGS)
    listener = server.listen("tacet")
    for turn in range(1, 4):
        server.unplug("usb")
        mic.wait_to_say("Waiting for the microphone", times=turn)
        assert sound.level_db(listener.take(0.5, after=1)) < -150
        assert "tacet" in server.sources()
        server.plug("usb", "USB Microphone")
        mic.wait_to_say("is back", times=turn)
    listener.expect(sound.assert_cleaned)


def test_it_can_start_before_the_microphone_is_there(rig, server):
    mic = rig.start(rig.tacet, "mic", "--input", "yeti", "--reconnect", *sound.FLAGS, *LONG_BUFFER)
    mic.wait_to_say("Waiting for the microphone")
    wait_for(lambda: "tacet" in server.sources(), "the source")
    server.plug("late", "Blue Yeti")
    mic.wait_to_say("Choose 'Tacet'")
    server.listen("tacet").expect(sound.assert_cleaned)


def test_a_kill_leaves_nothing_behind(rig, server):
    before = server.contents()
    start(rig).stop(signal.SIGKILL)
    wait_for(lambda: server.contents() == before, server.contents)


def test_a_killed_server_is_reported(rig, server):
    mic = start(rig)
    server.server.stop(signal.SIGKILL)
    assert mic.wait() == 1 and f"{type(server).__name__}" in mic.said().split("tacet: ")[-1]


@pytest.mark.parametrize("flag", ["--weights", "--profile"])
def test_what_a_filter_chain_cannot_take_is_used_all_the_same(rig, server, flag):
    def cleaned(*flags):
        rig.output(rig.tacet, "file", "--stream", "--force", *flags, "loop.wav", "out.wav")
        return soundfile.read(rig.folder / "out.wav")[0][-len(sound.noisy()) :]

    sound.write_loop(rig.folder / "loop.wav", repeats=2)
    soundfile.write(rig.folder / "loud.wav", 4 * (sound.noisy() - sound.speech()), sound.RATE)
    rig.output(rig.tacet, "learn", "loud.wav", "loud.profile")
    path = HERE / "../../presets/models/music.model" if flag == "--weights" else "loud.profile"
    start(rig, flag, path)
    expected, usual = cleaned(flag, path), cleaned()

    def check(heard):
        assert sound.distance_db(heard, expected) < sound.distance_db(heard, usual) - 1

    server.listen("tacet").expect(check)


def test_pulseaudios_microphone_is_open_only_while_a_program_listens(rig, pulse):
    start(rig)
    assert not pulse.is_in_use("usb")
    listener = pulse.listen("tacet")
    wait_for(lambda: pulse.is_in_use("usb"), "the microphone to open")
    listener.program.stop()
    wait_for(lambda: not pulse.is_in_use("usb"), "the microphone to close")


@needs_pipewire
@pytest.mark.parametrize("flags", [[], ["--seed", "1"]])
def test_pipewires_microphone_runs_only_while_a_program_listens(rig, pipewire, flags):
    def is_running():
        nodes = (node["info"] for node in pipewire.objects("Node"))
        return any(n["props"]["node.name"] == "usb" and n["state"] == "running" for n in nodes)

    pipewire.plug("usb", "USB Microphone", is_silent=True)
    start(rig, *flags)
    listener = pipewire.listen("tacet")
    wait_for(is_running, "the microphone to wake")
    listener.program.stop()
    wait_for(lambda: not is_running(), "the microphone to sleep")


def test_a_missing_channel_is_refused(rig, server):
    result = rig.run(rig.tacet, "mic", "--input", "laptop", "--channel", "3")
    assert result.returncode == 1 and "no such --channel" in result.stderr


@pytest.mark.parametrize(
    ("channels", "position", "number"), [(2, "front-left", "1"), (4, "front-right", "2")]
)
def test_on_pulseaudio_a_channel_is_taken_alone(rig, pulse, channels, position, number):
    pulse.plug("interface", "Interface", channels, only=position)
    start(rig, "--channel", number, "--reduction", "0")
    pulse.listen("tacet").expect(sound.assert_untouched)


@needs_pipewire
def test_on_pipewire_a_channel_is_taken_alone(rig, pipewire):
    pipewire.plug("interface", "Interface", channels=2)
    start(rig, "--channel", "2")
    wait_for(lambda: rig.output("pw-link", "-l").count("<- interface:capture_FR") == 2, "links")
    assert "<- interface:capture_FL" not in rig.output("pw-link", "-l")


@needs_pipewire
@pytest.mark.parametrize("flags", [[], ["--seed", "1"]])
def test_on_pipewire_it_adds_the_delay_that_it_states(rig, pipewire, flags):
    pipewire.plug("usb", "USB Microphone")
    mic = start(rig, "--reduction", "0", *flags)
    shape = ("--format=f32", "--rate=48000", "--channels=2", "-")
    both = Listener(rig, "pw-record", "--target=0", *shape)
    for source, side in ("usb", "FL"), ("tacet", "FR"):
        words = ("pw-link", f"{source}:capture_MONO", f"pw-record:input_{side}")
        wait_for(lambda: rig.run(*words).returncode == 0, "a link")  # noqa: B023
    raw, cleaned = both.take(4, start=2 * (both.frames() // 2 + sound.RATE)).reshape(-1, 2).T
    assert f"It adds {1000 * sound.lag(raw, cleaned) / sound.RATE:.1f} ms" in mic.said()


def test_with_no_server_it_says_what_is_needed(rig):
    result = rig.run(rig.tacet, "mic")
    assert result.returncode == 1 and "needs PipeWire, or PulseAudio" in result.stderr


@needs_pipewire
@pytest.mark.skipif(os.environ.get("TACET_SANITIZE") != "none", reason="needs a plain plugin")
def test_the_printed_configuration_works_with_an_awkward_name(rig, pipewire):
    pipewire.plug(AWKWARD, "Awkward")
    text = rig.output(rig.tacet, "mic", "--print-config", "--input", "awkward", *sound.FLAGS)
    pipewire.plug("other", "Other", is_silent=True)
    host = rig.folder / ".config/pipewire/host.conf"
    host.with_suffix(".conf.d").mkdir(parents=True)
    host.with_suffix(".conf.d").joinpath("tacet.conf").write_text(text)
    shutil.copy("/usr/share/pipewire/client.conf", host)
    rig.env["LV2_PATH"] = str(rig.tacet.parent / "../plugin/lv2")
    rig.start("pipewire", "-c", "host.conf")
    wait_for(lambda: "tacet" in pipewire.sources(), "the source")
    pipewire.listen("tacet").expect(sound.assert_cleaned)
    second = rig.run(rig.tacet, "mic")
    assert second.returncode == 1 and "already" in second.stderr


@pytest.mark.parametrize("flags", [["--seed", "3"], ["--channel", "2"]])
def test_a_printed_configuration_ignores_nothing(rig, flags):
    result = rig.run(rig.tacet, "mic", "--print-config", *flags)
    assert (result.returncode, result.stdout) == (1, "") and flags[0] in result.stderr


def test_the_installed_service_runs_and_can_be_removed(rig, server, systemctl):
    units = rig.folder / ".config/systemd/user"
    rig.output(rig.tacet, "mic", "--install", *sound.FLAGS, "--guard", "off")
    unit = (units / "default.target.wants/tacet-mic.service").read_text()
    assert "--user restart tacet-mic.service" in systemctl.read_text()
    program, *words = shlex.split(re.search("^ExecStart=(.*)", unit, re.MULTILINE)[1])
    assert (program, words[0]) == (f":{rig.tacet.resolve()}", "mic")
    assert {"--input=usb", "--guard=off"} <= set(words)
    start(rig, *words[1:])
    server.listen("tacet").expect(sound.assert_cleaned)

    rig.output(rig.tacet, "mic", "--uninstall")
    assert "--user stop tacet-mic.service" in systemctl.read_text()
    assert not list(units.rglob("tacet*"))


def test_a_name_in_the_service_stays_text(rig, systemctl):
    rig.output(rig.tacet, "mic", "--install", "--input", AWKWARD + "\nExecStop=x")
    unit = (rig.folder / ".config/systemd/user/tacet-mic.service").read_text()
    assert r'"--input=usb \"mic\" \\ } ] # 100%% $HOME \303\251\nExecStop=x"' + "\n" in unit


def test_a_service_of_the_users_own_is_left_alone(rig, systemctl):
    unit = rig.folder / ".config/systemd/user/tacet-mic.service"
    unit.parent.mkdir(parents=True)
    unit.write_text("mine")
    for flag in "--install", "--uninstall":
        assert rig.run(rig.tacet, "mic", flag).returncode == 1
    assert unit.read_text() == "mine" and not systemctl.exists()
