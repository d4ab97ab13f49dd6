"""MSR Action3D's own `*_sdepth.bin`: frames, columns and rows, then the pixels, all uint32."""

import struct
from pathlib import Path

import numpy as np

from kinetrace.devices.files.arrays.matlab import MSR_ACTION3D
from kinetrace.devices.files.reader import Layout, Pictures, Reader, check_extent, read_head

HEADER = struct.Struct("<III")
PIXEL = np.dtype("<u4")


class MsrBinClip(Reader):
    @staticmethod
    def recognises(path: Path, head: bytes) -> bool:
        """The format has no signature but its length, so a damaged file is known by its name."""
        return len(head) >= HEADER.size and (
            path.suffix.lower() == ".bin"
            or path.stat().st_size == _length(*HEADER.unpack_from(head))
        )

    def _describe(self) -> Layout:
        frames, width, height = HEADER.unpack_from(read_head(self.path))
        if self.path.stat().st_size != _length(frames, width, height):
            raise ValueError(
                f"its length does not fit an MSR depth clip of {frames} frames of {width}x{height}"
            )
        check_extent(self.path, width, height, frames)
        return MSR_ACTION3D.layout("binary", width, height, frames)

    def _pictures_at(self, numbers: np.ndarray) -> Pictures:
        width, height = self.layout.size
        with self.path.open("rb") as file:
            for number in numbers.tolist():
                file.seek(_length(number, width, height))
                yield number, np.fromfile(file, PIXEL, width * height).reshape(height, width), None


def _length(frames: int, width: int, height: int) -> int:
    return HEADER.size + frames * width * height * PIXEL.itemsize
