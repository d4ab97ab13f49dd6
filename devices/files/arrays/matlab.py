"""The depth clips of public data sets as MATLAB files, each known by its variable's name."""

import math
from pathlib import Path
from typing import NamedTuple

import numpy as np

from kinetrace.core.errors import KinetraceError
from kinetrace.core.limits import MAX_CLIP_BYTES
from kinetrace.devices.files.arrays.matlab5 import numeric_variables
from kinetrace.devices.files.reader import (
    Layout,
    Pictures,
    Reader,
    check_extent,
    damaged,
    evenly_timed,
    read_head,
)


class Convention(NamedTuple):
    data_set: str
    mm_per_unit: float | None
    fps: float
    mirrored: bool

    def layout(self, container: str, width: int, height: int, frames: int) -> Layout:
        return Layout(
            f"{self.data_set} clip ({container})",
            (width, height),
            evenly_timed(frames, self.fps),
            mm_per_unit=self.mm_per_unit,
            mirrored=self.mirrored,
        )


DATA_SETS_SIZE = (320, 240)
MSR_ACTION3D = Convention("MSR Action3D", 5.0, 15, mirrored=True)
VARIABLES = {
    "depth": MSR_ACTION3D,
    "d_depth": Convention("UTD-MHAD", 1.0, 30, mirrored=True),
    "depth_part": Convention("MSR Gesture3D", None, 15, mirrored=False),
}


class MatlabClip(Reader):
    """Rows x columns x frames. Both kinds of file are compressed across frames, so read whole."""

    @staticmethod
    def recognises(path: Path, head: bytes) -> bool:
        return head.startswith(b"MATLAB ")

    def _describe(self) -> Layout:
        is_hdf5 = read_head(self.path).startswith(b"MATLAB 7.3")
        found = self._load_hdf5() if is_hdf5 else self._load_version_5()
        if found is None:
            known = ", ".join(f"`{name}` ({use.data_set})" for name, use in VARIABLES.items())
            raise KinetraceError(
                f"{self.path} holds none of the MATLAB variables {known}. "
                "Save your own depth as .npy, or as `d_depth` (rows x columns x frames, in "
                "millimetres) and read it with --not-mirrored."
            )
        name, stored = found
        self._clip = stored.reshape(-1, *stored.shape[-2:])
        frames, width, height = self._clip.shape
        convention = VARIABLES[name]
        is_own = convention.mirrored and (width, height) != DATA_SETS_SIZE
        if is_own and self.options.mirrored is None:
            self.notify(
                f"{self.path} is read as {convention.data_set}'s clips are, for its variable "
                f"`{name}`: mirrored, at {convention.mm_per_unit:g} mm a unit and "
                f"{convention.fps:g} frames a second. If that is wrong, "
                "give --not-mirrored, --depth-scale or --fps."
            )
        return convention.layout("MATLAB", width, height, frames)

    def _pictures_at(self, numbers: np.ndarray) -> Pictures:
        for number in numbers:
            yield number, self._clip[number].T, None

    def _load_version_5(self) -> tuple[str, np.ndarray] | None:
        with self.path.open("rb") as file:
            for variable in numeric_variables(file):
                if variable.name in VARIABLES:
                    self._check(variable.shape, variable.dtype)
                    return variable.name, variable.load()
        return None

    def _load_hdf5(self) -> tuple[str, np.ndarray] | None:
        import h5py

        try:
            with self.path.open("rb") as stream, h5py.File(stream) as file:
                for name in VARIABLES:
                    # HDF5 can point at other files, which MATLAB never does and we never follow.
                    if not isinstance(file.get(name, getlink=True), h5py.HardLink):
                        continue
                    array = file[name]
                    if not isinstance(array, h5py.Dataset) or array.external or array.is_virtual:
                        continue
                    is_empty = "MATLAB_empty" in array.attrs
                    self._check((0, 0, 0) if is_empty else array.shape[::-1], array.dtype)
                    return name, array[()]
        except (OSError, KeyError, RuntimeError, TypeError, OverflowError) as error:
            raise damaged(self.path, "its HDF5 data cannot be read") from error
        return None

    def _check(self, shape: tuple[int, ...], dtype: np.dtype) -> None:
        if len(shape) not in (2, 3) or dtype.kind not in "uif":
            raise KinetraceError(
                f"{self.path}: its variable is not a depth clip. "
                "Save it as real numbers, rows x columns x frames."
            )
        check_extent(self.path, shape[1], shape[0], math.prod(shape[2:]))
        if math.prod(shape) * dtype.itemsize > MAX_CLIP_BYTES:
            raise KinetraceError(
                f"{self.path} unpacks to more than {MAX_CLIP_BYTES >> 30} GB, the limit for a "
                "MATLAB clip. Split it, or save it as .npy, which is read frame by frame."
            )
