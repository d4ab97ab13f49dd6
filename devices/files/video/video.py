"""Any video: our own recordings, Azure Kinect's, 16-bit grey, 8-bit depth, or plain colour."""

from collections.abc import Generator, Iterator
from contextlib import ExitStack, closing, contextmanager
from itertools import chain
from pathlib import Path

import av
from av.container import InputContainer
from av.video.codeccontext import VideoCodecContext
from av.video.stream import VideoStream

from kinetrace.core.errors import KinetraceError
from kinetrace.devices.files.decoding import DECODER_OPTIONS, Converter
from kinetrace.devices.files.reader import (
    Layout,
    Pictures,
    Reader,
    check_extent,
    damaged,
    read_head,
)
from kinetrace.devices.files.video.color_beside import ColorBeside
from kinetrace.devices.files.video.containers import MATROSKA, demuxer_for, open_container
from kinetrace.devices.files.video.ffv1 import is_intact
from kinetrace.devices.files.video.matroska import MatroskaFile
from kinetrace.devices.files.video.provenance import choose_streams, provenance_of
from kinetrace.devices.files.video.tracks import BlockTrack, DemuxedTrack, Track

SAME_TIME_S = 1e-4
PAIRED_WITHIN_S = 0.02  # Azure Kinect's colour and depth have clocks of their own


class Video(Reader):
    @staticmethod
    def recognises(path: Path, head: bytes) -> bool:
        return demuxer_for(head) is not None

    def details(self) -> dict[str, str]:
        details = super().details() | self._provenance.details
        return (
            details if self._is_finished else details | {"Finished": "no, read as far as it goes"}
        )

    def _describe(self) -> Layout:
        self._head = read_head(self.path)
        self._demuxer = demuxer_for(self._head) or ""
        self._is_finished = True
        self._color_beside: tuple[int, int] | None = None  # Stream index and track number
        with self._container() as container:
            depth, color = choose_streams(container)
            main = depth or color
            if main is None:
                raise KinetraceError(
                    f"{self.path} has no depth or colour track that can be decoded. "
                    "Record it again with one, or convert it to H.264 or FFV1."
                )
            self._stream_index = main.index
            self._provenance = provenance = provenance_of(self.path, container, main)
            self.is_simulated = provenance.is_simulated
            check_extent(self.path, main.cctx.width or 1, main.cctx.height or 1)
            self._track = self._list_frames(container, main, color if depth else None)
            check_extent(self.path, 1, 1, len(self._track.times))
            with closing(self._decoded(container, 0)) as frames:
                height, width = Converter().depth(next(frames)).shape
        has_depth = depth is not None or (self.options.is_depth and not provenance.is_ours)
        return Layout(
            provenance.kind,
            (width, height),
            self._track.times,
            has_depth=has_depth,
            has_color=not has_depth or self._color_beside is not None,
            mm_per_unit=1.0 if depth and provenance.is_metric else None,
            lens=provenance.lens,
        )

    def _pictures_from(self, index: int) -> Pictures:
        converter = Converter()
        with self._container() as container, ExitStack() as held:
            frames = held.enter_context(closing(self._decoded(container, index)))
            colors = self._open_color_beside(container, index, held)
            tolerance_s = SAME_TIME_S if self._provenance.is_ours else PAIRED_WITHIN_S
            for time_s, frame in zip(self._track.times[index:], frames, strict=False):
                if self.layout.has_depth:
                    yield converter.depth(frame), colors.at(time_s, tolerance_s) if colors else None
                else:
                    yield None, converter.color(frame)

    @contextmanager
    def _container(self) -> Iterator[InputContainer]:
        try:
            with open_container(self.path, self._demuxer) as container:
                yield container
        except av.FFmpegError as error:
            raise damaged(self.path, f"it does not read as a video ({error.strerror})") from error

    def _list_frames(
        self, container: InputContainer, main: VideoStream, color: VideoStream | None
    ) -> Track:
        if self._demuxer != MATROSKA:
            self._check_length(main)
            return DemuxedTrack(self.path, self._demuxer, main.index)
        with MatroskaFile(self.path) as file:
            self._is_finished = file.is_finished
            numbers = dict(zip(container.streams.video, file.video_tracks, strict=False))
            number = numbers.get(main)
            if number is None or main.cctx.codec.name == "prores":  # FFmpeg rebuilds such packets.
                return DemuxedTrack(self.path, self._demuxer, main.index)
            color_number = numbers.get(color) if color and color.cctx.codec.intra_only else None
            if self._provenance.is_ours and file.is_finished and _load_cues(container, main):
                # The index at the file's end lists every frame, so the rest stays unread.
                rows = ((cue.timestamp, True, cue.pos) for cue in main.index_entries)
                track = BlockTrack(self.path, main, number, rows)
                has_color = color is not None and len(color.index_entries) > 0
            else:
                tracks_seen: set[int] = set()
                track = BlockTrack(self.path, main, number, _scan(file, number, tracks_seen))
                has_color = color_number in tracks_seen
        if color and color_number and has_color:
            self._color_beside = color.index, color_number
        return track

    def _check_length(self, stream: VideoStream) -> None:
        """Refuse a copy that broke off, where the file's own heading shows it."""
        claimed = 0
        if self._demuxer == "avi" and self._head[4:8] != b"\xff" * 4:
            claimed = int.from_bytes(self._head[4:8], "little")
        elif self._demuxer == "mov" and len(stream.index_entries):
            last = stream.index_entries[len(stream.index_entries) - 1]
            claimed = last.pos + last.size
        if claimed > self.path.stat().st_size:
            raise ValueError("it ends before its last frame")

    def _decoded(self, container: InputContainer, index: int) -> Generator[av.VideoFrame]:
        """Exactly one frame for each time from `index` on.

        Where a packet gives no picture, as a codec may do for "no change", its neighbour stands in.
        """
        held = None
        with closing(self._numbered_frames(container, index)) as frames:
            for number, frame in frames:
                while index <= number:
                    yield frame if index == number else held or frame
                    index += 1
                held = frame
        if held is None:
            raise ValueError("its frames do not decode")
        yield from [held] * (len(self._track.times) - index)

    def _numbered_frames(
        self, container: InputContainer, index: int
    ) -> Generator[tuple[int, av.VideoFrame]]:
        track, decoder = self._track, _decoder(container, self._stream_index)
        first = counted = track.first_packet_for(index)
        # Our own depth has checksums, but for tiny frames, whose older FFV1 has no extra data.
        has_checksums = self._provenance.is_ours and decoder.name == "ffv1" and decoder.extradata
        with closing(track.packets_from(first)) as packets:
            for number, packet in chain(packets, [(-1, None)]):  # None drains the decoder.
                if packet is not None:
                    packet.pts, packet.dts = int(track.frame_of[number]), None
                    if has_checksums and not is_intact(bytes(packet)):
                        if number == len(track.times) - 1 and number and not self._is_finished:
                            continue  # Half written when the power went
                        raise ValueError(f"{self._frame_in_words(number)} fails its checksum")
                try:
                    frames = decoder.decode(packet)
                except av.FFmpegError as error:
                    raise ValueError(f"{self._frame_in_words(number)} does not decode") from error
                for frame in frames:
                    is_numbered = frame.pts is not None and not track.is_in_decoding_order
                    yield (frame.pts or 0) if is_numbered else counted, frame
                    counted += 1

    def _frame_in_words(self, packet_number: int) -> str:
        times = self._track.times
        return f"its frame at {times[self._track.frame_of[packet_number]] - times[0]:.2f} s"

    def _open_color_beside(
        self, container: InputContainer, index: int, held: ExitStack
    ) -> ColorBeside | None:
        if not (self._color_beside and self.options.color and isinstance(self._track, BlockTrack)):
            return None
        stream_index, number = self._color_beside
        file = held.enter_context(MatroskaFile(self.path))
        cluster = int(self._track.clusters[index - 1]) if index else file.first_cluster
        seconds_per_stamp = float(container.streams[stream_index].time_base or 0)
        return ColorBeside(
            file, cluster, number, _decoder(container, stream_index), seconds_per_stamp
        )


