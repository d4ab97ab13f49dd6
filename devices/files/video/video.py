"""Any video: our own recordings, Azure Kinect's, 16-bit grey, 8-bit depth, or plain colour."""

from collections.abc import Generator, Iterator
from contextlib import ExitStack, closing, contextmanager
from itertools import chain, islice
from pathlib import Path

import av
import cv2
import numpy as np
from av.container import InputContainer
from av.video.codeccontext import VideoCodecContext
from av.video.stream import VideoStream

from kinetrace.core.errors import KinetraceError
from kinetrace.devices.calibration import AZURE_WIDE_FOCALS_PX
from kinetrace.devices.files.decoding import DECODER_OPTIONS, Converter, is_grey
from kinetrace.devices.files.reader import (
    MOST_DAMAGED_PLACES,
    Layout,
    Pictures,
    Reader,
    check_extent,
    damaged,
    reading,
)
from kinetrace.devices.files.video import listing, provenance
from kinetrace.devices.files.video.color_beside import ColorBeside
from kinetrace.devices.files.video.containers import MATROSKA, VideoFile, demuxer_for
from kinetrace.devices.files.video.damage import has_ffv1_checksums
from kinetrace.devices.files.video.frames import Numbered, OnDamage, TrackReading
from kinetrace.devices.files.video.matroska import MatroskaFile
from kinetrace.devices.files.video.tracks import BlockTrack, DemuxedTrack, VideoTrack

SAME_TIME_S = 1e-4
PAIRED_WITHIN_S = 0.02  # Azure Kinect's colour and depth have clocks of their own
FADE_IN_FRAMES = 30  # How far to look for a picture that is not blank
CHECKSUM_TRIALS = 3  # Of FFV1's first packets, one of which shows whether it has checksums


