"""Made-up gestures, and their look-alikes, on the body of a real person who idles.

The data sets hold a few dozen swipes and waves. These fill in the other sizes, paces, places and
ways of getting there and back. Hands move by overlapping minimum-jerk strokes, in body units from
between the shoulders, and the right one leads.
"""

from collections.abc import Callable, Sequence

import numpy as np

from kinetrace.core.events import Label
from kinetrace.core.training.augmentation.poses import drift
from staging.control import hands
from staging.skeletons import ELBOWS, HANDS, RATE_HZ, SHOULDERS, WRISTS

_LONGEST_S = 20
_TIMES = np.arange(int(_LONGEST_S * RATE_HZ)) / RATE_HZ
_UPPER_ARM, _FOREARM, _WRIST_SHARE = 0.8, 0.95, 0.78
_MIRROR = np.array([-1, 1, 1])


class Performance:
    """paths: (frames, 2, 3), the left and the right hand.
    taken: (frames, 2), how far each arm has left what the idle person does with it.
    shapes: (frames, 2, SHAPE_SIZE), the fingers.
    """

    def __init__(self, rests: np.ndarray, rng: np.random.Generator) -> None:
        self.rng, self.now = rng, rng.uniform(0.4, 1.6)
        self.labels: list[Label] = []
        self.paths = np.tile(rests, (len(_TIMES), 1, 1))
        self.taken = np.zeros((len(_TIMES), 2))
        self.shapes = np.stack([hands.restless_shapes(len(_TIMES), rng) for _ in range(2)], 1)
        self._rests = rests

    def between(self, *bounds: tuple[float, float]) -> np.ndarray:
        return self.rng.uniform(*np.transpose(bounds))

    @property
    def hand(self) -> np.ndarray:
        return self.paths[-1, 1].copy()

    def go(self, to: np.ndarray, seconds: float, both: bool = False, bow: float = 0.15) -> None:
        """A stroke, which the next may overlap. With `both`, the left hand mirrors it."""
        done = self._progress(seconds)
        for side in (0, 1) if both else (1,):
            goal = to if side else to * _MIRROR + self.rng.normal(0, 0.06, 3)
            way = goal - self.paths[-1, side]
            arc = self.rng.normal(0, bow / 2, 3) * np.linalg.norm(way)
            self.paths[:, side] += done[:, None] * way + (4 * done * (1 - done))[:, None] * arc
            self.taken[:, side] = np.maximum(self.taken[:, side], np.minimum(3 * done, 1))
        self.now += seconds * self.rng.uniform(0.8, 1)

    def lift(self, to: np.ndarray, both: bool = False) -> None:
        """An unhurried stroke. From below, the forearm swings through the space in front."""
        distance = float(np.linalg.norm(to - self.hand))
        seconds = self.rng.uniform(0.35, 0.7) + distance * self.rng.uniform(0.08, 0.22)
        self.arch(seconds, self.rng.uniform(0.1, 0.4) * abs(to[1] - self.hand[1]), both)
        self.go(to, seconds, both, bow=0.2)

    def arch(self, seconds: float, forward: float, both: bool = False) -> None:
        """Bend the next stroke towards the camera."""
        done = self._progress(seconds)
        self.paths[:, 0 if both else 1 :, 2] -= (forward * 4 * done * (1 - done))[:, None]

    def drop(self) -> None:
        self.lift(self._rests[1], both=bool(self.taken[-1, 0]))
        self.taken *= (1 - self._progress(0.4))[:, None]

    def trace(
        self, seconds: float, offsets: Callable[[np.ndarray], np.ndarray], both: bool = False
    ) -> None:
        """Add a figure, given as offsets for the seconds since it began."""
        figure = offsets(np.clip(_TIMES - self.now, 0, seconds))
        self.paths[:, 1] += figure
        self.paths[:, 0] += both * figure * _MIRROR
        self.now += seconds

    def pause(self, shortest_s: float, longest_s: float) -> None:
        self.now += shortest_s + (longest_s - shortest_s) * self.rng.random() ** 2

    def shape(self, shape: np.ndarray, since: float) -> None:
        self.shapes[int(since * RATE_HZ) : int((self.now + 0.2) * RATE_HZ), 1] = shape

    def label(self, name: str, since: float) -> None:
        self.labels.append(Label(since, self.now, name))

    def _progress(self, seconds: float) -> np.ndarray:
        t = np.clip((_TIMES - self.now) / seconds, 0, 1)
        return t**3 * (10 - 15 * t + 6 * t * t)


