"""What the room looks like in each cell, learned from wherever nobody is.

A cell has two layers. The far one is the farthest surface seen there. The near one is whatever
keeps turning up in front of it: a chair that was put down, or an edge that flickers.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from kinetrace.core.jit import kernel
from kinetrace.core.tracking.depth.build import STEP_MM
from kinetrace.core.tracking.depth.lattice import noise_mm

SETTLE_S = 2.0  # After this long, a thing that is not the person is part of the room
_FORGET_S = 1.0
_HOLE_FORGET_S = 5.0
_UNCOVER_S = 0.1
_WARM_UP_S = 0.7  # Until then, holes that fill are taken for room
_LONG_AGO_S = 60.0
_LEARN_EVERY_S = 0.09
_LATELY_S = 2.5
_GAP = np.ones((5, 5), np.uint8)
_STAYING = 0.6  # A cell stays the person's on this share of the evidence that makes it so
_FAR, _NEAR, _NEAR_AGE, _NEAR_GAP, _LAST, _HOLE_AGE, _LAST_BODY = range(7)


@dataclass(frozen=True, slots=True)
class Comparison:
    """changed: uint8, 1 where a cell is not room. The shares are of all cells with a reading.

    marks: uint8, three bits for each changed cell, lowest first: the person was at about this
        depth there before; its depth changed lately; the room behind it has never been seen.
    """

    changed: np.ndarray
    marks: np.ndarray
    nearer_share: float
    shifted_share: float
    farther_share: float


class NoiseLevel:
    """How many times noisier than usual this camera is: stereo cameras can be three times."""

    def __init__(self) -> None:
        self.gain = np.float32(1)
        self.is_known = False
        self._updates = 0

    def update(self, mean_error: float) -> None:
        """mean_error: of the cells that match the room, as a share of the usual noise."""
        self._updates += 1
        wanted = min(max(1.0, 4.6 * mean_error), 4.0)
        rate = 0.05 if self.is_known else 1.0
        # The first frame is compared with itself, which tells nothing.
        self.is_known |= self._updates > 1 and wanted < 1.1 * float(self.gain)
        self.gain = np.float32(self.gain + rate * (wanted - self.gain))


class Background:
    """`still_s` is how long each cell's reading has lasted; `guessed`, where no room was seen."""

    def __init__(self, cells: np.ndarray, floor_band: np.ndarray, noise: NoiseLevel) -> None:
        self.floor_band = floor_band
        self._layers = np.zeros((7, *cells.shape), np.float32)
        self._layers[_FAR] = self._layers[_LAST] = cells
        self.depth = self._layers[_FAR]
        self.still_s = np.full(cells.shape, _LONG_AGO_S, np.float32)
        self.guessed = np.zeros(cells.shape, bool)
        self.age_s = 0.0
        self._noise = noise
        self._learned_at_s = 0.0

    def compare(self, cells: np.ndarray, body: np.ndarray, elapsed_s: float) -> Comparison:
        """body: people's depth in the previous frame, and 0 elsewhere."""
        self.age_s += elapsed_s
        changed, marks = np.zeros((2, *cells.shape), np.uint8)
        unclear = np.empty(cells.size, bool)
        gain = self._noise.gain
        seen, noise = _screen(
            cells.ravel(),
            self.depth.ravel(),
            self._layers[_LAST].ravel(),
            self.still_s.ravel(),
            unclear,
            gain,
            np.float32(elapsed_s),
        )
        counts = _judge(
            unclear.nonzero()[0],
            cells,
            body,
            self._layers,
            self.still_s,
            self.guessed,
            self.floor_band,
            gain,
            changed,
            marks,
        )
        self._noise.update(noise)
        return Comparison(changed, marks, *(count / seen for count in counts))

    def learn(self, cells: np.ndarray, body: np.ndarray, rivals: np.ndarray | None) -> None:
        """Take in every cell but those that a person or a rival covers."""
        elapsed_s = self.age_s - self._learned_at_s
        if elapsed_s < _LEARN_EVERY_S:
            return
        self._learned_at_s = self.age_s
        # A gap in the body that lies at the body's own depth is body that was taken for room.
        left, top, width, height = cv2.boundingRect((body > 0).view(np.uint8))
        reach = len(_GAP)
        box = np.s_[
            max(top - reach, 0) : top + height + reach, max(left - reach, 0) : left + width + reach
        ]
        closed = np.zeros(body.shape, np.float32)
        closed[box] = cv2.morphologyEx(body[box], cv2.MORPH_CLOSE, _GAP)
        held = closed if rivals is None else np.maximum(closed, rivals)
        layers, flat = self._layers.reshape(len(self._layers), -1), (cells.ravel(), held.ravel())
        guessed, gain, rest = self.guessed.ravel(), self._noise.gain, np.empty(cells.size, bool)
        _refresh(*flat, layers, guessed, gain, np.float32(elapsed_s), rest)
        is_warming_up = self.age_s < _WARM_UP_S
        still_s = self.still_s.ravel()
        _learn(rest.nonzero()[0], *flat, layers, still_s, guessed, gain, elapsed_s, is_warming_up)

    def release(self, body: np.ndarray, everybody: np.ndarray) -> None:
        """Take a newly found person out of the room, and guess what lies behind them."""
        mask = body > 0
        self._layers[_NEAR : _NEAR_GAP + 1, mask] = 0
        self._layers[_LAST_BODY] = everybody
        self.guessed |= mask & (self.depth < body * 1.05 + 50)
        _guess_behind(body, self.guessed, self.depth)


