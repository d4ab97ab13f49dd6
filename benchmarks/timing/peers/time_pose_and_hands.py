"""MediaPipe's Pose and Hands, with their default settings, on every frame of a video."""

import json
import sys
import time

import mediapipe
import numpy as np

given = np.load(sys.argv[1])
pictures, warm_up = given["pictures"], int(given["warm_up"])
with mediapipe.solutions.pose.Pose() as pose, mediapipe.solutions.hands.Hands() as hands:
    for n, picture in enumerate(pictures):
        if n == warm_up:
            began = time.process_time()
        pose.process(picture)
        hands.process(picture)
    cpu_s = time.process_time() - began
print(json.dumps({"cpu_s": cpu_s / (len(pictures) - warm_up)}))
