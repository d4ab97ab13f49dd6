"""Listing the frames of a Matroska track: from our own recordings' index, or block by block."""

from collections.abc import Iterator
from itertools import islice

import av
from av.container import InputContainer
from av.video.stream import VideoStream

from kinetrace.devices.files.video.matroska import NO_TRACK, MatroskaFile

type Rows = Iterator[tuple[int, bool, int]]  # Each frame's stamp, is_key and cluster

LAST_CUE_WITHIN_S = 0.05
COMPARED_FRAMES = 3


def indexed(
    file: MatroskaFile, number: int, container: InputContainer, stream: VideoStream
) -> Rows | None:
    """The rows of an index that lists every frame, so that the file stays unread; or None."""
    try:
        container.seek(0, stream=stream)  # FFmpeg reads the index only for a seek.
    except av.FFmpegError:
        return None
    cues = stream.index_entries
    if not (len(cues) and container.duration and stream.time_base):
        return None
    last_s = cues[-1].timestamp * stream.time_base
    if container.duration / av.time_base - last_s >= LAST_CUE_WITHIN_S:
        return None
    # A copy that was encoded anew has our tags, but only its key frames in the index.
    firsts = [stamp for stamp, *_ in islice(scanned(file, number, set()), COMPARED_FRAMES)]
    if firsts != [cue.timestamp for cue in cues[:COMPARED_FRAMES]]:
        return None
    return ((cue.timestamp, True, cue.pos) for cue in cues)


def scanned(file: MatroskaFile, number: int, seen: set[int]) -> Rows:
    """The rows of all whole blocks. The tracks that have any are added to `seen`."""
    for block in file.blocks(file.first_cluster):
        if block.track == NO_TRACK and not seen & {NO_TRACK, number}:
            yield 0, False, block.cluster  # Times still count from the start that was lost.
        seen.add(block.track)
        if block.track == number:
            yield block.stamp, block.is_key, block.cluster