@kernel
def _screen(
    cells: np.ndarray,
    far: np.ndarray,
    last: np.ndarray,
    still_s: np.ndarray,
    unclear: np.ndarray,
    gain: np.float32,
    elapsed_s: np.float32,
) -> tuple[int, float]:
    """Age every cell, and flag those that are not plainly room. Flat arrays let it vectorise.

    Returns the number of readings, and their mean error as a share of the usual noise.
    """
    seen, matched, noise, zero = np.float32(1), np.float32(1), np.float32(0), np.float32(0)
    for n in range(len(cells)):
        z, before = cells[n], last[n]
        usual = noise_mm(z)
        error = abs(far[n] - z) / usual
        has_moved = (z > zero) & (abs(z - before) > np.float32(1.3) * gain * usual)
        still_s[n] = (still_s[n] + elapsed_s) * np.float32(not has_moved)
        last[n] = z if has_moved else before
        is_match = (z > zero) & (error < gain)
        unclear[n] = (z > zero) & (error > np.float32(_STAYING) * gain)
        seen += np.float32(z > zero)
        matched += np.float32(is_match)
        noise += error if is_match else zero
    return int(seen), float(noise / matched)


@kernel
def _judge(
    unclear: np.ndarray,
    cells: np.ndarray,
    body: np.ndarray,
    layers: np.ndarray,
    still_s: np.ndarray,
    guessed: np.ndarray,
    floor_band: np.ndarray,
    gain: np.float32,
    changed: np.ndarray,
    marks: np.ndarray,
) -> tuple[int, int, int]:
    """Flag those of the unclear cells that are not room. Counts nearer, shifted, farther ones."""
    rows, columns = cells.shape
    far = layers[_FAR]
    nearer = shifted = farther = 0
    for cell in unclear:
        row, column = np.uint32(cell) // np.uint32(columns), np.uint32(cell) % np.uint32(columns)
        z = cells[row, column]
        tolerance = gain * noise_mm(z)
        ahead, from_body = far[row, column] - z, abs(body[row, column] - z)
        if from_body > min(2 * tolerance, abs(ahead)):
            if abs(ahead) < tolerance:
                continue
            is_settled = layers[_NEAR_AGE, row, column] > SETTLE_S
            if is_settled and abs(layers[_NEAR, row, column] - z) < tolerance:
                continue
            is_known = far[row, column] > 0
            shifted += is_known and abs(ahead) < 0.1 * z
            if is_known and ahead < 0:
                farther += body[row, column] == 0
                continue
            # Edges wander by a cell, so the neighbours' room counts too.
            is_room, top, left = False, cell // columns - 1, cell % columns - 1
            for r in range(max(top, 0), min(top + 3, rows)):
                for c in range(max(left, 0), min(left + 3, columns)):
                    is_room |= abs(far[r, c] - z) < _STAYING * tolerance
            if is_room:
                continue
            nearer += 1
        if not floor_band[0, row, column] < z < floor_band[1, row, column]:
            changed[row, column] = 1
            is_stirred = still_s[row, column] < _LATELY_S
            marks[row, column] = (from_body < STEP_MM) + 2 * is_stirred + 4 * guessed[row, column]
    return nearer, shifted, farther


