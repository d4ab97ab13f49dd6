import csv
from dataclasses import replace
from xml.etree import ElementTree

import pytest

from kinetrace.app.project import Project
from kinetrace.app.reports.documents import export_comparison, export_report
from kinetrace.app.reports.stored import (
    ModelReport,
    TakeRow,
    checksum,
    load_report,
    report_path,
    save_report,
)
from kinetrace.app.reports.wording import CLASSIFIER_NAMES, FEATURE_NAMES, percent
from kinetrace.core.classifiers import CLASSIFIERS
from kinetrace.core.evaluation.scores import Answer, Evaluation, Score
from kinetrace.core.features import FEATURES
from kinetrace.core.models.recipe import Recipe

ODD = "=<script>挥手"


def report_of(project, model):
    path = project.folder / "a.mkv"
    answers = (
        Answer(path, 0, ODD, "Bo", ODD, True, (), 30),
        Answer(path, 5, "clap", "Bo", ODD, False, (ODD,), 30),
    )
    takes = tuple(TakeRow(path, one.start, one.start + 1, one.label, "Bo") for one in answers)
    scores = Evaluation(Score(answers, 2), "Only one person is named.")
    return ModelReport(
        checksum(model),
        "2027-01-05T10:00:00",
        "0.2.0",
        Recipe(seed=4),
        False,
        "colour video",
        takes,
        evaluation=scores,
    )


def store(project, model):
    with project.replacing_model() as path:
        path.write_bytes(model)
    save_report(report_of(project, model), project.model_path)


def test_a_report_stays_with_its_model_and_describes_no_other(tmp_path):
    project = Project(tmp_path / "old")
    for model in (b"1", b"2", b"3"):
        store(project, model)
    project = Project(project.folder.rename(tmp_path / "moved"))
    assert load_report(project.model_path) == report_of(project, b"3")
    project.restore_previous_model()
    assert load_report(project.model_path) == report_of(project, b"2")
    store(project, b"4")
    project.restore_previous_model()
    assert load_report(project.model_path) == report_of(project, b"2")
    project.model_path.write_bytes(b"from elsewhere")
    assert load_report(project.model_path) is None


@pytest.mark.parametrize("damage", [('"folds": 2', '"folds": "2"'), (', "Bo", ""]', ", 5]")])
def test_a_damaged_report_is_none(tmp_path, damage):
    store(project := Project(tmp_path), b"1")
    path = report_path(project.model_path)
    path.write_text(path.read_text().replace(*damage))
    assert load_report(project.model_path) is None


def test_every_method_has_a_name_in_words():
    assert (list(FEATURE_NAMES), list(CLASSIFIER_NAMES)) == (list(FEATURES), list(CLASSIFIERS))


def test_scores_outlast_a_new_name_but_not_a_merge(tmp_path):
    report = report_of(Project(tmp_path), b"")
    figures = report.renamed({ODD: "wave"}).evaluation.same_people.by_gesture()
    assert (figures["wave"].named.count, figures["wave"].false.per_minute) == (1, 1)
    assert report.renamed({ODD: "clap"}).evaluation is None
    assert report.renamed({ODD: None}).gestures == {"clap": 1}


def test_exports_hold_the_figures_and_keep_names_as_text(tmp_path):
    project = Project(tmp_path)
    report = report_of(project, b"")
    for name in ("report.html", "report.csv"):
        export_report(tmp_path / name, report, project.model_path)
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    tree = ElementTree.fromstring(page.replace('"utf-8">', '"utf-8"/>'))
    assert not any(one.tag == "script" or {"src", "href"} & set(one.attrib) for one in tree.iter())
    text = " ".join(tree.itertext())
    assert all(words in text for words in (ODD, "1 of 2 named right", "cannot tell", "seed=4"))
    with (tmp_path / "report.csv").open(encoding="utf-8-sig") as stream:
        rows = [
            (r["gesture"], r["subject"], r["accuracy"], r["false_per_minute"])
            for r in csv.DictReader(stream)
        ]
    assert rows == [
        ("", "", "0.5", "1.0"),
        (f"'{ODD}", "", "1.0", "1.0"),
        ("clap", "", "0.0", "0.0"),
        ("", "Bo", "0.5", "1.0"),
    ]
    results = [(replace(report.recipe, classifier="knn"), report.evaluation.same_people)]
    for name in ("methods.html", "methods.csv"):
        export_comparison(tmp_path / name, "New people", results)
        assert "Nearest neighbours" in (tmp_path / name).read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("share", "text"), [(8 / 9, "89%"), (0.999, "99%"), (1, "100%"), (0.001, "1%")]
)
def test_percentages_are_rounded_but_never_to_all_or_none(share, text):
    assert percent(share) == text
