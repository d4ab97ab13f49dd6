"""A model's report, or a comparison of methods, as one HTML page or as CSV."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict
from html import escape
from pathlib import Path

from kinetrace.app.exports.destination import exporting, suffix_among
from kinetrace.app.exports.rows import csv_bytes
from kinetrace.app.reports import wording
from kinetrace.app.reports.stored import ModelReport
from kinetrace.core.evaluation.scores import Figures, Score, Share
from kinetrace.core.models.recipe import Recipe

_FIGURES = (
    *("takes", "named", "found", "missed", "false_events", "duration_s"),
    *(
        f"{name}{end}"
        for name in ("accuracy", "recall", "false_per_minute")
        for end in ("", "_low", "_high")
    ),
)
_STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; color: #1c2430; max-width: 62em; margin: 2em auto;
  padding: 0 1em }
h2 { margin-top: 1.8em } table { border-collapse: collapse; margin: 1em 0 }
th, td { padding: .25em .8em; border-bottom: 1px solid #dde3ea; text-align: left }
.muted { color: #5d6a7d } .matrix td { text-align: center; border: 1px solid #fff }
svg { display: block } summary { cursor: pointer }
"""


class _Html(str):
    """Markup. Any other text is escaped."""

    __slots__ = ()


def export_report(path: Path, report: ModelReport, model_path: Path) -> None:
    """The suffix of `path` chooses the format."""
    is_page = suffix_among(path, ".html", ".csv") == ".html"
    with exporting(path, model_path) as draft:
        draft.write_bytes(_report_page(report, model_path) if is_page else _report_csv(report))


def export_comparison(path: Path, test: str, results: Sequence[tuple[Recipe, Score]]) -> None:
    if suffix_among(path, ".html", ".csv") == ".csv":
        rows = ([test, *wording.method_names(r), *_numbers(score.overall)] for r, score in results)
        contents = csv_bytes(["test", "features", "classifier", *_FIGURES], rows)
    else:
        figures = {wording.method_text(r): score.overall for r, score in results}
        parts = _tag("h2", test), _tag("p", wording.HOW_MEASURED), _figures("Method", figures)
        contents = _page("Methods compared", parts)
    with exporting(path) as draft:
        draft.write_bytes(contents)


def _report_csv(report: ModelReport) -> bytes:
    rows = []
    for test, score in report.evaluation.tests.items() if report.evaluation else ():
        if isinstance(score, Score):
            rows.append([test, "", "", *_numbers(score.overall)])
            rows += ([test, name, "", *_numbers(one)] for name, one in score.by_gesture().items())
            rows += ([test, "", name, *_numbers(one)] for name, one in score.by_person().items())
    settings = asdict(report.recipe) | {
        name: getattr(report, name) for name in ("with_bundled", "kinetrace_version", "trained_at")
    }
    header = ["test", "gesture", "subject", *_FIGURES, *settings]
    return csv_bytes(header, ([*row, *settings.values()] for row in rows))


def _numbers(figures: Figures) -> list[float]:
    summary = figures.summary()
    for name in ("accuracy", "recall", "false_per_minute"):
        summary[f"{name}_low"], summary[f"{name}_high"] = summary[f"{name}_interval"]
    return [round(summary[name], 4) for name in _FIGURES]


