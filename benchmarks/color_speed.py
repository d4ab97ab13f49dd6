"""CPU time for each second of 30 fps colour video, beside MediaPipe's Pose and Hands.

    python -m benchmarks.color_speed DATA

Real clips are played forwards and backwards at 30 frames a second, so IRI's people move half as
fast again as they did. MediaPipe is installed into .venv-mediapipe on first use.
"""

import argparse
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import cv2
import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.color_scenes import looped, read, side_by_side
from benchmarks.timing import peers
from kinetrace.core import Frame, Modality, Recognizer, load_model
from kinetrace.core.tracking.tracker import Tracker

FPS, WARM_UP_S, TIMED_S, PEER_S = 30, 3, 8, 2


def scenes(data: Path) -> Iterator[tuple[str, list[Frame]]]:
    def waving(clip: str) -> list[Frame]:
        return read(data / f"iri-gestures/moving/greeting/{clip}.mp4")[-24:]

    def still(clip: str) -> list[Frame]:
        return read(data / f"iri-gestures/held/static/{clip}.mp4")

    yield "Waving at 1 m", waving("s1_1m")
    yield "Waving at 4 m", waving("s3_4m")
    yield "Signing, with rests", read(data / "everyday/signs/thanks.mp4")
    yield "Standing still at 1 m", still("s3_1m")
    yield "Standing still at 4 m", still("s5_4m")
    yield "An empty room", read(data / "everyday/visitors.mp4", end_s=4)
    clips = [f"s{person}_4m" for person in (1, 3, 5, 7)]
    yield "Four people, one waving", side_by_side([waving(clips[0]), *map(still, clips[1:])], 200)
    yield "Four people, all waving", side_by_side([*map(waving, clips)], 200)


def cpu_ms_a_second(step: Callable[[Frame], object], frames: Sequence[Frame]) -> float:
    for frame in frames[: WARM_UP_S * FPS]:
        step(frame)
    began = time.process_time()
    for frame in frames[WARM_UP_S * FPS :]:
        step(frame)
    return 1000 * (time.process_time() - began) / TIMED_S


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    cv2.setNumThreads(0)
    model = load_model(modality=Modality.COLOR)
    print("| Scene | MediaPipe | Tracking | Share | With recognition | Share |")
    for name, clip in scenes(data):
        frames = looped(clip, WARM_UP_S + TIMED_S, FPS)
        pictures = np.array([frame.color for frame in frames[: PEER_S * FPS + 5]])
        peer = peers.ask("mediapipe", "time_pose_and_hands.py", pictures=pictures, warm_up=5)
        peer_ms = 1000 * FPS * peer["cpu_s"]
        with threadpool_limits(1):
            ours_ms = [
                cpu_ms_a_second(each.step, frames) for each in (Tracker(), Recognizer(model))
            ]
        cells = (f"{ms:.0f} ms | 1/{peer_ms / ms:.1f}" for ms in ours_ms)
        print(f"| {name} | {peer_ms:.0f} ms | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
