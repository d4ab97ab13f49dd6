"""The joints that are found in depth, and their order."""

import numpy as np

HEAD = 0
# Each is the person's left one; their right one follows it.
SHOULDER, ELBOW, WRIST, HAND, HIP = 1, 3, 5, 7, 9
JOINT_COUNT = 11
OTHER_SIDE = np.array([0, 2, 1, 4, 3, 6, 5, 8, 7, 10, 9])
PARENTS = np.array([0, 0, 0, 1, 2, 3, 4, 5, 6, 1, 2])  # What each hangs from, which comes before it
