"""The upper body's landmarks, from a person's depth points alone.

The points are drawn as a small front map (front.py). One forest votes for the neck, and a
second for each joint (proposals.py). A perceptron judges whole arms made of those proposals
(arms.py, judge.py), and earlier frames settle close calls (steadying.py).
"""

from kinetrace.core.tracking.depth.joints.picture import LANDMARK_ROWS, as_landmarks
from kinetrace.core.tracking.depth.joints.tracker import JointTracker

__all__ = ["LANDMARK_ROWS", "JointTracker", "as_landmarks"]