def _swing(p: Performance, seconds: float, way: np.ndarray, hz: float, both: bool = False) -> None:
    wobble, droop = p.rng.normal(0, 0.15), p.rng.uniform(0, 0.45) * np.linalg.norm(way)

    def offsets(t: np.ndarray) -> np.ndarray:
        swing = np.sin(2 * np.pi * hz * t + wobble * np.sin(3 * t)) * (1 + wobble * np.sin(2 * t))
        swing *= np.clip(np.minimum(t, seconds - t) / 0.15, 0, 1)
        return swing[:, None] * way - (droop * swing**2)[:, None] * (0, 1, 0)

    p.trace(seconds, offsets, both)


def wave(p: Performance, both: bool = False) -> None:
    size = float(np.exp(p.rng.uniform(np.log(0.05), np.log(0.6))))
    place = p.between((-1.15, -0.45), (-0.15, 1.5), (-0.9, -0.1))
    place[1] = min(place[1], 1.0) if p.rng.random() < 0.5 else place[1]
    began = p.now
    p.lift(place, both)
    p.now += p.rng.uniform(-0.15, 0.15)
    since, hz = p.now, p.rng.uniform(1.7, 3.4) * min(1, (0.15 / size) ** 0.42)
    way = size * p.rng.choice((-1, 1)) * np.array([1, p.rng.normal(0, 0.2), p.rng.normal(0, 0.25)])
    _swing(p, p.rng.uniform(1.2, 3.5) + size, way, hz, both)
    p.label("two_hand_wave" if both else "wave", since)
    p.pause(0, 0.7)
    p.shape(hands.open_palm(p.rng), began + 0.3)


def swipe(p: Performance) -> None:
    inwards = p.rng.random() < 0.6
    length = p.rng.uniform(0.55, 2.1)
    middle = p.between((-0.75, -0.15), (-0.85, 0.45), (-1.3, -0.4))
    way = (1 if inwards else -1) * length * np.r_[1, p.rng.normal(0, (0.14, 0.1))]
    is_hurried = p.rng.random() < 0.2  # Leafing through: the hand loops round without a stop
    for again in range(p.rng.choice((1, 1, 2, 3)) + is_hurried):
        if is_hurried:
            p.go(middle - way / 2, p.rng.uniform(0.4, 0.7))
            p.now -= p.rng.uniform(0, 0.12)
        else:
            p.lift(middle - way / 2)
            p.pause(0.1 * again, 0.6)
        since, seconds = p.now, p.rng.uniform(0.25, 0.55) + length * p.rng.uniform(0.04, 0.2)
        p.go(middle + way / 2, seconds, bow=0.2)
        p.label("swipe_left" if inwards else "swipe_right", since)
        if is_hurried:
            p.now -= p.rng.uniform(0, 0.1)
            p.go(np.r_[middle[0], p.rng.uniform(-1.7, -1.2), -0.4], p.rng.uniform(0.35, 0.6))
            p.pause(0, 0.3)
            continue
        p.pause(0.03, 0.5)
        if p.rng.random() < 0.6:  # The arm comes back lower, and often nearer to the body
            p.go(middle + p.between((-0.3, 0.1), (-0.8, -0.2), (0, 0.5)), p.rng.uniform(0.45, 0.8))
            p.now -= 0.15


