"""A scratch home with its own display and servers, in which to run real hosts."""

import os
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, TypeVar

T = TypeVar("T")
Sink = IO[bytes] | int
PATIENCE_SECONDS = 120


def wait_for(what: str, probe: Callable[[], T | None]) -> T:
    """Returns the probe's first true result."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (result := probe()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"gave up waiting for {what}")
        time.sleep(0.1)
    return result


def stop(process: subprocess.Popen[bytes]) -> None:
    process.terminate()
    try:
        process.wait(20)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()


class Studio:
    def __init__(self, folder: Path, stack: ExitStack) -> None:
        self.folder = folder
        self.stack = stack
        # Nothing is inherited that could lead to the user's own display, bus or sound server.
        self.env = {
            "PATH": os.environ["PATH"],
            "LV2_PATH": os.environ["LV2_PATH"] + ":/usr/lib/lv2",
            "HOME": str(folder),
            "LC_ALL": "C.UTF-8",
            "NO_AT_BRIDGE": "1",
            "JACK_DEFAULT_SERVER": folder.name,
            "JACK_NO_START_SERVER": "1",
            "JACK_NO_AUDIO_RESERVATION": "1",
        }

    def spawn(self, command: Iterable[object], out: Sink, errors: Sink) -> subprocess.Popen[bytes]:
        """Starts a program, which is stopped at the end if it still runs."""
        words = [str(word) for word in command]
        process = subprocess.Popen(
            words, cwd=self.folder, env=self.env, stdin=subprocess.PIPE, stdout=out, stderr=errors
        )
        self.stack.callback(stop, process)
        return process

    def run(self, *command: object, check: bool = True) -> str:
        """Waits for a program, and returns what it printed."""
        process = self.spawn(command, subprocess.PIPE, subprocess.PIPE)
        output, errors = process.communicate(timeout=3 * PATIENCE_SECONDS)
        if check and process.returncode != 0:
            raise RuntimeError(f"{command}: {process.returncode}\n{(output + errors).decode()}")
        return output.decode(errors="replace")

    def start(self, log: str, *command: object) -> subprocess.Popen[bytes]:
        """Leaves a program running, and printing to the file `log`."""
        with (self.folder / log).open("wb") as output:
            return self.spawn(command, output, output)

    def lines(self, log: str) -> list[str]:
        """Returns the whole lines that a started program has printed so far."""
        return (self.folder / log).read_text(errors="replace").split("\n")[:-1]

    def start_display(self, size: str) -> None:
        options = f"-displayfd 1 -nolisten tcp -noreset -screen 0 {size}x24"
        self.start("display.log", "Xvfb", *options.split())
        numbers = wait_for("Xvfb", lambda: list(filter(str.isdigit, self.lines("display.log"))))
        self.env["DISPLAY"] = f":{numbers[0]}"

    def find_window(self, name: str) -> str:
        search = ["xdotool", "search", "--onlyvisible", "--name", name]
        return wait_for(name, lambda: self.run(*search, check=False).split())[0]


@contextmanager
def open_studio() -> Iterator[Studio]:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that the servers are stopped.
    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="tacet-"))
        yield Studio(Path(folder), stack)
