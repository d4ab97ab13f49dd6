"""Decoding a track: only whole frames, only the wanted ones, and never one in another's place."""

from collections.abc import Callable, Generator, Iterator
from contextlib import closing, suppress
from itertools import chain, pairwise

import av
import numpy as np
from av.video.codeccontext import VideoCodecContext

from kinetrace.devices.files.video.damage import has_ffv1_checksums, is_zeroed
from kinetrace.devices.files.video.tracks import LOST, Packets, VideoTrack

# Told the whole frames on either side of a damaged stretch; None stands for the file's end there.
type OnDamage = Callable[[int | None, int | None], None]
type Numbered = tuple[int, av.VideoFrame | None]

_DAMAGE: Numbered = (LOST, None)


class TrackReading:
    """One pass over a track, from the first of `numbers` to the last. With none, over all of it.

    Iterating gives each whole frame's number, with its picture if it is one of `numbers`. After
    damage it resumes at a key frame, since those before it build on what was lost.
    """

    def __init__(
        self,
        track: VideoTrack,
        decoder: VideoCodecContext,
        numbers: np.ndarray,
        has_checksums: bool,
        on_damage: OnDamage,
    ) -> None:
        self._track, self._decoder, self._on_damage = track, decoder, on_damage
        self._has_checksums = has_checksums
        self._start = int(numbers[0]) if len(numbers) else 0
        self._stop = int(numbers[-1]) if len(numbers) else len(track.times) - 1
        self._is_wanted = np.zeros(len(track.times), bool)
        self._is_wanted[numbers] = True
        self._wants_any = len(numbers) > 0
        self._can_skip = decoder.codec.intra_only or decoder.name == "ffv1"
        self._counted = 0

    def __iter__(self) -> Generator[Numbered]:
        previous, is_damaged = None, False
        first = self._track.first_packet_for(self._start)
        with closing(self._track.packets_from(first)) as packets:
            for number, frame in self._unspoilt(self._decoded(packets)):
                if number == LOST:
                    is_damaged = True
                elif number < self._start:
                    is_damaged = False
                elif number < len(self._is_wanted) and (previous is None or number > previous):
                    if is_damaged:
                        self._report(previous, number)
                    previous, is_damaged = number, False
                    yield number, frame if self._is_wanted[number] else None
                    if self._stop <= number < len(self._is_wanted) - 1:
                        return
        if is_damaged:
            self._report(previous, None)

    def _report(self, before: int | None, after: int | None) -> None:
        if before is not None or not self._start:  # A seek into damage does not see its start.
            self._on_damage(before, after)

    @staticmethod
    def _unspoilt(frames: Iterator[Numbered]) -> Iterator[Numbered]:
        """Without the frames that the decoder patched up, and those that follow from them."""
        is_spoilt = False
        for number, frame in frames:
            if frame is not None:
                is_spoilt = frame.is_corrupt or (is_spoilt and not frame.key_frame)
            yield _DAMAGE if frame is not None and is_spoilt else (number, frame)

    def _decoded(self, packets: Packets) -> Iterator[Numbered]:
        track, awaits_key, resumed_at = self._track, False, 0
        for place, (number, packet) in enumerate(self._checked(packets)):
            if packet is None:
                if not awaits_key:
                    yield from self._drained()
                yield _DAMAGE
                awaits_key = True
                continue
            shown = int(track.frame_of[number])
            if awaits_key and track.is_key[number]:
                awaits_key, resumed_at, self._counted = False, shown, shown
            elif not place:
                self._counted = number
            if awaits_key or 0 <= shown < resumed_at:  # Those shown before a key frame need more.
                continue
            if not self._needs_decoding(number):
                if shown >= 0:
                    yield shown, None
                continue
            packet.pts, packet.dts = shown, None
            try:
                yield from self._numbered(self._decoder.decode(packet))
            except av.FFmpegError:
                yield from self._drained()
                yield _DAMAGE
                awaits_key = True
        yield from self._drained()

    def _checked(self, packets: Packets) -> Iterator[tuple[int, av.Packet | None]]:
        """With None for each packet that is not whole."""
        read = ((number, packet, bytes(packet) if packet else b"") for number, packet in packets)
        for (number, packet, data), (*_, following) in pairwise(chain(read, [(LOST, None, b"")])):
            if self._has_checksums:
                is_whole = has_ffv1_checksums(data)
            else:
                is_whole = not is_zeroed(self._decoder.codec.canonical_name, data, following)
            is_whole &= packet is not None and not packet.is_corrupt
            yield number, packet if is_whole else None

    def _needs_decoding(self, number: int) -> bool:
        if not (self._can_skip and self._wants_any):
            return self._wants_any
        is_built_on = number + 1 < len(self._track.is_key) and not self._track.is_key[number + 1]
        return bool(is_built_on or self._is_wanted[self._track.frame_of[number]])

    def _drained(self) -> Iterator[Numbered]:
        with suppress(av.FFmpegError):
            yield from self._numbered(self._decoder.decode(None))
        self._decoder.flush_buffers()

    def _numbered(self, frames: list[av.VideoFrame]) -> Iterator[Numbered]:
        for frame in frames:
            is_numbered = frame.pts is not None and not self._track.is_in_decoding_order
            number = (frame.pts or 0) if is_numbered else self._counted
            self._counted += 1
            if number >= 0:  # Not hidden by an edit
                yield number, frame