def swipe_vertically(p: Performance) -> None:
    low = p.between((-0.8, -0.2), (-1.0, -0.4), (-1.2, -0.6))
    high = low * (1, 0, 1) + p.between((-0.2, 0.2), (0.35, 1.2), (0, 0.3))
    is_up = p.rng.random() < 0.5
    if p.rng.random() < 0.5:
        _swipe_from_rest(p, high, is_up)
        return
    p.lift(low if is_up else high)
    p.pause(*(0.25, 0.9) if is_up else (0.05, 0.4))
    since = p.now
    p.go(high if is_up else low, p.rng.uniform(0.28, 0.5), bow=0.08)
    p.label("swipe_up" if is_up else "swipe_down", since)
    p.pause(*(0.05, 0.25) if is_up else (0.15, 0.7))


def _swipe_from_rest(p: Performance, high: np.ndarray, is_up: bool) -> None:
    """Up and straight down again: the stroke with a long arm, and the other way with a bent one."""
    rest = p.hand
    for goal, is_stroke in ((high * (1, 1, 0.6), is_up), (rest, not is_up)):
        since, seconds = (
            p.now,
            p.rng.uniform(0.4, 0.6) + (not is_stroke) * p.rng.uniform(0.05, 0.35),
        )
        p.arch(seconds, p.rng.uniform(0.8, 1.3) if is_stroke else p.rng.uniform(0, 0.3))
        p.go(goal, seconds, bow=0.06)
        if is_stroke:
            p.label("swipe_up" if is_up else "swipe_down", since)
        p.pause(0, 0.2)


def push(p: Performance) -> None:
    both = p.rng.random() < 0.2
    near = p.between((-0.7, -0.2 - 0.2 * both), (-0.5, 0.25), (-0.75, -0.35))
    far = near * (1, 1, 0) + p.between((-0.1, 0.15), (-0.05, 0.25), (-1.75, -1.35))
    is_direct = p.rng.random() < 0.35  # Straight from where the hand is, and back there
    back = p.hand if is_direct else near - (0, p.rng.uniform(0, 0.4), 0)
    if not is_direct:
        p.lift(near, both)
        p.pause(0, 0.8)
    since = p.now
    p.go(far, p.rng.uniform(0.3, 0.65) + 0.3 * is_direct, both, bow=0.06)
    p.pause(0.03, 0.45)
    p.shape(hands.open_palm(p.rng), since - 0.2)
    p.go(back, p.rng.uniform(0.35, 0.7) + 0.3 * is_direct, both, bow=0.06)
    p.label("push", since)


def circle(p: Performance) -> None:
    radius, sense = p.rng.uniform(0.25, 0.85), p.rng.choice((-1, 1))
    centre = p.between((-0.8, -0.1), (radius - 0.85, 0.55), (-1.3, -0.6))
    start, turns = (
        p.rng.choice((-1, 1)) * np.pi / 2 + p.rng.normal(0, 0.8),
        p.rng.uniform(0.95, 1.25),
    )
    axes = radius * (np.eye(2, 3) + p.rng.normal(0, 0.12, (2, 3)))
    seconds = p.rng.uniform(0.75, 1.7) + radius * p.rng.uniform(0.2, 1)

    def point(t: np.ndarray) -> np.ndarray:
        done = t / seconds - 0.08 * np.sin(2 * np.pi * t / seconds)
        angle = start + sense * 2 * np.pi * turns * done
        return np.stack([np.cos(angle), np.sin(angle)], -1) @ axes

    first = point(np.zeros(1))[0]
    p.lift(centre + first)
    p.pause(0, 0.4)
    since = p.now
    p.trace(seconds, lambda t: point(t) - first)
    p.label("circle", since)
    p.pause(0, 0.3)


def clap(p: Performance) -> None:
    contact = p.between((-0.11, -0.04), (-0.8, 0.1), (-1.1, -0.55))
    gap, hz = p.rng.uniform(0.15, 0.55), p.rng.uniform(1.6, 3.4)
    p.lift(contact - (gap, 0, 0), both=True)
    since, seconds = p.now, (p.rng.integers(2, 9) - p.rng.uniform(0, 0.4)) / hz
    p.trace(seconds, lambda t: (1 - np.abs(np.cos(np.pi * hz * t)))[:, None] * (gap, 0, 0), True)
    p.label("clap", since)


