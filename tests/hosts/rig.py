"""A private home and runtime folder, and the processes started in it.

Every sound server and bus address points into that folder, or at a JACK server named after it, so
nothing here can reach the desktop's own.
"""

import contextlib
import ctypes
import os
import shutil
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

PATIENCE_SECONDS = 120

Found = TypeVar("Found")
Word = str | Path


def wait_for(
    find: Callable[[], Found | None], what: Callable[[], str] | str, pause: float = 0.05
) -> Found:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (found := find()):
        assert time.monotonic() < deadline, (
            f"waited for {what if isinstance(what, str) else what()}"
        )
        time.sleep(pause)
    return found


class Program:
    """A running process, with its messages in a file."""

    def __init__(self, process: "subprocess.Popen[bytes]", log: Path) -> None:
        self.process = process
        self.log = log

    def said(self) -> str:
        return self.log.read_text(errors="replace")

    def lines(self) -> list[str]:
        """The whole lines that it has printed so far."""
        return self.said().split("\n")[:-1]

    def wait_to_say(self, text: str, times: int = 1) -> None:
        def has_said() -> bool:
            has_ended = self.process.poll() is not None
            is_found = self.said().count(text) >= times
            assert is_found or not has_ended, f"ended without {text!r}:\n{self.said()}"
            return is_found

        wait_for(has_said, lambda: f"{text!r} in:\n{self.said()}")

    def wait(self) -> int:
        return self.process.wait(PATIENCE_SECONDS)

    def stop(self, number: int = signal.SIGTERM) -> int:
        self.process.send_signal(number)
        return self.wait()

    def worker(self) -> int | None:
        """The id of the process that holds tacet's audio stream."""
        for stat in Path("/proc").glob("[0-9]*/stat"):
            try:
                fields = stat.read_text().split()
            except OSError:
                continue
            if fields[1] == "(tacet-audio)" and int(fields[3]) == self.process.pid:
                return int(fields[0])
        return None


def stall(process: int, seconds: float) -> None:
    os.kill(process, signal.SIGSTOP)
    time.sleep(seconds)
    os.kill(process, signal.SIGCONT)


def cpu_seconds(process: int) -> float:
    """Includes the threads that have ended, as a stream's does at each restart."""
    clock = ctypes.c_int()
    assert ctypes.CDLL(None).clock_getcpuclockid(process, ctypes.byref(clock)) == 0
    return time.clock_gettime(clock.value)


class Rig:
    def __init__(self) -> None:
        # Audio breaks up less on a busy machine if it may run ahead of other work.
        with contextlib.suppress(PermissionError):
            os.setpriority(os.PRIO_PROCESS, 0, -10)
        # A runner's timeout must still stop the servers.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        # A socket's path must be short.
        self.folder = Path(tempfile.mkdtemp(prefix="tacet-", dir="/tmp"))
        self.programs: list[Program] = []
        self.last_steps: list[Callable[[], object]] = []
        kept = (
            "PATH",
            "ASAN_OPTIONS",
            "UBSAN_OPTIONS",
            "TSAN_OPTIONS",
            "LD_LIBRARY_PATH",
            "LV2_PATH",
        )
        self.env = {name: os.environ[name] for name in kept if name in os.environ} | {
            "HOME": str(self.folder),
            "XDG_RUNTIME_DIR": str(self.folder),
            "PIPEWIRE_RUNTIME_DIR": str(self.folder),
            "PIPEWIRE_REMOTE": f"{self.folder}/pipewire-0",
            "PULSE_SERVER": f"unix:{self.folder}/pulse-socket",
            "DBUS_SESSION_BUS_ADDRESS": f"unix:path={self.folder}/no-bus",
            "DBUS_SYSTEM_BUS_ADDRESS": f"unix:path={self.folder}/no-bus",
            "DISABLE_RTKIT": "1",
            "JACK_DEFAULT_SERVER": self.folder.name,
            "JACK_NO_START_SERVER": "1",
            "JACK_NO_AUDIO_RESERVATION": "1",
            # ALSA's and PipeWire's modules leak a little as they are unloaded.
            "LSAN_OPTIONS": "detect_leaks=0",
            "LANG": "C.UTF-8",
            "SHELL": "/bin/sh",
        }
        self.set_alsa("pcm.!default { type none }")

    @property
    def tacet(self) -> Path:
        return Path(os.environ["TACET"]).absolute()

    def set_alsa(self, text: str) -> None:
        (self.folder / ".asoundrc").write_text(text + "\n")

    def start(self, *words: Word, **more: Any) -> Program:
        log = self.folder / f"{len(self.programs)}-{Path(words[0]).name}.log"
        with log.open("wb") as file:
            streams: dict[str, Any] = {"stdin": subprocess.DEVNULL, "stdout": file, "stderr": file}
            process = subprocess.Popen(
                words,
                env=self.env,
                cwd=self.folder,
                start_new_session=True,
                **(streams | more),
            )
        self.programs.append(Program(process, log))
        return self.programs[-1]

    def run(self, *words: Word) -> "subprocess.CompletedProcess[str]":
        return subprocess.run(
            words,
            env=self.env,
            cwd=self.folder,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=PATIENCE_SECONDS,
            check=False,
        )

    def output(self, *words: Word) -> str:
        result = self.run(*words)
        assert result.returncode == 0, f"{words}: {result.stdout}{result.stderr}"
        return result.stdout

    def __enter__(self) -> "Rig":
        return self

    def __exit__(self, *_: object) -> None:
        for program in reversed(self.programs):
            program.process.terminate()
            try:
                program.process.wait(5)
            except subprocess.TimeoutExpired:
                program.stop(signal.SIGKILL)
        for step in self.last_steps:
            step()
        shutil.rmtree(self.folder)
