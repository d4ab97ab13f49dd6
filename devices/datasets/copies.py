"""Copies and conversions of one recording, which must count once whatever they are called.

Two files of one length that share a label are compared by what changes in their pictures. Two
takes of a gesture never move alike to the frame, and re-encoding, scaling or flipping leaves that.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from kinetrace.core.cache import CacheEntry
from kinetrace.core.errors import KinetraceError
from kinetrace.core.files import content_digest
from kinetrace.core.frame import Frame
from kinetrace.core.labels import labels_path
from kinetrace.core.labels.sheet import are_different_people
from kinetrace.core.parallel import map_on_all_cores
from kinetrace.core.progress import Progress, quietly
from kinetrace.core.training.examples import Example
from kinetrace.devices.cursor import Cursor
from kinetrace.devices.datasets.dataset import Dataset, FileFrames
from kinetrace.devices.poses import is_pose_path

_MOMENTS = 16
_THUMBNAIL_PX = (32, 24)
_SAME_LENGTH_S = 0.25  # Another frame rate moves the last frame
# One person's closest real repeats correlate up to 0.85, and re-encoded gestures from 0.98. At
# another frame rate, which repeats do not have, a copy shows other instants and may fall to 0.86.
_SAME_CORRELATION, _RESAMPLED_CORRELATION = 0.96, 0.85
_OTHER_RATE = 1.15


def without_copies(
    dataset: Dataset, cache: Path | None = None, progress: Progress = quietly
) -> Dataset:
    """The first of each stays, and gains the labels that only its copies have."""
    examples = dataset.examples
    original = list(range(len(examples)))

    def first_of(index: int) -> int:
        while original[index] != index:
            index = original[index]
        return index

    for pairs in (
        _same_labels_file(examples),
        _same_bytes(examples),
        _same_pictures(examples, cache, progress),
    ):
        for pair in pairs:
            first, second = sorted(map(first_of, pair), key=lambda n: (_is_lesser(examples[n]), n))
            original[second] = first
    kept, notes = dict(enumerate(examples)), list(dataset.notes)
    for index in range(len(examples)):
        if (first := first_of(index)) != index:
            copy = kept.pop(index)
            kept[first] = _with_labels_of(kept[first], copy)
            notes.append(
                f"{copy.path} is left out: it is the same recording as {kept[first].path}."
            )
    return replace(dataset, examples=list(kept.values()), notes=notes)


def _is_lesser(example: Example) -> bool:
    """Landmarks hold less than the video that they came from, and a bad file holds nothing."""
    is_bad = isinstance(example.read, FileFrames) and example.read.duration_s is None
    return is_bad or is_pose_path(example.path)


def _with_labels_of(example: Example, copy: Example) -> Example:
    if example.labels == copy.labels:
        return example
    more = [
        new
        for new in copy.labels
        if all(
            old.end <= new.start or new.end <= old.start or are_different_people(old, new)
            for old in example.labels
        )
    ]
    return replace(
        example, labels=tuple(sorted([*example.labels, *more], key=lambda one: one.start))
    )


def _pairs_with_equal(keys: dict[int, object]) -> Iterator[tuple[int, int]]:
    firsts: dict[object, int] = {}
    for index, key in keys.items():
        if firsts.setdefault(key, index) != index:
            yield firsts[key], index


def _same_labels_file(examples: Sequence[Example]) -> Iterator[tuple[int, int]]:
    paths = {n: labels_path(one.path) for n, one in enumerate(examples) if not one.is_trimmed}
    return _pairs_with_equal({n: path for n, path in paths.items() if path.exists()})


def _same_bytes(examples: Sequence[Example]) -> Iterator[tuple[int, int]]:
    sizes = {n: one.path.stat().st_size for n, one in enumerate(examples) if one.path.is_file()}
    suspects = sorted({n for pair in _pairs_with_equal(dict(sizes)) for n in pair if sizes[n]})
    try:
        return _pairs_with_equal(
            {n: content_digest(examples[n].path, whole=True) for n in suspects}
        )
    except OSError:  # Reported when the file is read
        return iter(())


def _same_pictures(
    examples: Sequence[Example], cache: Path | None, progress: Progress
) -> Iterator[tuple[int, int]]:
    # A public set's clips are known to differ, and many can only be read whole.
    own = {
        n: one.read
        for n, one in enumerate(examples)
        if isinstance(one.read, FileFrames) and one.take_number is None
    }
    lengths = {n: read.duration_s for n, read in own.items() if read.duration_s}
    by_label: dict[str, list[int]] = {}
    for index in lengths:
        for name in {label.label for label in examples[index].labels}:
            by_label.setdefault(name, []).append(index)
    families = {}
    for members in by_label.values():
        length_s = np.array([lengths[index] for index in members])
        is_near = np.abs(length_s[:, None] - length_s) <= _SAME_LENGTH_S
        np.fill_diagonal(is_near, False)
        if len(chosen := np.flatnonzero(is_near.any(axis=1))):
            families[tuple(members[n] for n in chosen)] = is_near[np.ix_(chosen, chosen)]
    suspects = sorted({index for family in families for index in family})
    found = map_on_all_cores(
        lambda n: signature_of(own[n], cache), suspects, "Looking for copies", progress
    )
    signatures = dict(zip(suspects, list(found), strict=True))
    for family, is_near in families.items():
        alike = correlations(np.array([signatures[index] for index in family]))
        rates = np.array([len(own[index].times) / lengths[index] for index in family])
        is_resampled = np.abs(np.log(rates[:, None] / rates)) > np.log(_OTHER_RATE)
        least = np.where(is_resampled, _RESAMPLED_CORRELATION, _SAME_CORRELATION)
        for one, other in np.argwhere(np.triu(is_near & (alike >= least))):
            yield family[one], family[other]


def correlations(signatures: np.ndarray) -> np.ndarray:
    """Of each with each, as it is or flipped."""
    rows = signatures.reshape(len(signatures), -1)
    return np.maximum(rows @ rows.T, rows @ signatures[..., ::-1].reshape(rows.shape).T)


def signature_of(frames: FileFrames, cache: Path | None) -> np.ndarray:
    """Thumbnails through the recording, less what stays the same in them, of unit length."""
    entry = CacheEntry.of(cache, frames.path, "signature", frames.options)
    if (signature := entry.load(lambda stored: stored["signature"].astype(np.float32))) is not None:
        return signature
    try:
        with frames.open() as source:
            cursor, times = Cursor(source), source.times
            moments = (np.arange(_MOMENTS) + 0.5) / _MOMENTS * (frames.duration_s or 0)
            indices = [int(np.abs(times - moment).argmin()) for moment in moments]
            thumbnails = {index: _thumbnail(cursor.read(index)) for index in dict.fromkeys(indices)}
    except KinetraceError:
        return np.zeros((_MOMENTS, *_THUMBNAIL_PX[::-1]), np.float32)
    changes = np.array([thumbnails[index] for index in indices])
    changes -= changes.mean(axis=0)
    changes -= np.median(changes, axis=(1, 2), keepdims=True)  # A camera finding its exposure
    stored = (changes / (np.linalg.norm(changes) + 1e-3)).astype(np.float16)
    entry.save(lambda: {"signature": stored})
    return stored.astype(np.float32)


def _thumbnail(frame: Frame) -> np.ndarray:
    if frame.depth is not None:
        picture = frame.depth.astype(np.float32)
    elif frame.color is not None:
        picture = cv2.cvtColor(frame.color, cv2.COLOR_RGB2GRAY).astype(np.float32)
    else:
        people = frame.poses.people.values() if frame.poses else ()
        x, y = np.concatenate([np.zeros((0, 4)), *(each.body for each in people)])[:, :2].T
        limits = [(0, max(side, 1)) for side in frame.size[::-1]]
        picture = np.histogram2d(y, x, _THUMBNAIL_PX[::-1], limits)[0].astype(np.float32)
    return cv2.resize(picture, _THUMBNAIL_PX, interpolation=cv2.INTER_AREA)