@kernel
def _refresh(
    cells: np.ndarray,
    body: np.ndarray,
    layers: np.ndarray,
    guessed: np.ndarray,
    gain: np.float32,
    elapsed_s: np.float32,
    rest: np.ndarray,
) -> None:
    """Age the holes, and follow the cells that show the far layer. Flags the rest for `_learn`."""
    far, near, hole_s, zero = layers[_FAR], layers[_NEAR], layers[_HOLE_AGE], np.float32(0)
    for n in range(len(cells)):
        hole_s[n] = hole_s[n] + elapsed_s if cells[n] == zero else zero
    for n in range(len(cells)):
        z = cells[n]
        tolerance, ahead = gain * noise_mm(z), far[n] - z
        is_plain = (z >= body[n] + tolerance) & (abs(ahead) < tolerance)
        is_plain &= (near[n] == zero) & (guessed[n] == 0)
        rest[n] = not is_plain
        far[n] -= _far_step(ahead) if is_plain else zero


@kernel
def _far_step(ahead: np.float32) -> np.float32:
    return np.float32(0.075) * ahead - np.float32(0.025) * abs(ahead)  # Twice as quickly backwards


@kernel
def _learn(
    chosen: np.ndarray,
    cells: np.ndarray,
    body: np.ndarray,
    layers: np.ndarray,
    still_s: np.ndarray,
    guessed: np.ndarray,
    gain: np.float32,
    elapsed_s: float,
    warming_up: bool,
) -> None:
    far, near, hole_s = layers[_FAR], layers[_NEAR], layers[_HOLE_AGE]
    near_age_s, near_gap_s, last_body = layers[_NEAR_AGE], layers[_NEAR_GAP], layers[_LAST_BODY]
    for cell in chosen:
        at = np.uint32(cell)
        z = cells[at]
        if z == 0:
            if hole_s[at] > _HOLE_FORGET_S:
                far[at] = near[at] = near_age_s[at] = 0
            continue
        tolerance = gain * noise_mm(z)
        ahead = far[at] - z
        if z < body[at] + tolerance:
            if z > body[at] - 2 * tolerance:
                last_body[at] = max(z, last_body[at] * guessed[at])
                near[at] = near_age_s[at] = 0
                if far[at] > 0 and ahead < 0.3 * tolerance:
                    far[at], guessed[at] = 0, True
            continue
        if abs(ahead) < tolerance:
            far[at] -= _far_step(ahead)
            guessed[at] = False
        elif (
            (guessed[at] and z > last_body[at] + tolerance)
            or (far[at] == 0 and warming_up and not guessed[at])
            or (far[at] > 0 and ahead < 0 and still_s[at] > _UNCOVER_S)
        ):
            far[at], guessed[at] = z, False
        elif near[at] == 0 or (still_s[at] > SETTLE_S and abs(near[at] - z) > tolerance):
            near[at], near_age_s[at], near_gap_s[at] = z, 0, 0
        if near[at] == 0:
            continue
        if abs(near[at] - z) < tolerance:
            near[at] += 0.1 * (z - near[at])
            near_age_s[at] += elapsed_s + near_gap_s[at]
            near_gap_s[at] = 0
        elif z > near[at] or near_age_s[at] < SETTLE_S:
            near_gap_s[at] += elapsed_s
            if near_gap_s[at] > _FORGET_S:
                near[at] = near_age_s[at] = 0


@kernel
def _guess_behind(body: np.ndarray, guessed: np.ndarray, far: np.ndarray) -> None:
    """Along each row, continue the surfaces that pass behind the person on either side."""
    rows, columns = body.shape
    for row in range(rows):
        for column in range(columns):
            if not guessed[row, column] or body[row, column] == 0:
                continue
            behind = body[row, column] + noise_mm(body[row, column])
            left, right = column, column
            while left > 0 and (guessed[row, left] or far[row, left] < behind):
                left -= 1
            while right < columns - 1 and (guessed[row, right] or far[row, right] < behind):
                right += 1
            # The first cells may still be the body's blurred edge.
            west = max(far[row, left], far[row, max(left - 2, 0)])
            east = max(far[row, right], far[row, min(right + 2, columns - 1)])
            guess = max(west, east)
            if min(west, east) > behind and right > left:
                guess = 1 / (1 / west + (1 / east - 1 / west) * (column - left) / (right - left))
            far[row, column] = guess if guess > behind else 0
