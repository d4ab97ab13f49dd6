import os
import stat
import sys

import numpy as np
import pytest

from kinetrace.core import files
from kinetrace.core.cache import CacheEntry
from kinetrace.core.events import Label
from kinetrace.core.files import previous_path, replacing, replacing_and_keeping
from kinetrace.core.labels import write_labels

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX modes and links")


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


@posix_only
@pytest.mark.parametrize("wanted", [0o600, 0o664])
def test_rewriting_keeps_permissions(tmp_path, wanted):
    labels, model = tmp_path / "a.labels.csv", tmp_path / "model.npz"
    for path in (labels, model):
        path.write_text("start,end,label\n")
        path.chmod(wanted)
    write_labels(labels, [Label(0, 1, "wave")])
    with replacing_and_keeping(model) as draft:
        draft.write_text("new")
        assert mode(draft) == 0o600
    assert [mode(path) for path in (labels, model, previous_path(model))] == [wanted] * 3


@posix_only
def test_rewriting_keeps_a_link(tmp_path):
    (tmp_path / "real").write_text("old")
    (link := tmp_path / "link").symlink_to(tmp_path / "real")
    with replacing(link) as draft:
        draft.write_text("new")
    assert link.is_symlink() and (tmp_path / "real").read_text() == "new"


@pytest.mark.parametrize("whole_bytes", [2**26, 0], ids=["small", "large"])
def test_the_cache_knows_another_recording_of_equal_size_and_time(
    tmp_path, monkeypatch, whole_bytes
):
    monkeypatch.setattr(files, "_WHOLE_DIGEST_BYTES", whole_bytes)
    recording = tmp_path / "take.mkv"

    def entry(settings=""):
        return CacheEntry.of(tmp_path / "cache", recording, "test", settings)

    def put(seed):
        recording.write_bytes(np.random.default_rng(seed).bytes(200_000))
        os.utime(recording, (1e9, 1e9))

    put(0)
    entry().save(lambda: {"value": np.array(7)})
    assert entry().load(lambda stored: stored["value"]) == 7
    assert entry("mirrored").load(dict) is None
    put(1)
    assert entry().load(dict) is None
