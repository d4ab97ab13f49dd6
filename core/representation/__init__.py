"""One person over time, as samples: the jitter filter and motion history, and landmarks.

A released representation never changes, since saved models depend on it. Its version is pinned by
golden vectors, and each vocabulary names those that it was trained on.
"""

MOTION_HISTORY = "motion-history/1"
LANDMARKS = "landmarks/1"
