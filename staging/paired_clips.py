"""UTD-MHAD's real depth clips, each with the Kinect's skeleton of the same performance."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from kinetrace.core.people import EVERYBODY, Person
from kinetrace.core.tracking.depth import DepthTracker
from kinetrace.devices.datasets.named_clips import UTD_MHAD_LABELS
from kinetrace.devices.opening import open_source
from staging.skeletons import SkeletonRecording, joints_at, load_skeletons

# The skeleton runs two depth frames ahead: with that delay, the arms of people 1 and 5 lie
# nearest to their points.
SKELETON_LEAD_S = 2 / 30


@dataclass(frozen=True, slots=True)
class PairedClip:
    path: Path
    skeleton: SkeletonRecording

    def tracked(self) -> Iterator[tuple[float, Person]]:
        """The time of each frame in which the depth tracker finds the person, and the person."""
        tracker = DepthTracker()
        with open_source(self.path) as source:
            for frame in source:
                for person in tracker.step(frame, EVERYBODY).people:
                    yield frame.time, person

    def joints_mm(self, time_s: float, lead_s: float = SKELETON_LEAD_S) -> np.ndarray:
        """The skeleton (17, 3) at a time of the depth clip."""
        return joints_at(self.skeleton.joints_mm, time_s - lead_s)


def paired_clips(data: Path, people: Collection[str]) -> list[PairedClip]:
    clips = []
    for skeleton in load_skeletons(data / "skeletons", "utd-mhad"):
        if skeleton.person in people:
            action = UTD_MHAD_LABELS.split().index(skeleton.labels[0].label) + 1
            name = f"a{action}_s{skeleton.person}_t{skeleton.take}_depth.mat"
            clips.append(PairedClip(data / "utd-mhad" / name, skeleton))
    return clips
