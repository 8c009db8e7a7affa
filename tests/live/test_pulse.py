"""`tacet live` on PulseAudio, the way that most desktops reach it."""

import re
import signal

import numpy as np
import sound
import soundfile
from rig import stall, wait_for
from servers import HERE, LONG_BUFFER


def delays(live):
    return [float(delay) for delay in re.findall(r"delay=(\S+)ms", live.said())]


def test_speech_comes_out_cleaner(rig, pulse):
    live = rig.start(rig.tacet, "live", "--monitor", *sound.FLAGS, *LONG_BUFFER)
    live.wait_to_say("Playing on 'default'")
    pulse.listen("speakers.monitor").expect(sound.assert_cleaned)


def test_with_no_arguments_it_listens_and_plays_nothing(rig, pulse):
    live = rig.start(rig.tacet, "live")
    live.wait_to_say("time=", times=2)
    assert int(re.findall(r"in=(\S+)dB", live.said())[-1]) > -40
    assert rig.output("pactl", "list", "short", "sink-inputs").count("\n") == 1  # The loop's.


def test_the_first_channel_is_not_mixed_with_the_second(rig, pulse):
    pulse.plug("interface", "Interface", channels=2, only="front-left")
    rig.output(rig.tacet, "live", "--channel", "1", "--record-raw", "raw.wav", "--seconds", "6")
    sound.assert_untouched(soundfile.read(rig.folder / "raw.wav")[0][sound.RATE :])


def test_one_live_input_of_two_keeps_its_level(rig, pulse):
    pulse.plug("interface", "Interface", channels=2, only="front-right")
    rig.output(rig.tacet, "live", "--record-raw", "raw.wav", "--seconds", "5")
    sound.assert_untouched(soundfile.read(rig.folder / "raw.wav")[0][sound.RATE :])


def test_the_worker_gets_a_model_that_can_be_read_only_once(rig, pulse):
    model = HERE / "../../presets/models/music.model"
    script = '"$0" live --weights <(cat "$1") --record clean.wav --record-raw raw.wav --seconds 2'
    rig.output("bash", "-c", script + " --encoding float", rig.tacet, model)
    rig.output(rig.tacet, "file", "--stream", "--weights", model, "raw.wav", "file.wav")
    live, file = (soundfile.read(rig.folder / name)[0] for name in ("clean.wav", "file.wav"))
    assert sound.level_db((live - file)[: 3 * sound.RATE // 2]) < sound.level_db(file) - 60


def test_the_delay_comes_back_after_stalls(rig, pulse):
    live = rig.start(rig.tacet, "live", "--monitor", *LONG_BUFFER)
    live.wait_to_say("time=", times=2)
    usual = delays(live)[-1]
    for _ in range(3):
        stall(live.worker(), 0.6)
        live.wait_to_say("time=", times=len(delays(live)) + 1)
    seen = len(delays(live))
    wait_for(lambda: any(delay < usual + 200 for delay in delays(live)[seen + 1 :]), live.said)
    assert int(re.findall(r"dropouts=(\d+)", live.said())[-1]) >= 3


def test_a_stall_costs_a_muted_recording_nothing(rig, pulse):
    # The loop's own player may run dry, so compare with another recording of the same source.
    witness = pulse.listen("usb")
    wait_for(witness.frames, "the witness")
    flags = ("--record-raw", "raw.wav", "--encoding", "float", "--seconds", "3")
    live = rig.start(rig.tacet, "live", *flags)
    live.wait_to_say("time=")
    stall(live.worker(), 0.4)
    assert live.wait() == 0
    witness.take(0.1, after=0.5)
    raw = soundfile.read(rig.folder / "raw.wav", dtype="float32")[0]
    assert (
        raw.any() and raw[sound.RATE // 4 :].tobytes() in np.fromfile(witness.path, "<f4").tobytes()
    )


def test_a_killed_server_is_reported_and_the_file_kept(rig, pulse):
    live = rig.start(rig.tacet, "live", "--monitor", "--record", "talk.wav", *LONG_BUFFER)
    live.wait_to_say("time=", times=2)
    pulse.server.stop(signal.SIGKILL)
    assert live.wait() == 1 and "'default'" in live.said().split("tacet: ")[1]
    kept = soundfile.read(rig.folder / "talk.wav")[0]
    cleaned = float(re.search(r"Cleaned (\S+) s", live.said())[1])
    assert abs(len(kept) / sound.RATE - cleaned) < 0.06 and kept.any()
