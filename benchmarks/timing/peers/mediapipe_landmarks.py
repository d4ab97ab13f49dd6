"""MediaPipe's own landmarks of single pictures, in pixels, with the networks that we bundle."""

import json
import sys

import mediapipe
import numpy as np

pictures = np.load(sys.argv[1])["pictures"]
height, width = pictures.shape[1:3]


def in_pixels(found):
    return [
        [[point.x * width, point.y * height, point.z * width] for point in each.landmark]
        for each in found or ()
        if each
    ]


solutions = mediapipe.solutions
with (
    solutions.pose.Pose(static_image_mode=True) as pose,
    solutions.hands.Hands(static_image_mode=True, model_complexity=0) as hands,
    solutions.face_mesh.FaceMesh(static_image_mode=True) as face,
):
    answer = {
        "bodies": [in_pixels([pose.process(each).pose_landmarks]) for each in pictures],
        "hands": [in_pixels(hands.process(each).multi_hand_landmarks) for each in pictures],
        "faces": [in_pixels(face.process(each).multi_face_landmarks) for each in pictures],
    }
print(json.dumps(answer))
