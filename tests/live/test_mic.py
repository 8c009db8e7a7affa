"""`tacet mic`, on both servers."""

import json
import re
import shlex
import signal

import pytest
import sound
import soundfile
from rig import wait_for
from servers import HAS_PLAIN_PLUGIN, HERE, LONG_BUFFER, Listener, start_mic

AWKWARD = 'usb "mic" \\ } ] # 100% $HOME é'


@pytest.fixture
def server(desktop):
    desktop.plug("laptop", "Built-in Audio", channels=2)
    desktop.plug("usb", "USB Microphone")
    return desktop


def test_it_offers_a_clean_source_and_takes_it_away(rig, server):
    before = server.contents()
    mic = start_mic(rig, *sound.FLAGS)
    assert "Cleaning 'USB Microphone'" in mic.said() and "client-rt" not in mic.said()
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
    (rig.folder / "mine.preset").write_text(
        "version = 1\nreduction = 10\neconomy = 0\nmodel = voice\n"
    )
    mic = start_mic(rig, "--input", "built-in", "--preset", "mine.preset")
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
    mic = start_mic(rig, *sound.FLAGS)
    listener = server.listen("tacet")
    for turn in range(1, 4):
        server.unplug("usb")
        mic.wait_to_say("Waiting for the microphone", times=turn)
        assert sound.level_db(listener.take(0.5, after=1)) < -150
        assert "tacet" in server.sources()
        server.plug("usb", "USB Microphone")
        mic.wait_to_say("is back", times=turn)
    listener.expect(sound.assert_cleaned)


def test_a_caller_stays_when_the_only_microphone_comes_back(rig, desktop):
    desktop.play_tone()
    desktop.plug("usb", "USB Microphone")
    mic = start_mic(rig, *sound.FLAGS)
    listener = desktop.listen("tacet")
    listener.take(0.2, after=0.3)
    desktop.unplug("usb")
    mic.wait_to_say("Waiting for the microphone")
    listener.take(0.2, after=0.3)
    desktop.plug("usb", "USB Microphone")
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
    start_mic(rig).stop(signal.SIGKILL)
    wait_for(lambda: server.contents() == before, server.contents)


def test_a_killed_server_is_reported(rig, server):
    mic = start_mic(rig)
    server.server.stop(signal.SIGKILL)
    assert mic.wait() == 1 and f"{type(server).__name__}" in mic.said().split("tacet: ")[-1]


@pytest.mark.parametrize("flag", ["--weights", "--profile"])
def test_a_profile_or_model_file_is_used(rig, pulse, flag):
    def cleaned(*flags):
        rig.output(rig.tacet, "file", "--stream", "--force", *flags, "loop.wav", "out.wav")
        return soundfile.read(rig.folder / "out.wav")[0][-len(sound.noisy()) :]

    sound.write_loop(rig.folder / "loop.wav", repeats=2)
    soundfile.write(rig.folder / "faint.wav", (sound.noisy() - sound.speech()) / 20, sound.RATE)
    rig.output(rig.tacet, "learn", "faint.wav", "faint.profile")
    path = HERE / "../../presets/models/music.model" if flag == "--weights" else "faint.profile"
    # A speech model changes hardly more with a profile than with where its hops happen to fall.
    model = () if flag == "--weights" else ("--model", "music")
    start_mic(rig, *model, flag, path)
    expected, usual = cleaned(*model, flag, path), cleaned(*model)

    def check(heard):
        assert sound.distance_db(heard, expected) < sound.distance_db(heard, usual) - 1

    pulse.listen("tacet").expect(check)


def test_pulseaudios_microphone_is_open_only_while_a_program_listens(rig, pulse):
    start_mic(rig)
    assert not pulse.is_in_use("usb")
    listener = pulse.listen("tacet")
    wait_for(lambda: pulse.is_in_use("usb"), "the microphone to open")
    listener.program.stop()
    wait_for(lambda: not pulse.is_in_use("usb"), "the microphone to close")


def test_pipewires_microphone_runs_only_while_a_program_listens(rig, pipewire):
    def is_running():
        nodes = (node["info"] for node in pipewire.objects("Node"))
        return any(n["props"]["node.name"] == "usb" and n["state"] == "running" for n in nodes)

    pipewire.plug("usb", "USB Microphone", is_silent=True)
    start_mic(rig)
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
    start_mic(rig, "--channel", number, "--reduction", "0")
    pulse.listen("tacet").expect(sound.assert_untouched)


@pytest.mark.parametrize("position", ["front-left", "front-right"])
def test_one_live_input_of_two_keeps_its_level(rig, desktop, position):
    desktop.plug("interface", "Interface", channels=2, only=position)
    start_mic(rig, "--reduction", "0")
    desktop.listen("tacet").expect(sound.assert_untouched)