def _hold(p: Performance, name: str | None, place: np.ndarray, both: bool = False) -> None:
    began = p.now
    p.lift(place, both)
    since = p.now
    p.pause(1.1, 4)
    if name in ("thumbs_up", "open_palm") or (name and p.rng.random() < 0.7):
        shape = hands.thumbs_up if name == "thumbs_up" else hands.open_palm
        p.shape(shape(p.rng), p.rng.uniform(began + 0.2, since + 0.05))
    if name:
        p.label(name, since)


def raise_hand(p: Performance) -> None:
    _hold(p, "raise_hand", p.between((-1.1, -0.4), (0.72, 1.8), (-0.8, 0)))


def arms_up(p: Performance) -> None:
    _hold(p, "arms_up", p.between((-1.6, -0.45), (0.9, 1.8), (-0.6, 0)), both=True)


def arms_out(p: Performance) -> None:
    _hold(p, "arms_out", p.between((-2.3, -2.0), (-0.3, 0.35), (-0.45, 0.1)), both=True)


def hand_sign(p: Performance) -> None:
    name = p.rng.choice(np.array(["thumbs_up", "open_palm", None]))
    _hold(p, name, p.between((-1.0, 0), (-0.6, 0.45), (-1.5, -0.4)), both=p.rng.random() < 0.15)


def reach(p: Performance) -> None:
    """Points, takes something, or leaves a hand somewhere."""
    for _ in range(p.rng.integers(1, 3)):
        p.lift(p.between((-2.1, 0.2), (-1.1, 0.4), (-1.6, 0)))
        p.pause(1.2, 3)


def touch_face(p: Performance) -> None:
    """Scratches, drinks, phones, or tidies the hair."""
    both = p.rng.random() < 0.25
    p.lift(p.between((-0.38, 0.05 - 0.2 * both), (0.1, 1.0), (-0.45, 0.15)), both)
    if p.rng.random() < 0.6:
        way = p.rng.normal(0, 0.04, 3) * (0.7, 1.4, 1)
        _swing(p, p.rng.uniform(0.3, 2.5), way, p.rng.uniform(1, 4), both)
    p.pause(0.15, 3)


def join_hands(p: Performance) -> None:
    """Clasps them, opens a book, rubs them, or taps one on the other."""
    place = p.between((-0.14, -0.02), (-0.9, 0.1), (-1.0, -0.45))
    if p.rng.random() < 0.4:
        p.lift(place - (p.rng.uniform(0.2, 0.5), 0, 0), both=True)
    p.lift(place, both=True)
    p.pause(0, 0.6)
    chance = p.rng.random()
    if chance < 0.5:
        way = p.rng.normal(0, (0.04, 0.14, 0.1))
        _swing(p, p.rng.uniform(0.4, 1.8), way, p.rng.uniform(1.2, 3.2), p.rng.random() < 0.3)
    elif chance < 0.75:
        for _ in range(p.rng.integers(1, 3)):
            p.go(place - (p.rng.uniform(0.08, 0.3), 0, 0), p.rng.uniform(0.35, 0.6), both=True)
            p.pause(0, 0.4)
            p.go(place, p.rng.uniform(0.3, 0.6), both=True)
    p.pause(0.1, 2.5)


def write_on_board(p: Performance) -> None:
    place = p.between((-0.7, 0), (0, 0.9), (-1.5, -0.9))
    p.lift(place)
    for _ in range(p.rng.integers(5, 14)):
        p.go(place + p.rng.normal(0, (0.06, 0.08, 0.02)), p.rng.uniform(0.15, 0.5))


