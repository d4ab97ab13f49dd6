"""Any folder of numbered pictures: 16-bit depth, colour, or both."""

import re
from collections import defaultdict
from itertools import pairwise
from pathlib import Path

import numpy as np

from kinetrace.core.errors import KinetraceError
from kinetrace.devices.files.decoding import PICTURE_SUFFIXES, is_deep_grey, read_picture
from kinetrace.devices.files.images.sequence import FileSequence, Listing, paired_by_time
from kinetrace.devices.files.listing import natural_order, visible
from kinetrace.devices.files.reader import USUAL_FPS, evenly_timed

STREAM_FOLDERS = {"depth", "rgb", "color", "colour"}
SECONDS_SINCE_1970 = re.compile(r"(?<!\d)\d{10}\.\d+")

Series = list[Path]  # Files whose names differ only in their numbers


class PictureFolder(FileSequence):
    @staticmethod
    def recognises(path: Path, head: bytes) -> bool:
        return path.is_dir() and bool(_pictures(path))

    def _list(self) -> Listing:
        by_pixels: defaultdict[str, list[Series]] = defaultdict(list)
        for series in _series(_pictures(self.path)):
            pixels = read_picture(series[0]).format
            by_pixels["deep" if is_deep_grey(pixels) else "plain"].append(series)
        deep, plain = by_pixels["deep"], by_pixels["plain"]
        depths = self._choose(deep or plain, "depth") if deep or self.options.is_depth else []
        taken = set(depths)
        plain = [series for series in plain if series[0] not in taken]
        if not depths:
            colors = self._choose(plain, "rgb|colou?r")
            return Listing("Folder of colour pictures", [], colors, self._timed(colors))
        # Beside depth, colour is only looked at, so a doubt about it does not refuse the folder.
        beside = max(_named(plain, "rgb|colou?r"), key=len, default=[])
        scale = 1.0 if deep else None
        return Listing(
            "Folder of depth pictures", depths, _pair(depths, beside), self._timed(depths), scale
        )

    def _timed(self, frames: Series) -> np.ndarray:
        numbers = [number for number in map(_number, frames) if number is not None]
        skips = (pair for pair in pairwise(numbers) if pair[1] > pair[0] + 1)
        if not (self.options.fps or all(map(_stamp, frames))) and (skip := next(skips, None)):
            self.notify(
                f"{self.path} has no pictures between numbers {skip[0]} and {skip[1]}, and is read "
                f"at {USUAL_FPS:g} pictures a second all the same. --fps gives another rate."
            )
        return _times(frames)

    def _choose(self, candidates: list[Series], word: str) -> Series:
        """One run of frames. Series with the same numbers are different views, not its parts."""
        candidates = _named(candidates, word)
        longest = max(candidates, key=len)
        numbers = set(map(_number, longest)) - {None}
        for series in candidates:
            if series is not longest and numbers & set(map(_number, series)):
                raise KinetraceError(
                    f"{self.path} holds more than one series of pictures, such as "
                    f"{longest[0].name} and {series[0].name}. Keep each in a folder of its own."
                )
        if numbers:  # A picture without a number, such as background.png, is no frame.
            candidates = [series for series in candidates if _number(series[0]) is not None]
        return sorted((path for series in candidates for path in series), key=_order)


def _pictures(folder: Path) -> list[Path]:
    entries = visible(folder)
    streams = [
        entry for entry in entries if entry.name.lower() in STREAM_FOLDERS and entry.is_dir()
    ]
    entries += [entry for stream in streams for entry in visible(stream)]
    return [entry for entry in entries if entry.suffix.lower() in PICTURE_SUFFIXES]


def _series(pictures: list[Path]) -> list[Series]:
    by_pattern = defaultdict(list)
    for path in pictures:
        by_pattern[path.parent, re.sub(r"\d+", "0", path.name.lower())].append(path)
    return [sorted(series, key=_order) for series in by_pattern.values()]


def _named(candidates: list[Series], word: str) -> list[Series]:
    """Those whose files, or else whose folders, have the word in their names; or else all."""
    by_file = [one for one in candidates if re.search(word, one[0].name.lower())]
    by_folder = [one for one in candidates if re.fullmatch(word, one[0].parent.name.lower())]
    return by_file or by_folder or candidates


def _order(path: Path) -> tuple:
    return _stamp(path) or 0, natural_order(path)


def _number(path: Path) -> int | None:
    numbers = re.findall(r"\d+", path.stem)
    return int(numbers[-1]) if numbers else None


def _stamp(path: Path) -> float | None:
    match = SECONDS_SINCE_1970.search(path.stem)
    return float(match[0]) if match else None


def _times(paths: Series) -> np.ndarray:
    stamps = list(map(_stamp, paths))
    return np.array(stamps) if all(stamps) else evenly_timed(len(paths))


def _pair(depths: Series, colors: Series) -> list[Path | None]:
    if all(map(_stamp, depths + colors)):
        return paired_by_time(_times(depths), list(zip(_times(colors), colors, strict=True)))
    if len(colors) == len(depths):
        return list(colors)
    by_number = {_number(path): path for path in colors}
    return [by_number.get(_number(path)) for path in depths]
