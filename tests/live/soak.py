"""Runs `tacet live` beside a plain pass-through, and times how it meets trouble.

Usage: TACET=PROGRAM soak.py PASSTHROUGH [SECONDS], where SECONDS is the length of the long run.
"""

import os
import re
import signal
import statistics
import sys
import time
from pathlib import Path

import sound
from rig import Program, Rig, cpu_seconds, stall, wait_for
from servers import Jack, PipeWire, Pulse

BUFFER_MS = "30"
STALLS = 10


def field(program: Program, name: str) -> list[float]:
    return [float(value) for value in re.findall(rf"\b{name}=([\d.]+)", program.said())]


def resident_kb(process: int) -> int:
    return (
        int(Path(f"/proc/{process}/statm").read_text().split()[1])
        * os.sysconf("SC_PAGESIZE")
        // 1024
    )


def start_pair(rig: Rig, passthrough: str, seconds: int) -> dict[str, Program]:
    flags = ("--monitor", "--buffer", BUFFER_MS, "--record", "soak.wav", "--force")
    pair = {
        "tacet live": rig.start(rig.tacet, "live", *flags),
        "pass-through": rig.start(passthrough, str(2 * seconds), BUFFER_MS),
    }
    for program in pair.values():
        program.wait_to_say("time=", times=2)
    return pair


def long_run(rig: Rig, passthrough: str, seconds: int) -> None:
    pair = start_pair(rig, passthrough, seconds)
    live = pair["tacet live"]
    processes = live.process.pid, wait_for(live.worker, "the worker")
    # By then the recording has been once round its ring.
    time.sleep(10)
    early_kb = sum(map(resident_kb, processes))
    time.sleep(seconds - 10)
    print(f"  memory {early_kb} kB after 10 s, {sum(map(resident_kb, processes))} kB at the end")
    print(f"  CPU {100 * sum(map(cpu_seconds, processes)) / seconds:.1f} % of a core, in all")
    for name, program in pair.items():
        delays = field(program, "delay")
        first, last = statistics.median(delays[:10]), statistics.median(delays[-10:])
        dropouts = field(program, "dropouts")[-1]
        print(
            f"  {name}: {dropouts:.0f} dropouts, delay {first:.1f} ms at first, {last:.1f} at last"
        )
        program.stop()


def stalls(rig: Rig, passthrough: str) -> None:
    pair = start_pair(rig, passthrough, 3 * STALLS)
    usual = {name: field(program, "delay")[-1] for name, program in pair.items()}
    after: dict[str, list[float]] = {name: [] for name in pair}
    for _ in range(STALLS):
        for name, program in pair.items():
            # Just after a line, so that the next but one comes about a second after the stall.
            lines = len(field(program, "delay"))
            program.wait_to_say("delay=", times=lines + 1)
            time.sleep(0.75)
            stall(program.worker() or program.process.pid, 0.2)
            program.wait_to_say("delay=", times=lines + 3)
            after[name].append(field(program, "delay")[lines + 2])
    for name, program in pair.items():
        median, worst = statistics.median(after[name]), max(after[name])
        print(f"  {name}: delay {usual[name]:.1f} ms before {STALLS} stalls of 200 ms;", end=" ")
        print(f"1 s after each, median {median:.1f}, worst {worst:.1f}")
        program.stop()


def loss(rig: Rig, server: Program) -> None:
    live = rig.start(rig.tacet, "live", "--monitor", "--record", "loss.wav")
    live.wait_to_say("time=")
    start = time.monotonic()
    server.stop(signal.SIGKILL)
    status = live.wait()
    print(f"  exits {status}, {time.monotonic() - start:.2f} s after the server is killed")


def virtual_microphone(rig: Rig, server: PipeWire | Pulse) -> None:
    mic = rig.start(rig.tacet, "mic")
    mic.wait_to_say("Choose 'Tacet'")
    time.sleep(2)
    processes = [mic.process.pid, *filter(None, [mic.worker()])]
    before = sum(map(cpu_seconds, processes))
    time.sleep(5)
    print(
        f"  tacet mic: {100 * (sum(map(cpu_seconds, processes)) - before) / 5:.2f} % CPU while idle"
    )

    listener = server.listen("tacet")
    heard = listener.take(1, start=0)
    first_ms = 1000 * heard.nonzero()[0][0] / sound.RATE
    print(f"  tacet mic: sound {first_ms:.0f} ms after a program connects")
    server.unplug("usb")
    mic.wait_to_say("Waiting")
    listener.take(0.5)
    start = listener.frames()
    server.plug("usb", "USB Microphone")
    heard = listener.take(5, start=start)
    print(f"  tacet mic: sound {heard.nonzero()[0][0] / sound.RATE:.2f} s after a replug")
    listener.program.stop()
    mic.stop()


def main(passthrough: str, length: str = "30") -> None:
    seconds = max(int(length), 20)
    passthrough = str(Path(passthrough).absolute())
    with Rig() as rig:
        print(f"PulseAudio, {BUFFER_MS} ms buffers, {seconds} s")
        pulse = Pulse(rig)
        pulse.plug("usb", "USB Microphone")
        long_run(rig, passthrough, seconds)
        stalls(rig, passthrough)
        virtual_microphone(rig, pulse)
        loss(rig, pulse.server)
    with Rig() as rig:
        print("JACK")
        loss(rig, Jack(rig).server)
    with Rig() as rig:
        print("PipeWire")
        pipewire = PipeWire(rig)
        pipewire.plug("usb", "USB Microphone")
        virtual_microphone(rig, pipewire)


if __name__ == "__main__":
    main(*sys.argv[1:])
