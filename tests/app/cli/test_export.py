import csv
import shutil

import av
import pytest
from pympi import Eaf

from kinetrace.app.exports.elan_import import read_elan
from kinetrace.app.exports.kinds import EXPORTS
from kinetrace.core.errors import KinetraceError
from kinetrace.core.events import Label
from tests.app.cli.commands import run


def rows(path):
    with path.open(encoding="utf-8-sig") as stream:
        return list(csv.DictReader(stream))


def test_every_export_of_a_folder_with_its_counts(files, tmp_path, qapp):
    for person, clip in zip(("Ann", "Bo"), files.clips, strict=False):
        (folder := tmp_path / "study" / person).mkdir(parents=True)
        shutil.copy(clip, folder / "take.mkv")
        (folder / "take.labels.csv").write_text(
            f"start,end,label,subject\n0.5,1.5,=move,{person}\n"
        )
    (tmp_path / "study/broken.mkv").write_bytes(b"junk")
    out = tmp_path / "out"
    result = run("export", tmp_path / "study", "-o", out, "--as", "all", "-m", files.model)
    assert result.code == 1 and "broken.mkv" in result.err and "2 of 3" in result.err
    endings = ["-video.mp4", *(each.ending for each in EXPORTS.values())]
    names = {f"{person}-take{ending}" for person in ("Ann", "Bo") for ending in endings}
    assert {path.name for path in out.iterdir()} == names | {"counts.csv", "totals.csv"}

    printed = run(
        "recognize", tmp_path / "study/Ann/take.mkv", "-m", files.model, "--format", "csv"
    )
    [event], [exported] = (
        csv.DictReader(printed.out.splitlines()),
        rows(out / "Ann-take-events.csv"),
    )
    assert exported == event | {"source": "take.mkv", "person": "1"}
    totals = [
        (one["origin"], one["label"], one["subject"], one["count"])
        for one in rows(out / "totals.csv")
    ]
    assert totals == [
        ("labels", "'=move", "Ann", "1"),
        ("labels", "'=move", "Bo", "1"),
        ("model", "flap", "Ann", "1"),
        ("model", "jog", "Bo", "1"),
    ]
    assert rows(out / "counts.csv")[0]["total_s"] == "1.0"

    [media] = Eaf(out / "Ann-take.eaf").media_descriptors
    assert (media["RELATIVE_MEDIA_URL"], media["MIME_TYPE"]) == (
        "./Ann-take-video.mp4",
        "video/mp4",
    )
    with (
        av.open(str(out / "Ann-take-video.mp4")) as video,
        av.open(str(files.clips[0])) as original,
    ):
        assert [f.time for f in video.decode(video=0)] == pytest.approx(
            [f.time for f in original.decode(video=0)], abs=0.002
        )


def test_mistakes_in_exporting_are_explained(files, tmp_path):
    assert run("export", files.recording, "-o", tmp_path, "--as", "pdf").is_refusal("pdf", "elan")
    assert run("export", tmp_path, "-o", tmp_path / "out").is_refusal("no recording")


@pytest.mark.parametrize("kind", ["events-csv", "projections"])
def test_a_mistyped_gesture_or_an_unsuited_model_is_no_silent_lack_of_events(files, tmp_path, kind):
    result = run("export", files.clips[0], "-o", tmp_path, "--as", kind, "--gestures", "wvae")
    assert result.code == 1 and result.err.count('no label "wvae"') == 1
    result = run("export", files.webcam, "-o", tmp_path, "--as", kind, "-m", files.model)
    assert result.code == 1 and result.err.count("was trained on") == 1


def test_another_programs_elan_file_is_read_by_tier(tmp_path):
    eaf = Eaf()
    eaf.add_linked_file("file:///a.mp4", time_origin=2000)
    eaf.add_tier("Hands", part="Zoë")
    for start, end, text in ((100, 900, " big\nwave "), (1000, 1200, "")):
        eaf.add_annotation("Hands", start, end, text)
    eaf.header["TIME_UNITS"] = "milliseconds"
    eaf.media_descriptors[0]["TIME_ORIGIN"] = "2000"
    eaf.to_file(str(tmp_path / "a.eaf"))
    assert read_elan(tmp_path / "a.eaf") == {"Hands": [Label(2.1, 2.9, "big wave", "Zoë")]}
    (tmp_path / "a.eaf").write_text("<ANNOTATION_DOCUMENT><TIER")
    with pytest.raises(KinetraceError, match=r"a\.eaf is not an ELAN file"):
        read_elan(tmp_path / "a.eaf")
