"""What the formats with one file for each frame have in common."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from kinetrace.core.errors import KinetraceError
from kinetrace.devices.files.decoding import Converter, is_deep_grey, is_grey, read_picture
from kinetrace.devices.files.reader import (
    PAIRED_WITHIN_S,
    Layout,
    Pictures,
    Reader,
    check_extent,
    nearest,
)


@dataclass(frozen=True, slots=True)
class Listing:
    """Each frame's files, and its time. Without depth, `depths` is empty."""

    kind: str
    depths: Sequence[Path]
    colors: Sequence[Path | None]
    times: np.ndarray
    mm_per_unit: float | None = 1.0
    mirrored: bool = False


class FileSequence(Reader):
    @abstractmethod
    def _list(self) -> Listing: ...

    def _describe(self) -> Layout:
        self._listing = listing = self._list()
        self._converter = Converter()
        check_extent(self.path, 1, 1, len(listing.times))
        first = self._read_depth(listing.depths[0]) if listing.depths else self._read_color(0)
        assert first is not None
        return Layout(
            listing.kind,
            (first.shape[1], first.shape[0]),
            listing.times,
            has_depth=bool(listing.depths),
            has_color=any(listing.colors),
            mm_per_unit=listing.mm_per_unit,
            mirrored=listing.mirrored,
            is_grey=None if listing.depths else is_grey(first),
        )

    def _pictures_at(self, numbers: np.ndarray) -> Pictures:
        depths = self._listing.depths
        for number in numbers:
            depth = self._read_depth(depths[number]) if depths else None
            color = self._read_color(number) if self.options.color or not depths else None
            yield number, depth, color

    def _read_depth(self, path: Path) -> np.ndarray:
        picture = read_picture(path)
        if is_deep_grey(picture.format) != (self._listing.mm_per_unit is not None):
            raise KinetraceError(
                f"{path} is not a depth picture like those beside it: its pixels are "
                f"{picture.format.name}. Move it out of the folder."
            )
        return self._converter.depth(picture)

    def _read_color(self, number: int) -> np.ndarray | None:
        path = self._listing.colors[number]
        return self._converter.color(read_picture(path)) if path else None


def paired_by_time(times: np.ndarray, colors: list[tuple[float, Path]]) -> list[Path | None]:
    """For each time the closest colour picture, if one is close."""
    if not colors:
        return [None] * len(times)
    colors = sorted(colors)
    closest = (colors[index] for index in nearest(times, np.array([time for time, _ in colors])))
    return [
        path if abs(color_time - time) <= PAIRED_WITHIN_S else None
        for time, (color_time, path) in zip(times, closest, strict=True)
    ]


def listed_file(index_file: Path, name: str) -> Path:
    """The file that a recording's index names, which must lie in the recording's folder."""
    relative = Path(name.replace("\\", "/"))
    if relative.anchor or ".." in relative.parts:
        raise KinetraceError(
            f"{index_file} lists {name}, which is outside its folder. Keep a recording's pictures "
            "in its folder, and list them by relative paths."
        )
    return index_file.parent / relative
