"""One person, from the moment that they are found until they have left."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from kinetrace.core.landmarks import HIPS, SHOULDERS, VISIBLE, WRISTS, Landmarks
from kinetrace.core.tracking.color.anatomy import EARS, is_raised, middle, px_per_mm
from kinetrace.core.tracking.color.body_frame import BodyFrame
from kinetrace.core.tracking.color.change import grown
from kinetrace.core.tracking.color.clothing import clothing_histogram, likeness
from kinetrace.core.tracking.color.gate import Gate
from kinetrace.core.tracking.color.hands import Hands
from kinetrace.core.tracking.color.head import Head
from kinetrace.core.tracking.color.networks.pose import Pose, find_pose
from kinetrace.core.tracking.color.sides import Sides
from kinetrace.core.tracking.color.silhouette import Silhouette
from kinetrace.core.tracking.color.video import RecentPictures

PRESENT, CLEAR = 0.5, 0.48  # A pose's least presence and clarity
_GRACE_S = 1.0
_FAINT, _SAME_CLOTHING = 0.4, 0.9  # After the grace, a fainter pose will do in the same clothes
_BEHIND_SHARE = 0.3
_LEAVING_MM, _LEAVING_SHARE = 500.0, 0.15  # From the picture's side
_GATE_SIZE, _LEAST_CHANGED_PX = 96, 6
_REFRESH_S = 2.0
_CALM_S, _CALM_CHANGE = 1.0, 2.0  # Everybody sways, which is no reason to hurry
_MASK_S = 0.3
_HAND_STEP_MM = 40.0  # Between two poses; more than the network's tremor
_ARM_MM = 100.0
_STEADY_CROP, _LEAST_CROP_SHARE = 0.12, 0.15  # A crop that trembles makes the landmarks tremble
_RESTING_SHARE, _RESTED_S = 0.02, 0.4
_CLOTHING_SHARE = 0.04  # A pose
_SCALE_S = 0.5


@dataclass(frozen=True, slots=True)
class Aids:
    """Ways to find and carry a person. benchmarks/color_tracking.py measures what each adds."""

    face: bool = True
    moving_region: bool = True
    clothing: bool = True
    mean_shift: bool = True


class Track:
    """The pose network measures them when they have moved; mean-shift carries them in between.

    mask: bool, on the small picture. reach: the same, grown to hold whatever they move.
    is_seen: the last try to measure them succeeded.
    seen_at, outlined_at: when they last had a pose, and at least a mask.
    is_occluded: they were lost behind someone else.
    is_leaving: they were last seen at the picture's edge.
    is_gesturing: a hand is raised.
    """

    mask: np.ndarray
    reach: np.ndarray

    def __init__(self, number: int, video: RecentPictures, pose: Pose, aids: Aids) -> None:
        self.number, self.found_at = number, video.time
        self.is_confirmed = self._is_mask_stale = False
        self.moved_at = self._masked_at = -math.inf
        self.body, self.crop = pose.body, pose.next_crop
        self.px_per_mm = px_per_mm(pose.body)
        self.body_frame = BodyFrame.of(pose.body, len(video.color))
        self.clothing = clothing_histogram(video.color, pose.body)
        self.landmarks = Landmarks(pose.body)
        self._aids, self._unclear_s = aids, 0.0
        self._silhouette = Silhouette(video.pictures[0])
        self._sides, self._hands, self._head = Sides(), Hands(), Head()
        self.seen_at = video.time
        self.accept(video, pose)

    @property
    def neck_px(self) -> np.ndarray:
        return middle(self.body, SHOULDERS)

    def has_changed(self, video: RecentPictures) -> bool:
        """Whether the last pose may be out of date."""
        is_doubtful = not self.is_seen or self.clarity < CLEAR
        is_unsettled = self._hand_moves or self._is_mask_stale
        if is_doubtful or is_unsettled or video.time - self.seen_at >= _REFRESH_S:
            return True
        is_calm = not self.is_gesturing and video.time - self.seen_at < _CALM_S
        return self._gate.changed_pixels(video, _CALM_CHANGE if is_calm else 1) >= _LEAST_CHANGED_PX

    def measure(self, video: RecentPictures) -> Pose:
        """The pose where they last were. It is theirs only once it is accepted."""
        self.tried_at = video.time
        with_mask = video.time - self._masked_at >= _MASK_S
        if not self.is_seen:
            if not self.is_occluded:  # Mean-shift would follow whoever is in front
                self.carry(video)
            return find_pose(video.without(video.people), self.crop, with_mask)
        return self._sides.find_pose(video.time, video.color, self.crop, self.px_per_mm, with_mask)

    def may_be(self, video: RecentPictures, pose: Pose) -> bool:
        """Someone who bends or turns is unclear for a moment. The chair that they left stays so."""
        if pose.presence < PRESENT or pose.clarity >= CLEAR:
            return pose.presence >= PRESENT
        if not (self.is_seen and self.is_confirmed) or self.is_leaving:
            return False
        if self._unclear_s < _GRACE_S:
            return True
        seen = clothing_histogram(video.color, pose.body)
        return pose.clarity >= _FAINT and likeness(self.clothing, seen) > _SAME_CLOTHING

    def accept(self, video: RecentPictures, pose: Pose) -> None:
        body, interval_s = pose.body, video.time - self.seen_at
        self.px_per_mm += (px_per_mm(body) - self.px_per_mm) * -math.expm1(-interval_s / _SCALE_S)
        steps_px = np.linalg.norm(body[WRISTS, :2] - self.body[WRISTS, :2], axis=1)
        shown = body[WRISTS, 3] > VISIBLE
        self._hand_moves = bool((steps_px[shown] > _HAND_STEP_MM * self.px_per_mm).any())
        self.is_gesturing = bool(is_raised(body, self.px_per_mm).any())
        share = min(max(pose.crop.distance(pose.next_crop) / _STEADY_CROP, _LEAST_CROP_SHARE), 1)
        self.body, self.crop = body, pose.crop.towards(pose.next_crop, share)
        self.clarity, self.is_seen, self.is_occluded = pose.clarity, True, False
        self._unclear_s = 0.0 if pose.clarity >= CLEAR else self._unclear_s + video.interval_s
        self.seen_at = self.tried_at = self.outlined_at = video.time
        (x_px, y_px), (height, width, _) = self.neck_px.tolist(), video.color.shape
        margin_px = min(_LEAVING_MM * self.px_per_mm, _LEAVING_SHARE * width)
        self.is_leaving = not (margin_px < x_px < width - margin_px and y_px < height)
        self._is_mask_stale |= self._hand_moves
        if pose.mask_logits is not None:
            outline, anchor_px = pose.mask(video.shape, video.zoom), video.to_small(self.neck_px)
            self._silhouette.learn(video.pictures[0], outline, anchor_px, video.people)
            self._masked_at, self._is_mask_stale = video.time, False
        self._draw_mask(video)
        reach = self.reach.view(np.uint8)
        watched = self.crop.shrunk(video.zoom).cut(reach, _GATE_SIZE, cv2.BORDER_CONSTANT)
        self._gate = Gate(video, self.crop, _GATE_SIZE, watched.view(bool))

    def lose(self, others: np.ndarray) -> None:
        """The network has not found them. `others` is on and around everybody else."""
        if self.is_seen:
            self.is_seen, self.is_occluded = False, self.is_behind(others)

    def is_behind(self, others: np.ndarray) -> bool:
        return bool((self.mask & others).sum() > _BEHIND_SHARE * self.mask.sum())

    def carry(self, video: RecentPictures) -> None:
        """Move the last pose along with the body's colours, without a network."""
        if not self._aids.mean_shift:
            return
        start_px = video.to_small(self.neck_px)
        step_px = (self._silhouette.shifted(video.pictures[0], start_px) - start_px) * video.zoom
        self.body = self.body + np.array([*step_px, 0, 0], np.float32)
        self.crop = self.crop.moved(step_px)
        if self.is_seen:
            self._draw_mask(video)

    def outline_against_room(self, video: RecentPictures, others: np.ndarray) -> None:
        """For someone whom the network has lost. `others` is on and around everybody else."""
        if self.is_leaving or self.is_occluded:
            return
        piece = self._silhouette.against_room(video.pictures[0], self.reach, others)
        if piece is not None:
            self.mask, self.reach, self.outlined_at = piece, grown(piece, 2), video.time

    def learn_clothing(self, video: RecentPictures) -> None:
        if self.clarity >= CLEAR:
            seen = clothing_histogram(video.color, self.body)
            self.clothing = self.clothing + _CLOTHING_SHARE * (seen - self.clothing)

    def note_motion(self, video: RecentPictures) -> None:
        moving = np.count_nonzero(video.moving & self.reach)
        if moving > _RESTING_SHARE * np.count_nonzero(self.mask):
            self.moved_at = video.time

    def finish_sample(self, video: RecentPictures, with_details: bool, is_crowded: bool) -> None:
        """Bring `landmarks` and `body_frame` up to date. The details are the hands and the head."""
        self.body_frame = self.body_frame.towards(
            BodyFrame.of(self.body, len(video.color)),
            video.interval_s,
            at_rest=video.time - self.moved_at > _RESTED_S,
        )
        hands, head = self.landmarks.hands, self.landmarks.head_degrees
        if with_details:
            hands = self._hands.step(video, self.body, self.px_per_mm, is_crowded)
            head = self._head.step(video, self.body, self.px_per_mm)
        self.landmarks = Landmarks(self.body, hands, head)

    def _draw_mask(self, video: RecentPictures) -> None:
        """The last outline where the body is now, with the spine and arms as they are now."""
        mask = self._silhouette.at(video.to_small(self.neck_px))
        points = np.rint(video.to_small(self.body[:, :2])).astype(np.int32)
        arms = [
            points[[side, side + 2, side + 4, side + 8]]
            for side in SHOULDERS
            if self.body[side + 4, 3] > VISIBLE
        ]
        spine = np.array([middle(points, pair) for pair in (EARS, SHOULDERS, HIPS)], np.int32)
        width_px = min(max(round(_ARM_MM * self.px_per_mm / video.zoom), 1), max(video.shape))
        cv2.polylines(mask, [spine, *arms], False, 1, max(width_px * 2 // 3, 1))
        self.mask = mask.view(bool)
        self.reach = grown(self.mask, width_px + 2)