def test_on_pipewire_a_channel_is_taken_alone(rig, pipewire):
    pipewire.plug("interface", "Interface", channels=2)
    start_mic(rig, "--channel", "2")
    wait_for(lambda: rig.output("pw-link", "-l").count("<- interface:capture_FR") == 2, "links")
    assert "<- interface:capture_FL" not in rig.output("pw-link", "-l")


def test_on_pipewire_it_adds_the_delay_that_it_states(rig, pipewire):
    pipewire.plug("usb", "USB Microphone")
    mic = start_mic(rig, "--reduction", "0")
    both = Listener(rig, "pw-record", "--target=0", *pipewire.floats(2))
    for source, side in ("usb", "FL"), ("tacet", "FR"):
        words = ("pw-link", f"{source}:capture_MONO", f"pw-record:input_{side}")
        wait_for(lambda: rig.run(*words).returncode == 0, "a link")  # noqa: B023
    for model in "fine", "voice":
        rig.output(rig.tacet, "mic", "--model", model)
        first = 2 * (both.frames() // 2 + sound.RATE)
        raw, cleaned = both.take(2, start=first).reshape(-1, 2).T
        delay_ms = 1000 * sound.lag(raw, cleaned) / sound.RATE
        assert (
            json.loads(rig.output(rig.tacet, "mic", "--status", "--json"))["latency_ms"] == delay_ms
        )
        assert f"{delay_ms:.1f}" == re.findall(r"adds (\S+) ms", mic.said())[-1]


def test_on_pipewire_a_headset_can_be_traced_from_the_caller(rig, pipewire):
    """WirePlumber 0.5 follows these steps to find the headset that it must switch."""
    pipewire.plug("headset", "Headset", is_silent=True)
    start_mic(rig)
    nodes = {node["id"]: node["info"]["props"] for node in pipewire.objects("Node")}
    (group,) = (node["node.link-group"] for node in nodes.values() if node["node.name"] == "tacet")
    (capture,) = (
        number
        for number, node in nodes.items()
        if (node.get("node.link-group"), node.get("media.class")) == (group, "Stream/Input/Audio")
    )

    def feeders():
        links = (link["info"] for link in pipewire.objects("Link"))
        return {link["output-node-id"] for link in links if link["input-node-id"] == capture}

    assert [nodes[number]["node.name"] for number in wait_for(feeders, "a link")] == ["headset"]


def test_on_pipewire_a_headset_that_comes_back_brings_a_new_recorder_for_the_call(rig, pipewire):
    pipewire.add_node("speakers", "Audio/Sink", 1000)
    pipewire.plug("headset", "Headset", is_silent=True)
    mic = start_mic(rig)
    listener = pipewire.listen("tacet")
    wait_for(listener.frames, "the call")
    pipewire.unplug("headset")
    mic.wait_to_say("Waiting for the microphone")
    assert "tacet.meters" not in pipewire.contents()
    pipewire.plug("headset", "Headset", is_silent=True)
    wait_for(lambda: "-> tacet.meters" in rig.output("pw-link", "-l"), "the recorder")
    listener.program.stop()
    wait_for(lambda: "tacet.meters" not in pipewire.contents(), "the recorder to go")


def test_on_pipewire_an_internal_node_is_no_microphone(rig, pipewire):
    pipewire.add_node("raw", "Audio/Source/Internal", 3000)
    assert "raw" not in rig.output(rig.tacet, "mic", "--list")
    assert "no microphone was found" in rig.run(rig.tacet, "mic").stderr


def test_with_no_server_it_says_what_is_needed(rig):
    result = rig.run(rig.tacet, "mic")
    assert result.returncode == 1 and "needs PipeWire, or PulseAudio" in result.stderr


@pytest.mark.skipif(not HAS_PLAIN_PLUGIN, reason="needs the plugin, with no sanitizer")
def test_the_printed_configuration_works_with_an_awkward_name(rig, pipewire):
    pipewire.plug(AWKWARD, "Awkward")
    text = rig.output(rig.tacet, "mic", "--print-config", "--input", "awkward", *sound.FLAGS)
    pipewire.plug("other", "Other", is_silent=True)
    pipewire.load_configuration(text)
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
    start_mic(rig, *words[1:])
    server.listen("tacet").expect(sound.assert_cleaned)

    rig.output(rig.tacet, "mic", "--uninstall")
    assert "--user stop tacet-mic.service" in systemctl.read_text()
    assert not list(units.rglob("tacet*"))


def test_it_can_be_configured_while_it_is_the_default_source(rig, server, systemctl):
    mic = start_mic(rig, "--input", "usb")
    server.make_default("tacet")
    assert 'target.object = "usb"' in rig.output(rig.tacet, "mic", "--print-config")
    rig.output(rig.tacet, "mic", "--install")
    assert '"--input=usb"' in (rig.folder / ".config/systemd/user/tacet-mic.service").read_text()
    assert mic.stop() == 0
    start_mic(rig)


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
