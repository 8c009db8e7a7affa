"""Past 4 GiB. The input is sparse, but each output needs that much room in TMPDIR."""

import os
import struct
import subprocess
import unittest

from file_support import TACET, FileTest, Format, tool, write

# The widest samples at the highest rate make the most bytes for the least work.
FORM = Format(rate=192000, channels=2, bits=64, tag=3)
AUDIO_BYTES = (1 << 32) + 16000
LAST_FRAME = struct.pack("<2d", 0.25, -0.5)


class Large(FileTest):
    def setUp(self):
        super().setUp()
        # The size in the header has wrapped around, as many recorders leave it.
        write("in.wav", FORM.wav(bytes(AUDIO_BYTES % (1 << 32))))
        with open("in.wav", "r+b") as file:
            file.seek(44 + AUDIO_BYTES - len(LAST_FRAME))
            file.write(LAST_FRAME)

    def check_output(self):
        with open("out.wav", "rb") as file:
            head = file.read(44)
            file.seek(-len(LAST_FRAME), os.SEEK_END)
            self.assertEqual((head[:4], file.read()), (b"RF64", LAST_FRAME))
        sizes = (os.path.getsize("out.wav") - 8, AUDIO_BYTES, AUDIO_BYTES // 16)
        self.assertEqual(struct.unpack_from("<3Q", head, 20), sizes)
        seen = tool("ffprobe", "-of", "csv", "-show_entries", "stream=duration_ts", "out.wav")
        self.assertEqual(seen.decode().strip(), f"stream,{AUDIO_BYTES // 16}")

    def test_a_long_file_becomes_rf64(self):
        self.tacet("--reduction=0", "--model=voice", "in.wav", "out.wav", says="wrong length")
        self.check_output()

    def test_so_does_a_pipe_of_unknown_length(self):
        with open("in.wav", "r+b") as file:
            file.seek(40)
            file.write(struct.pack("<I", 0x7FFFF000))
        with subprocess.Popen(["cat", "in.wav"], stdout=subprocess.PIPE) as cat:
            subprocess.run(
                [TACET, "file", "--reduction=0", "--model=voice", "-", "out.wav"],
                stdin=cat.stdout,
                check=True,
            )
        self.check_output()


if __name__ == "__main__":
    unittest.main()
