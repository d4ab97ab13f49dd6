"""A NumPy array of frames."""

from pathlib import Path
from tokenize import TokenError

import numpy as np

from kinetrace.core.errors import KinetraceError
from kinetrace.devices.files.reader import Layout, Pictures, Reader, check_extent, evenly_timed

# Rows and columns of depth sensors, by which an array with its frames last is told.
SENSOR_SHAPES = {
    (240, 320),
    (480, 640),
    (288, 320),
    (576, 640),
    (424, 512),
    (480, 848),
    (720, 1280),
}


class NumpyClip(Reader):
    """Frames x rows x columns of depth, or frames x rows x columns x 3 of uint8 RGB."""

    @staticmethod
    def recognises(path: Path, head: bytes) -> bool:
        return head.startswith(b"\x93NUMPY")

    def _describe(self) -> Layout:
        clip = self._map()
        is_color = clip.shape[3:] == (3,) and clip.dtype == np.uint8
        if not is_color and (clip.ndim != 3 or clip.dtype.kind not in "uif"):
            raise KinetraceError(
                f"{self.path} holds {clip.dtype} of shape {clip.shape}, which is not a clip. Save "
                "depth as frames x rows x columns, or uint8 RGB as frames x rows x columns x 3."
            )
        frames, height, width = clip.shape[:3]
        check_extent(self.path, width, height, frames)
        return Layout(
            f"NumPy array ({clip.dtype})",
            (width, height),
            evenly_timed(frames),
            has_depth=not is_color,
            has_color=is_color,
            mm_per_unit=None if clip.itemsize == 1 else 1.0,
        )

    def _pictures_at(self, numbers: np.ndarray) -> Pictures:
        for number in numbers:
            # Mapped anew each time, so that neither the pages read nor the file stay held.
            picture = np.array(self._map()[number])
            yield (number, picture, None) if self.layout.has_depth else (number, None, picture)

    def _map(self) -> np.ndarray:
        try:
            with np.errstate(over="ignore"):
                clip = np.load(self.path, mmap_mode="r", allow_pickle=False)
        except (ValueError, SyntaxError, TokenError, TypeError, OverflowError) as error:
            raise ValueError("it is not a whole array of plain numbers") from error
        if clip.ndim == 2:
            return clip[None]
        if clip.shape[3:] == (1,):
            return clip[..., 0]
        if (
            clip.ndim == 3
            and clip.shape[:2] in SENSOR_SHAPES
            and clip.shape[1:] not in SENSOR_SHAPES
        ):
            return np.moveaxis(clip, 2, 0)
        return clip