def talk(p: Performance) -> None:
    """Small strokes in front of the body, as in speech, signing or work."""
    both, centre = p.rng.random() < 0.5, p.between((-0.7, -0.25), (-1.1, -0.1), (-1.0, -0.4))
    p.lift(centre, both)
    for _ in range(p.rng.integers(2, 8)):
        p.go(
            centre + p.rng.normal(0, (0.11, 0.17, 0.12)),
            p.rng.uniform(0.2, 0.7),
            both and p.rng.random() < 0.6,
        )
        p.pause(0, 0.4)
    if p.rng.random() < 0.4:
        _swing(
            p, p.rng.uniform(0.5, 2), p.rng.normal(0, (0.02, 0.12, 0.1)), p.rng.uniform(1, 3), both
        )


type Movement = Callable[[Performance], None]
MOVEMENTS: tuple[Movement, ...] = (
    *(wave, swipe) * 4,
    *(swipe_vertically, push, circle, raise_hand, reach, touch_face, talk) * 2,
    *(join_hands, join_hands, write_on_board),
    *(hand_sign,) * 3,
    *(clap, arms_up, arms_out, lambda p: wave(p, both=True)),
)
EVERYDAY_MOVEMENTS = (reach, touch_face, talk, join_hands)


def perform(
    idle_mm: np.ndarray, movements: Sequence[Movement], rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray, tuple[Label, ...]]:
    """One or two movements on a stretch of `idle_mm`: joints, the hands' shapes, and labels."""
    first = rng.integers(max(len(idle_mm) - len(_TIMES), 1))
    bounce = np.r_[first : len(idle_mm), len(idle_mm) - 1 : first : -1]
    joints_mm = idle_mm[np.resize(bounce, len(_TIMES))]
    shoulders_mm = joints_mm[:, SHOULDERS]
    centre_mm = shoulders_mm.mean(axis=1, keepdims=True)
    upper_arm_mm = np.median(np.linalg.norm(joints_mm[:, ELBOWS] - shoulders_mm, axis=2))
    unit_mm = max(upper_arm_mm / _UPPER_ARM, np.median(np.ptp(shoulders_mm[..., 0], axis=1)))

    p = Performance((joints_mm[10, HANDS] - centre_mm[10]) / unit_mm, rng)
    for turn in range(2):
        movements[int(rng.integers(len(movements)))](p)
        # People do not always return to rest.
        goes_on = turn == 0 and p.now < 7 and rng.random() < 0.35
        if goes_on and not p.taken[-1, 0] and rng.random() < 0.5:
            p.lift(p.between((-0.8, -0.3), (-1.0, -0.5), (-0.9, -0.5)))
        else:
            p.drop()
        p.pause(0.6, 1.5)
        if not goes_on:
            break

    tremor = drift(len(_TIMES), 6, 8, rng).reshape(-1, 2, 3) * rng.uniform(0.003, 0.03)
    arms = _arms((shoulders_mm - centre_mm) / unit_mm, p.paths + tremor, rng)
    for rows, placed in zip((ELBOWS, WRISTS, HANDS), arms, strict=True):
        joints_mm[:, rows] += p.taken[..., None] * (
            centre_mm + unit_mm * placed - joints_mm[:, rows]
        )
    count = int(p.now * RATE_HZ)
    return joints_mm[:count], p.shapes[:count], tuple(p.labels)


def _arms(
    shoulders: np.ndarray, paths: np.ndarray, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Elbows, wrists and hands. An elbow lies as far down and outwards as the hand lets it."""
    way = paths - shoulders
    length = np.linalg.norm(way, axis=2, keepdims=True) + 1e-6
    way, length = way / length, np.clip(length, 0.3, _UPPER_ARM + _FOREARM - 0.01)
    along = (length**2 + _UPPER_ARM**2 - _FOREARM**2) / (2 * length)
    outwards = rng.uniform(0.15, 1)
    pull = np.array([[outwards, -1, 0.1], [-outwards, -1, 0.1]])
    pull = pull - way * (pull * way).sum(axis=2, keepdims=True)
    pull /= np.linalg.norm(pull, axis=2, keepdims=True) + 0.05
    elbows = shoulders + along * way + np.sqrt(np.maximum(_UPPER_ARM**2 - along**2, 0)) * pull
    tips = shoulders + length * way
    return elbows, elbows + _WRIST_SHARE * (tips - elbows), tips