def _report_page(report: ModelReport, model_path: Path) -> bytes:
    recipe, takes = report.recipe, report.takes
    facts = {
        "Trained": f"{report.trained_at}, with Kinetrace {report.kinetrace_version}",
        "Data": f"{wording.counted(report.gestures.total(), 'take')} of "
        f"{wording.counted(len(report.gestures), 'gesture')} in "
        f"{wording.counted(len({take.path for take in takes}), 'recording')}, {report.source_kind}",
        "Method": wording.method_text(recipe),
        "Settings": ", ".join(f"{name}={value}" for name, value in asdict(recipe).items()),
        "Bundled gestures": "Included" if report.with_bundled else "Not included",
        "SHA-256": report.model_sha256,
    }
    parts = [
        _table((), facts.items()),
        _tag("p", wording.people_text(report.people, report.people_from)),
    ]
    parts += (_tag("p", wording.everyday_warning(label)) for label in report.like_everyday)
    how = wording.HOW_MEASURED if report.evaluation else "This model has not been tested."
    parts.append(_tag("p", how, **{"class": "muted"}))
    for title, test in report.evaluation.tests.items() if report.evaluation else ():
        parts.append(_tag("h2", title))
        parts += (
            _test_parts(test)
            if isinstance(test, Score)
            else [_tag("p", f"The data cannot tell. {test}")]
        )
    rows = (
        (
            t.path.parent.name,
            t.path.name,
            f"{t.start:.2f}",
            f"{t.end:.2f}",
            t.label,
            t.subject,
            t.doubt,
        )
        for t in takes
    )
    listing = _table(("Folder", "Recording", "Start", "End", "Label", "Person", "Doubt"), rows)
    parts += [_tag("h2", "Data"), *(_tag("p", note) for note in report.notes)]
    parts.append(_tag("details", _tag("summary", "Every take"), listing))
    return _page(f"Report on {model_path.name}", parts)


def _test_parts(score: Score) -> list[_Html]:
    parts = [
        _tag("p", f"{wording.score_text(score)} It took {wording.counted(score.folds, 'fold')}."),
        _figures("Gesture", score.by_gesture()),
    ]
    if len(people := score.by_person()) > 1:
        parts.append(_figures("Person", people))
    if score.unseen:
        names = ", ".join(answer.path.name for answer in score.unseen)
        parts.append(_tag("p", f"Nobody was found in these, which count as wrong: {names}."))
    labels, cells = score.confusion()
    rows = [
        _tag(
            "tr",
            _tag("th", "Done \N{DOWNWARDS ARROW}, taken for \N{RIGHTWARDS ARROW}"),
            *(_tag("th", one) for one in labels),
        )
    ]
    for truth in labels:
        counts = [len(cells.get((truth, given), ())) for given in labels]
        shades = (
            _tag("td", count or "", style=_shade(given == truth, count / max(sum(counts), 1)))
            for given, count in zip(labels, counts, strict=True)
        )
        rows.append(_tag("tr", _tag("th", truth), *shades))
    return [*parts, _tag("table", *rows, **{"class": "matrix"})]


def _shade(is_right: bool, share: float) -> str:
    return f"background: rgb({'32 178 160' if is_right else '240 90 90'} / {0.8 * share:.2f})"


def _figures(heading: str, rows: dict[str, Figures]) -> _Html:
    cells = ((name, *wording.cells(one), _bars(one)) for name, one in rows.items())
    return _table((heading, *wording.COLUMNS, "Named, found"), cells)


def _bars(figures: Figures) -> _Html:
    def bar(share: Share, top: int, color: str) -> str:
        low, high = (f"{160 * end:.1f}" for end in share.interval)
        return (
            f'<rect y="{top}" width="160" height="9" fill="#eef1f5"/>'
            f'<rect y="{top}" width="{160 * share.value:.1f}" height="9" fill="{color}"/>'
            f'<path d="M{low} {top + 4.5}H{high}" stroke="#1c2430"/>'
        )

    bars = bar(figures.named, 0, "#3dd6c3") + bar(figures.found, 11, "#f5b94a")
    return _tag("svg", _Html(bars), width="160", height="20")


def _table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> _Html:
    head = [_tag("tr", *(_tag("th", name) for name in header))] if header else []
    return _tag("table", *head, *(_tag("tr", *(_tag("td", one) for one in row)) for row in rows))


def _tag(name: str, *children: object, **attributes: str) -> _Html:
    inner = "".join(one if isinstance(one, _Html) else escape(str(one)) for one in children)
    stated = "".join(f' {key}="{escape(value)}"' for key, value in attributes.items())
    return _Html(f"<{name}{stated}>{inner}</{name}>")


def _page(title: str, parts: Iterable[_Html]) -> bytes:
    head = _tag(
        "head", _Html('<meta charset="utf-8">'), _tag("title", title), _tag("style", _Html(_STYLE))
    )
    page = _tag("html", head, _tag("body", _tag("h1", title), *parts), lang="en")
    return f"<!DOCTYPE html>\n{page}\n".encode(errors="replace")
