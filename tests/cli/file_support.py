"""Makes and reads sound files for the tests of `tacet file`, with no help from Tacet's own code."""

import json
import math
import os
import random
import struct
import subprocess
import tempfile
import unittest
import wave
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

TACET = os.path.abspath(os.environ["TACET"])
SPEECH = "/usr/share/sounds/alsa/Front_Center.wav"
RATE = 48000
PCM, FLOAT, EXTENSIBLE = 1, 3, 0xFFFE
GUID_TAIL = bytes.fromhex("00001000800000aa00389b71")

Chunks = Sequence[tuple[bytes, bytes]]


def noise(count: int, level: float = 0.02, seed: int = 1) -> list[float]:
    generator = random.Random(seed)
    return [generator.gauss(0, level) for _ in range(count)]


def speech(path: Path | str = SPEECH) -> list[float]:
    with wave.open(str(path)) as file:
        return decode(file.readframes(file.getnframes()), PCM, 16)


def add(a: list[float], b: list[float]) -> list[float]:
    return [x + y for x, y in zip(a, b, strict=True)]


def level_db(samples: list[float]) -> float:
    return 10 * math.log10(sum(x * x for x in samples) / len(samples) + 1e-30)


def error_db(actual: list[float], wanted: list[float]) -> float:
    return level_db(add(actual, [-x for x in wanted])) - level_db(wanted)


def encode(samples: list[float], tag: int, bits: int) -> bytes:
    if tag == FLOAT:
        return struct.pack(f"<{len(samples)}{'f' if bits == 32 else 'd'}", *samples)
    scale = 1 << (bits - 1)
    whole = (max(-scale, min(scale - 1, round(x * scale))) for x in samples)
    return b"".join(n.to_bytes(bits // 8, "little", signed=True) for n in whole)


def decode(data: bytes, tag: int, bits: int) -> list[float]:
    width = bits // 8
    if tag == FLOAT:
        return list(struct.unpack(f"<{len(data) // width}{'f' if bits == 32 else 'd'}", data))
    pieces = (data[i : i + width] for i in range(0, len(data), width))
    return [int.from_bytes(piece, "little", signed=True) / (1 << (bits - 1)) for piece in pieces]


def pack_chunks(chunks: Chunks, order: str = "<") -> bytes:
    return b"".join(
        name + struct.pack(order + "I", len(body)) + body + bytes(len(body) % 2)
        for name, body in chunks
    )


def unpack_chunks(data: bytes, order: str = "<") -> Chunks:
    chunks, at = [], 0
    while at < len(data):
        (size,) = struct.unpack_from(order + "I", data, at + 4)
        chunks.append((data[at : at + 4], data[at + 8 : at + 8 + size]))
        at += 8 + size + size % 2
    return chunks


def chunks_of(data: bytes) -> Chunks:
    """Splits a WAV or AIFF file, whose header must give its true size."""
    order = "<" if data.startswith(b"RIFF") else ">"
    assert struct.unpack_from(order + "I", data, 4)[0] == len(data) - 8
    return unpack_chunks(data[12:], order)


@dataclass
class Format:
    rate: int = RATE
    channels: int = 1
    bits: int = 16
    tag: int = PCM
    mask: int | None = None  # Any mask makes the file extensible.
    valid_bits: int = 0
    order: str = "<"

    def chunk(self) -> bytes:
        frame = self.channels * self.bits // 8
        tag = self.tag if self.mask is None else EXTENSIBLE
        fields = (tag, self.channels, self.rate, self.rate * frame, frame, self.bits)
        body = struct.pack(self.order + "HHIIHH", *fields)
        if self.mask is not None:
            body += struct.pack("<HHII", 22, self.valid_bits or self.bits, self.mask, self.tag)
            body += GUID_TAIL
        return body

    def wav(self, data: bytes | list[float], before: Chunks = (), after: Chunks = ()) -> bytes:
        data = data if isinstance(data, bytes) else encode(data, self.tag, self.bits)
        chunks = [(b"fmt ", self.chunk()), *before, (b"data", data), *after]
        body = b"WAVE" + pack_chunks(chunks, self.order)
        magic = b"RIFF" if self.order == "<" else b"RIFX"
        return magic + struct.pack(self.order + "I", len(body)) + body


MONO = Format()
MONO_FLOAT = Format(bits=32, tag=FLOAT)


def samples_of(data: bytes) -> list[float]:
    chunks = dict(unpack_chunks(data[12:]))
    tag, bits = struct.unpack_from("<H12xH", chunks[b"fmt "])
    tag = chunks[b"fmt "][24] if tag == EXTENSIBLE else tag
    return decode(chunks[b"data"], tag, bits)


def write(name: str, data: bytes) -> bytes:
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(data)
    return data


def read(name: str) -> bytes:
    return Path(name).read_bytes()


def tree(folder: str = ".") -> list[str]:
    """Lists every file under a folder, hidden ones too."""
    return sorted(str(p.relative_to(folder)) for p in Path(folder).rglob("*") if p.is_file())


def report(name: str = "report.jsonl") -> dict[str, Any]:
    lines = (json.loads(line) for line in Path(name).read_text("utf-8").splitlines())
    return {line["input"]["path"]: line for line in lines}


def tool(*words: str, stdin: bytes = b"") -> bytes:
    return subprocess.run(words, input=stdin, capture_output=True, check=True).stdout


class FileTest(unittest.TestCase):
    """Runs each test in an empty folder."""

    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(folder.name)

    def tacet(
        self, *words: str, status: int = 0, says: str = "", stdin: Any = b"", **options: Any
    ) -> bytes:
        """Runs `tacet file`, and returns its standard output. Leaves its messages in `said`."""
        options.setdefault("stdout", subprocess.PIPE)
        options["input" if isinstance(stdin, bytes) else "stdin"] = stdin
        result = subprocess.run([TACET, "file", *words], stderr=subprocess.PIPE, **options)
        self.said = result.stderr.decode(errors="replace")
        self.assertEqual(result.returncode, status, self.said)
        if says:
            self.assertRegex(self.said, says)
        return result.stdout or b""

    def clean(self, data: bytes, *words: str, **expected: Any) -> bytes:
        """Cleans a WAV file into another."""
        write("in.wav", data)
        self.tacet("--force", "in.wav", "out.wav", *words, **expected)
        return read("out.wav")

    def copy(self, source: str, target: str, *words: str, **expected: Any) -> bytes:
        """Runs a file through with no reduction."""
        self.tacet("--force", "--reduction=0", "--model=voice", source, target, *words, **expected)
        return read(target)