class Video(Reader):
    @staticmethod
    def recognises(path: Path, head: bytes) -> bool:
        return demuxer_for(head) is not None

    def details(self) -> dict[str, str]:
        details = super().details() | self._provenance.details
        return (
            details if self._is_finished else details | {"Finished": "no, read as far as it goes"}
        )

    def check(self) -> None:
        with reading(self.path):
            for _ in self._pictures_at(np.arange(0)):
                pass

    def _describe(self) -> Layout:
        self._file = VideoFile(self.path)
        self._is_cut = self._file.is_cut
        self._is_finished = not self._is_cut
        self._color_beside: tuple[int, int] | None = None  # Stream index and track number
        with self._container() as container:
            depth, color = provenance.choose_streams(container)
            main = self._usable(depth or color)
            is_metric = depth is not None and not provenance.has_lost_its_values(depth)
            self._stream_index = main.index
            self._provenance = origin = provenance.provenance_of(self.path, container, main, color)
            self.is_simulated, self.started = origin.is_simulated, origin.started
            check_extent(self.path, main.cctx.width or 1, main.cctx.height or 1)
            self._track = self._list_frames(container, main, color if depth else None)
            check_extent(self.path, 1, 1, len(self._track.times))
            self._has_checksums = main.cctx.name == "ffv1" and self._finds_checksums()
            first, is_all_grey = self._first_picture(container, main, depth is not None)
        # Among files given with --depth, a webcam's recording stays what it is.
        may_be_depth = not origin.is_ours or bool(is_all_grey)
        has_depth = depth is not None or (self.options.is_depth and may_be_depth)
        check_extent(self.path, *first.shape[1::-1])
        size = first.shape[1], first.shape[0]
        if is_metric and origin.is_ours and origin.lacks_calibration:
            is_metric = not 0 < first.max() <= 255  # As depth without a scale is
        self._tell_what_is_lost(has_depth, is_metric)
        return Layout(
            origin.kind,
            size,
            self._track.times,
            has_depth=has_depth,
            has_color=not has_depth or self._color_beside is not None,
            mm_per_unit=1.0 if is_metric and origin.is_metric else None,
            lens=origin.lens,
            color_camera=origin.color_camera,
            usual_focal_px=AZURE_WIDE_FOCALS_PX.get(size) if origin.lacks_calibration else None,
            is_grey=is_all_grey,
        )

    def _usable(self, main: VideoStream | None) -> VideoStream:
        if main is None:
            raise KinetraceError(
                f"{self.path} has no depth or colour track that can be decoded. "
                "Record it again with one, or convert it to H.264 or FFV1."
            )
        if provenance.has_lost_its_values(main) and not self.options.is_depth:
            raise KinetraceError(
                f"{self.path} has depth that was converted to {main.cctx.name} with "
                f"{main.cctx.pix_fmt} pixels, which lost its millimetres. Use the original, or "
                "convert that with `-c:v ffv1`. --depth reads this one without a metric scale."
            )
        is_nameless = provenance.is_misnamed(main) and not provenance.is_azures(main)
        if is_nameless and self._file.demuxer == MATROSKA:
            raise KinetraceError(
                f"{self.path} has raw pixels of 16 bits, and no longer says whether they are depth "
                "or colour. Use the original, or convert that with `-c:v ffv1`."
            )
        return main

    def _first_picture(
        self, container: InputContainer, main: VideoStream, has_depth: bool
    ) -> tuple[np.ndarray, bool | None]:
        """The first picture as it is shown, and whether a colour track starts out grey."""
        converter, numbers = Converter(), np.arange(len(self._track.times))
        with closing(self._frames(container, numbers, lambda *_: None)) as numbered:
            frames = (frame for _, frame in numbered if frame is not None)
            if (frame := next(frames, None)) is None:
                raise ValueError("its frames do not decode")
            first = converter.depth(frame) if has_depth else converter.color(frame)
            later = map(converter.color, islice(frames, FADE_IN_FRAMES))
            greys = () if has_depth else map(is_grey, chain([first], later))
            is_all_grey = next((grey for grey in greys if grey is not None), None)
        # As players do, the stored width is stretched until the pixels are square.
        shape = 1.0 if self._provenance.lens else float(main.sample_aspect_ratio or 1)
        is_turned = first.shape[:2] != (frame.height, frame.width)
        self._stretch = (1.0, shape) if is_turned else (shape, 1.0)
        return self._squared(first), is_all_grey

    def _squared(self, picture: np.ndarray) -> np.ndarray:
        size = np.maximum(np.rint(np.multiply(picture.shape[1::-1], self._stretch)), 1).astype(int)
        if tuple(size) == picture.shape[1::-1]:
            return picture
        check_extent(self.path, *size)
        # Depth is never blended, which would put points between a person and the wall.
        blending = cv2.INTER_NEAREST_EXACT if picture.ndim == 2 else cv2.INTER_LINEAR
        return cv2.resize(picture, size.tolist(), interpolation=blending)

    def _tell_what_is_lost(self, has_depth: bool, is_metric: bool) -> None:
        origin, times = self._provenance, self._track.times
        if self._is_cut:
            self.notify(
                f"{self.path} was cut off, and is read as far as it goes: "
                f"{times[-1] - times[0]:.2f} s."
            )
        if origin.lens and not has_depth:
            self.notify(f"{self.path} is a copy without its depth. {provenance.COPY_ADVICE}")
        if is_metric and origin.lacks_calibration and not self.options.focal:
            self.notify(
                f"{self.path} is a copy without its calibration, so a usual lens is assumed. "
                f"{provenance.COPY_ADVICE} Or give --focal."
            )

    def _pictures_at(self, numbers: np.ndarray) -> Pictures:
        converter, start = Converter(), int(numbers[0]) if len(numbers) else 0
        with self._container() as container, ExitStack() as held:
            frames = held.enter_context(closing(self._frames(container, numbers, self._tell_lost)))
            colors = self._open_color_beside(container, start, held)
            for number, frame in frames:
                beside = self._color_at(colors, number, frame is not None) if colors else None
                if frame is not None and self.layout.has_depth:
                    yield number, self._squared(converter.depth(frame)), beside
                elif frame is not None:
                    yield number, None, self._squared(converter.color(frame))

    def _color_at(self, colors: ColorBeside, number: int, is_wanted: bool) -> np.ndarray | None:
        tolerance_s = SAME_TIME_S if self._provenance.is_ours else PAIRED_WITHIN_S
        try:
            return colors.at(self._track.times[number], tolerance_s, is_wanted)
        except ValueError:  # It must not cost the depth.
            self._tell_damage(f"at {self.times[number]:.2f} s, where its colour is left out")
            return None

    def _tell_lost(self, before: int | None, after: int | None) -> None:
        start = "its start" if before is None else f"{self.times[before]:.2f} s"
        end = "its end" if after is None else f"{self.times[after]:.2f} s"
        self._tell_damage(f"from {start} to {end}, and that part is left out")

    def _tell_damage(self, place: str) -> None:
        is_too_many = len(self.notices) >= MOST_DAMAGED_PLACES
        self.notify(f"{self.path} is damaged {'in further places' if is_too_many else place}.")

    @contextmanager
    def _container(self) -> Iterator[InputContainer]:
        try:
            with self._file.open() as container:
                yield container
        except av.FFmpegError as error:
            raise damaged(self.path, f"it does not read as a video ({error.strerror})") from error

    def _list_frames(
        self, container: InputContainer, main: VideoStream, color: VideoStream | None
    ) -> VideoTrack:
        if self._file.demuxer != MATROSKA:
            self._file.check_length(main)
            return DemuxedTrack(self._file, main.index)
        with MatroskaFile(self.path) as file:
            self._is_finished, self._is_cut = file.is_finished, file.is_cut
            numbers = dict(zip(container.streams.video, file.video_tracks, strict=False))
            number = numbers.get(main)
            if number is None or main.cctx.name == "prores":  # FFmpeg rebuilds such packets.
                return DemuxedTrack(self._file, main.index, file.damaged_ranges())
            color_number = numbers.get(color) if color and color.cctx.codec.intra_only else None
            may_have_index = self._provenance.is_ours and file.is_finished
            if rows := may_have_index and listing.indexed(file, number, container, main):
                track = BlockTrack(self.path, main, number, rows)
                has_color = color is not None and len(color.index_entries) > 0
            else:
                seen: set[int] = set()
                track = BlockTrack(self.path, main, number, listing.scanned(file, number, seen))
                has_color = color_number in seen
        if color and color_number and has_color:
            self._color_beside = color.index, color_number
        return track

    def _finds_checksums(self) -> bool:
        with closing(self._track.packets_from(0)) as packets:
            firsts = (bytes(packet) for _, packet in packets if packet is not None)
            return any(map(has_ffv1_checksums, islice(firsts, CHECKSUM_TRIALS)))

    def _frames(
        self, container: InputContainer, numbers: np.ndarray, on_damage: OnDamage
    ) -> Generator[Numbered]:
        decoder = _decoder(container, self._stream_index)
        yield from TrackReading(self._track, decoder, numbers, self._has_checksums, on_damage)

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
    stream = container.streams[stream_index]
    assert isinstance(stream, VideoStream)
    decoder = stream.cctx
    if decoder.name == "mjpeg" and MATROSKA in container.format.name:
        # Told the track's height, it would take a smaller JPEG for one field of an interlaced one.
        decoder.width = decoder.height = 0
    elif provenance.is_misnamed(stream) and provenance.is_azures(stream):
        decoder = VideoCodecContext.create("rawvideo", "r")
        decoder.width, decoder.height = stream.cctx.width, stream.cctx.height
        decoder.pix_fmt = provenance.AZURE_PIXELS
    decoder.options = dict(DECODER_OPTIONS)
    # Threads across frames would hold frames back, which delays a seek and the pairing of colour.
    decoder.thread_type = "AUTO" if decoder.codec.reorder else "SLICE"
    decoder.thread_count = 0
    return decoder
