from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from kinetrace.core.errors import CancelledError, KinetraceError
from kinetrace.core.events import NOTHING, Label
from kinetrace.core.frame import Frame
from kinetrace.core.limits import MAX_TAKE_S
from kinetrace.core.training.examples import Example
from kinetrace.core.training.quality import flag_takes
from kinetrace.core.training.reading.takes import describe_segments, read_takes
from tests.core.performances import exam, lesson, lesson_takes


class CountedFile:
    """The exam under a real file's name, which counts how often it is decoded."""

    def __init__(self, folder):
        self.path, self.cache, self.readings = folder / "take.mkv", folder / "cache", 0
        self.path.write_bytes(b"first")

    def _frames(self):
        self.readings += 1
        return exam().frames

    def takes(self, count=3, read_with=""):
        example = Example(self.path, self._frames, exam().labels[:count], read_with=read_with)
        return [take for take in read_takes([example], cache=self.cache) if not take.is_presumed]


def test_takes_are_trimmed_to_the_motion_inside_their_labels():
    takes = [take for take in lesson_takes() if not take.is_presumed]
    for take, label in zip(takes, lesson().labels, strict=True):
        first, last = take.action_s
        assert take.label == label.label
        assert label.start <= first < label.start + 0.6
        assert label.end - 0.6 < last <= label.end


def test_unlabelled_movement_is_presumed_to_be_nothing():
    takes = read_takes([exam().example(labels=exam().labels[:1])])
    assert [(take.label, take.is_presumed) for take in takes] == [("flap", False), (NOTHING, True)]


def test_the_cache_spares_decoding_and_changes_nothing(tmp_path):
    file = CountedFile(tmp_path)
    fresh, cached, relabelled = file.takes(), file.takes(), file.takes(count=2)
    assert (file.readings, len(relabelled)) == (1, 2)
    for first, second in zip(fresh, cached, strict=True):
        assert first.action_s == second.action_s
        np.testing.assert_array_equal(
            first.action_samples()[-1].views, second.action_samples()[-1].views
        )


@pytest.mark.parametrize("change", ["file", "options", "empty cache", "truncated cache"])
def test_a_stale_or_damaged_cache_is_not_used(tmp_path, change):
    file = CountedFile(tmp_path)
    file.takes()
    [entry] = file.cache.iterdir()
    if change == "file":
        file.path.write_bytes(b"recorded again")
    elif change != "options":
        entry.write_bytes(entry.read_bytes()[: 5000 * (change != "empty cache")])
    assert len(file.takes(read_with="mirrored" if change == "options" else "")) == 3
    assert file.readings == 2
    assert list(file.cache.iterdir()) == [entry]


def test_a_file_that_has_vanished_is_reported_with_a_cache_too(tmp_path):
    def frames():
        raise KinetraceError("There is no such file.")

    with pytest.raises(KinetraceError, match=r"gone\.mkv"):
        read_takes([Example(tmp_path / "gone.mkv", frames, exam().labels)], cache=tmp_path)


def test_a_bad_file_is_named_and_can_be_left_out():
    examples, errors = [Example(Path("empty.mkv"), list, exam().labels), exam().example()], []
    with pytest.raises(KinetraceError, match=r"empty\.mkv.*no frames"):
        read_takes(examples)
    assert {take.path for take in read_takes(examples, on_error=errors.append)} == {
        examples[1].path
    }
    assert len(errors) == 1


def test_depth_and_colour_do_not_mix():
    frames = [Frame(n / 15, color=np.zeros((120, 160, 3), np.uint8)) for n in range(3)]
    with pytest.raises(KinetraceError, match=r"webcam\.mp4.*colour"):
        read_takes([exam().example(), Example(Path("webcam.mp4"), lambda: frames, exam().labels)])


def test_an_overlong_label_is_refused():
    with pytest.raises(KinetraceError, match="limit"):
        read_takes([exam().example(labels=(Label(0, MAX_TAKE_S + 1, "flap"),))])


def test_reading_can_be_cancelled_within_a_file():
    frames = iter(exam().frames)

    def progress(stage, done, total):
        if frames.__length_hint__() < len(exam().frames) - 10:
            raise CancelledError

    with pytest.raises(CancelledError):
        read_takes([Example(Path("long.mkv"), lambda: frames, exam().labels)], progress)
    assert frames.__length_hint__() > len(exam().frames) / 2


def test_a_mislabelled_take_is_flagged_and_good_ones_are_not():
    takes = list(lesson_takes())
    assert flag_takes(takes) == []
    takes[1] = replace(takes[1], label=takes[0].label)
    assert [take for take, _ in flag_takes(takes)] == [takes[1]]


def test_segments_are_described_in_the_order_given():
    flap, _, salute = ((label.start, label.end) for label in exam().labels)
    rows = describe_segments(exam().frames, [salute, (500, 501), flap, salute])
    np.testing.assert_array_equal(rows[0], rows[3])
    assert not rows[1].any()
    assert not np.allclose(rows[0], rows[2], atol=0.01)
