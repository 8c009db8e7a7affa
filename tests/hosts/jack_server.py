"""A rig's own JACK server, with no sound card."""

from pathlib import Path

from rig import Rig, wait_for


class JackServer:
    """Synchronous, so that a late client delays the audio and loses none of it."""

    def __init__(self, rig: Rig, *driver_options: str) -> None:
        self.rig = rig
        self.name = rig.env["JACK_DEFAULT_SERVER"]
        self.driver = ("-d", "dummy", *driver_options)
        self.start()
        rig.last_steps.append(self.clean_up)

    def start(self) -> None:
        self.server = self.rig.start(
            "jackd", "-r", "-S", "-t", "2000", "-n", self.name, *self.driver
        )
        self.wait_for_port("system:playback_2")

    def clean_up(self) -> None:
        # A killed server keeps one of the machine's eight slots until its name is used again.
        if self.server.process.returncode != 0:
            self.start()
            self.server.stop()
        for leftover in Path("/dev/shm").glob(f"jack*_{self.name}_*"):
            leftover.unlink()

    def wait_for_port(self, port: str) -> None:
        def has_port() -> bool:
            assert self.server.process.poll() is None, self.server.said()
            return port in self.rig.run("jack_lsp").stdout.split()

        wait_for(has_port, port)
