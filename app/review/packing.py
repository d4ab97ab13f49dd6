"""A step as a few kilobytes of plain data, less the people's points."""

from compression import zstd
from dataclasses import replace

import msgspec
import numpy as np

from kinetrace.core.people import Sighting
from kinetrace.core.recognition.steps import Step

_NONE = np.empty(0)


def _to_plain(value: np.ndarray | np.generic) -> object:
    if isinstance(value, np.generic):
        return value.item()
    return value.dtype.str, value.shape, value.tobytes()


def _to_array(kind: type, plain: tuple[str, list[int], bytes]) -> np.ndarray:
    dtype, shape, contents = plain
    return np.frombuffer(bytearray(contents), dtype).reshape(shape)


_ENCODER = msgspec.msgpack.Encoder(enc_hook=_to_plain)
_DECODER = msgspec.msgpack.Decoder(Step, dec_hook=_to_array)


def pack_step(step: Step) -> bytes:
    """What repeats one of `people` is left out too, for the reader to fill in."""
    people = tuple(
        replace(each, person=replace(each.person, points_mm=_NONE)) for each in step.people
    )
    sighting = Sighting(None, step.sighting.problem)
    return zstd.compress(
        _ENCODER.encode(replace(step, people=people, sighting=sighting, projections=_NONE))
    )


def unpack_step(packed: bytes) -> Step:
    return _DECODER.decode(zstd.decompress(packed))