def _decoder(container: InputContainer, stream_index: int) -> VideoCodecContext:
    decoder = container.streams[stream_index].cctx
    assert isinstance(decoder, VideoCodecContext)
    if decoder.name == "mjpeg" and MATROSKA in container.format.name:
        # Told the track's height, it would take a smaller JPEG for one field of an interlaced one.
        decoder = VideoCodecContext.create("mjpeg", "r")
    decoder.options = dict(DECODER_OPTIONS)
    # Threads across frames would hold frames back, which delays a seek and the pairing of colour.
    decoder.thread_type = "AUTO" if decoder.codec.reorder else "SLICE"
    decoder.thread_count = 0
    return decoder


def _load_cues(container: InputContainer, stream: VideoStream) -> bool:
    """Have FFmpeg read the index, as it does on a seek. Says whether it reaches the end."""
    try:
        container.seek(0, stream=stream)
    except av.FFmpegError:
        return False
    cues = stream.index_entries
    if not (len(cues) and container.duration and stream.time_base):
        return False
    return (
        container.duration / av.time_base - cues[len(cues) - 1].timestamp * stream.time_base < 0.05
    )


def _scan(file: MatroskaFile, number: int, seen: set[int]) -> Iterator[tuple[int, bool, int]]:
    for block in file.blocks(file.first_cluster):
        seen.add(block.track)
        if block.track == number:
            yield block.stamp, block.is_key, block.cluster
