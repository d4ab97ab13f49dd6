import io
import json
import pickle
import zipfile
from pathlib import Path

import numpy as np
import pytest

from kinetrace.core.errors import KinetraceError
from kinetrace.core.frame import Modality
from kinetrace.core.models import file as model_module
from kinetrace.core.models.file import FORMAT_VERSION, load_model, save_model
from tests.core.performances import events_of, exam, taught_model


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "模型 a.npz"
    save_model(taught_model(), path)
    return path


@pytest.fixture
def arrays(saved):
    with np.load(saved) as stored:
        return dict(stored)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "bad.npz"


def refusal(path):
    with pytest.raises(KinetraceError) as caught:
        load_model(path)
    message = str(caught.value)
    assert str(path) in message
    assert "\n" not in message
    return message


def with_header(arrays, change):
    header = json.loads(str(arrays["header"]))
    change(header)
    return arrays | {"header": np.array(json.dumps(header))}


class Marker:
    """Leaves a file behind if it is ever unpickled."""

    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


def test_a_saved_model_gives_the_same_events(saved):
    events = events_of(load_model(saved), exam().frames)
    assert events and events == events_of(taught_model(), exam().frames)


def test_odd_labels_and_any_file_name_survive(tmp_path):
    labels = ("=1+1", '<b>"x"</b>, ../y', "挥手 👋")
    model = taught_model().renamed(dict(zip(taught_model().labels, labels, strict=True)))
    save_model(model, tmp_path / "no suffix")
    assert [path.name for path in tmp_path.iterdir()] == ["no suffix"]
    assert load_model(tmp_path / "no suffix").labels == labels


def test_a_failed_save_keeps_the_old_model(path, monkeypatch):
    def run_out_of_space(file, **arrays):
        file.write(b"half")
        raise OSError(28, "No space left on device")

    path.write_bytes(b"old")
    monkeypatch.setattr(np, "savez", run_out_of_space)
    with pytest.raises(KinetraceError, match=r"bad\.npz.*No space"):
        save_model(taught_model(), path)
    assert [file.read_bytes() for file in path.parent.iterdir()] == [b"old"]


def test_the_bundled_depth_model_is_the_default():
    model = load_model()
    assert model.modality is Modality.DEPTH
    assert {"swipe_left", "clap", "squat"} <= set(model.labels)


def test_a_missing_file_and_a_folder_are_refused(path):
    assert "cannot be read" in refusal(path)
    assert "cannot be read" in refusal(path.parent)


@pytest.mark.parametrize("share", [0, 0.0001, 0.5, 0.9999])
def test_an_empty_or_truncated_file_is_refused(saved, path, share):
    whole = saved.read_bytes()
    path.write_bytes(whole[: int(share * len(whole))])
    assert "damaged" in refusal(path)


def test_corruption_anywhere_is_refused_or_harmless(saved, arrays, path):
    whole, random = saved.read_bytes(), np.random.default_rng(0)
    directory = len(whole) - random.integers(1, 1200, 25)
    refused = 0
    for place in [*random.integers(0, 900, 25), *random.integers(0, len(whole), 5), *directory]:
        damaged = bytearray(whole)
        damaged[place] ^= 0x55
        path.write_bytes(damaged)
        try:
            classifier = load_model(path).vocabularies[0].classifier
        except KinetraceError:
            refused += 1
        else:
            np.testing.assert_equal(
                classifier.arrays(), taught_model().vocabularies[0].classifier.arrays()
            )
    assert refused > 10


@pytest.mark.parametrize(
    "write",
    [
        lambda file: file.write(b"start,end,label\n"),
        lambda file: np.save(file, np.zeros(3)),
        lambda file: np.savez(file, depth=np.zeros(3)),
        lambda file: np.savez(file, header=np.array("[1, 2]")),
        lambda file: np.savez(file, header=np.array("[" * 100_000)),
        lambda file: zipfile.ZipFile(file, "w").close(),
    ],
)
def test_a_foreign_file_is_refused(path, write):
    with path.open("wb") as file:
        write(file)
    assert "not a Kinetrace model" in refusal(path)


@pytest.mark.parametrize("member", [None, "header", "0.namer.mean"])
def test_a_pickle_is_never_run(arrays, path, member):
    marker = Marker(path.with_name("ran"))
    if member:
        np.savez(path, **arrays | {member: np.array([marker], object)})
    else:
        path.write_bytes(pickle.dumps(marker))
    refusal(path)
    assert not marker.path.exists()


def test_a_newer_format_asks_for_an_upgrade(arrays, path):
    np.savez(path, **with_header(arrays, lambda header: header.update(version=FORMAT_VERSION + 1)))
    assert "Upgrade" in refusal(path)


@pytest.mark.parametrize(
    "change",
    [
        lambda header: header.update(modality="sonar"),
        lambda header: header.update(vocabularies=[]),
        lambda header: header["vocabularies"][0]["labels"].pop(),
        lambda header: header.update(version="one"),
        lambda header: header["vocabularies"][0]["recipe"].update(features="mhi-hu"),
        lambda header: header["vocabularies"][0]["recipe"].update(classifier="oracle"),
    ],
)
def test_a_header_that_does_not_fit_is_refused(arrays, path, change):
    np.savez(path, **with_header(arrays, change))
    assert "damaged" in refusal(path)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda weights: weights * np.nan,
        lambda weights: weights[:, :-1],
        lambda weights: weights[:0],
        lambda weights: weights.ravel(),
        lambda weights: weights[..., None],
        lambda weights: np.array("text"),
    ],
)
@pytest.mark.parametrize("member", ["0.spotter.axes", "0.namer.output_weights"])
def test_weights_that_do_not_fit_are_refused(arrays, path, member, spoil):
    np.savez(path, **arrays | {member: spoil(arrays[member])})
    assert "damaged" in refusal(path)


def test_an_array_that_claims_to_be_huge_is_refused(arrays, path):
    del arrays["0.namer.axes"]
    np.savez(path, **arrays)
    claim = io.BytesIO()
    header = {"descr": "<f4", "fortran_order": False, "shape": (10**7, 10**7)}
    np.lib.format.write_array_header_1_0(claim, header)
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("0.namer.axes.npy", claim.getvalue())
    assert "damaged" in refusal(path)


def test_a_file_that_unpacks_past_the_limit_is_refused(saved, monkeypatch):
    monkeypatch.setattr(model_module, "MAX_MODEL_BYTES", 1 << 20)
    assert "limit" in refusal(saved)
