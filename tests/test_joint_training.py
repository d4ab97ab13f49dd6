from itertools import islice

import numpy as np

from kinetrace.core.tracking.depth.joints import JointTracker
from kinetrace.core.tracking.depth.joints.layout import HIP
from scripts.joints.poses import Poses
from scripts.joints.views import capsule_views
from scripts.train_joints import train
from staging.skeletons import UPPER_BODY, load_skeletons


def test_a_little_training_finds_joints_far_better_than_their_average_places(data):
    random = np.random.default_rng(0)
    views = capsule_views(Poses(load_skeletons(data / "skeletons", "utd-mhad")), random)
    weights = train(views, random, effort=0.012)
    found, true = [], []
    for view in islice(views, 150):
        joints = JointTracker(weights).step(view.points_mm, view.spacing_mm, 1.0)
        if joints is not None:
            found.append(joints[:, :3] - view.points_mm.mean(axis=0))
            true.append(view.joints_mm[UPPER_BODY] - view.points_mm.mean(axis=0))
    errors, blind = (
        np.median(np.linalg.norm(np.subtract(guess, true), axis=2), axis=0)
        for guess in (found, np.mean(true, axis=0))
    )
    assert len(found) > 135
    assert errors.max() < 100
    # The hips are near the body's middle whatever the pose, so an average places them well too.
    assert (errors < 0.6 * blind)[:HIP].all(), (errors, blind)
