"""How quickly a long recording opens, seeks and reads: python -m benchmarks.seeking [FILE]

Without a file, it makes a recording of the simulated performer in the temporary folder by
repeating four seconds' packets, and times it both finished and cut off. Each minute takes about
200 MB. The file is then in the system's cache; time a real one after a restart to include the disk.
"""

import argparse
import os
import tempfile
import time
from itertools import islice
from pathlib import Path

import av
import numpy as np

from kinetrace.devices import SourceOptions
from kinetrace.devices.files import open_file
from kinetrace.devices.recording_writer import MUXER_OPTIONS, RecordingWriter
from kinetrace.devices.simulation import SimulatedSource

LOOP_S = 4
SEEKS = 50
READ_FRAMES = 150


def record_loop(path: Path) -> None:
    frames = list(islice(SimulatedSource(), 30 * LOOP_S))
    with path.open("x+b", buffering=0) as file:
        writer = RecordingWriter(file, frames[0])
        for frame in frames:
            writer.write(frame, round(frame.time * 1000))
        writer.finish()


def make_recording(folder: Path, minutes: float) -> Path:
    """640x576 depth with colour. Copying a loop's packets is far quicker than encoding them."""
    loop, path = folder / "loop.mkv", folder / f"{minutes:g} minutes.mkv"
    if not loop.exists():
        record_loop(loop)
    with av.open(loop) as source, av.open(path, "w", container_options=MUXER_OPTIONS) as long:
        long.metadata.update(source.metadata)
        for track in source.streams.video:
            long.add_stream_from_template(track).metadata.update(track.metadata)
        for attachment in source.streams.attachments:
            long.add_attachment(attachment.name, attachment.mimetype, attachment.data)
        packets = [packet for packet in source.demux(source.streams.video) if packet.size]
        stored = [(bytes(one), one.stream.index, one.pts, one.time_base) for one in packets]
        for start_ms in range(0, round(minutes * 60_000), 1000 * LOOP_S):
            for data, track_index, time_ms, time_base in stored:
                packet = av.Packet(data)
                packet.stream, packet.time_base = long.streams[track_index], time_base
                packet.pts = packet.dts = start_ms + time_ms
                packet.is_keyframe = True
                long.mux(packet)
    return path


def measure(path: Path) -> dict[str, str]:
    started = time.perf_counter()
    source = open_file(path)
    figures = {"opening": f"{1000 * (time.perf_counter() - started):.0f} ms"}
    seeks_ms = []
    for index in np.random.default_rng(0).integers(len(source.times), size=SEEKS):
        started = time.perf_counter()
        next(source.frames_from(index))
        seeks_ms.append(1000 * (time.perf_counter() - started))
    figures["a seek"] = f"median {np.median(seeks_ms):.0f} ms, worst {max(seeks_ms):.0f} ms"
    for color in (True, False):
        source = open_file(path, SourceOptions(color=color))
        started = time.perf_counter()
        count = sum(1 for _ in islice(source, READ_FRAMES))
        rate = count / (time.perf_counter() - started)
        figures[f"reading {'with' if color else 'without'} colour"] = f"{rate:.0f} frames a second"
    return figures


def report(title: str, path: Path) -> None:
    print(title, *(f"  {name}: {figure}" for name, figure in measure(path).items()), sep="\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?", type=Path)
    parser.add_argument("--minutes", type=float, default=30)
    arguments = parser.parse_args()
    if arguments.file:
        report(arguments.file.name, arguments.file)
        return
    with tempfile.TemporaryDirectory() as folder:
        path = make_recording(Path(folder), arguments.minutes)
        print(f"{arguments.minutes:g} minutes, {path.stat().st_size / 1e9:.1f} GB")
        report("Finished", path)
        os.truncate(path, int(path.stat().st_size * 0.99))
        report("Cut off", path)


if __name__ == "__main__":
    main()
