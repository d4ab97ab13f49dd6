"""An experiment's result as one picture."""

import io
import warnings

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import ScalarFormatter

from kinetrace.app.experiments.result import (
    ACCURACY,
    PAPER,
    SPREAD,
    TEST_TIME,
    TRAINING_TIME,
    Panel,
    Result,
    Row,
)
from kinetrace.core.evaluation.reports import Report

_CAPTIONS = {
    ACCURACY: "Accuracy (%)",
    "unregularised_pct": "Accuracy without ridge (%)",
    TRAINING_TIME: "Training (CPU s)",
    TEST_TIME: "Test (CPU ms a take)",
    "snr_db": "Signal-to-noise ratio (dB)",
}
_STYLE = {"text.parse_math": False, "axes.spines.top": False, "axes.spines.right": False}
_MOST_COUNTED_LABELS = 30


def plot_png(result: Result, subtitle: str) -> bytes:
    count = len(result.panels) + bool(result.confusion)
    columns = 2 if count == 4 else count
    lines = count // columns
    with rc_context(_STYLE), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", "Glyph")  # A label in a script that the font lacks
        size = (max(5.2 * columns, 8), 4.6 * lines) if not result.confusion else (14, 6)
        figure = Figure(size, layout="constrained")
        figure.suptitle(f"{result.title}: {subtitle}")
        areas = list(figure.subplots(lines, columns, squeeze=False).flat)
        for axes, panel in zip(areas, result.panels, strict=False):
            _draw_panel(axes, panel, result.rows)
        if result.confusion:
            _draw_confusion(areas[-1], result.confusion)
        drawn = (zip(*axes.get_legend_handles_labels(), strict=True) for axes in areas)
        legend = {name: handle for pairs in drawn for handle, name in pairs}
        figure.legend(legend.values(), legend, loc="outside lower center", ncols=5, frameon=False)
        figure.savefig(picture := io.BytesIO(), dpi=110)
    return picture.getvalue()


def _draw_panel(axes: Axes, panel: Panel, rows: list[Row]) -> None:
    """Lines over numbers, and bars over names."""
    if panel.only:
        rows = [row for row in rows if row[panel.only[0]] == panel.only[1]]
        axes.set_title(panel.only[1])
    values = list(dict.fromkeys(row[panel.x] for row in rows))
    names = list(dict.fromkeys(row[panel.series] for row in rows))
    is_bars, width = isinstance(values[0], str), 0.8 / len(names)

    def place(row: Row) -> float:
        if not is_bars:
            return row[panel.x]
        return values.index(row[panel.x]) + width * (names.index(row[panel.series]) + 0.5) - 0.4

    for name in names:
        own = [row for row in rows if row[panel.series] == name]
        x, y = list(map(place, own)), [row[panel.y] for row in own]
        spread = [row[SPREAD] for row in own] if panel.y == ACCURACY and SPREAD in own[0] else None
        if is_bars:
            axes.bar(x, y, width, yerr=spread, label=name)
        else:
            axes.errorbar(x, y, spread, marker="o", markersize=4, label=name)
    if panel.y == ACCURACY and (quoted := [row for row in rows if PAPER in row]):
        x, y = list(map(place, quoted)), [row[PAPER] for row in quoted]
        whose = ", ".join(dict.fromkeys(row[panel.series] for row in quoted))
        axes.plot(x, y, "k*", markersize=9, label=f"the paper's {whose}", zorder=3)
    if is_bars:
        axes.set_xticks(range(len(values)), [value.replace(", ", ",\n") for value in values])
    elif max(values) > 30 * min(values):
        axes.set_xscale("log")
        axes.xaxis.set_major_formatter(ScalarFormatter())
    else:
        axes.set_xticks(values)
    axes.set(xlabel=_caption(panel.x), ylabel=_caption(panel.y), axisbelow=True)
    axes.grid(axis="y", alpha=0.3)


def _draw_confusion(axes: Axes, report: Report) -> None:
    counts, labels = report.confusion, report.labels
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    axes.imshow(shares, cmap="Blues", vmin=0, vmax=1)
    axes.set(title=f"Takes, with {report.method}", xlabel="Given", ylabel="True")
    if len(labels) <= _MOST_COUNTED_LABELS:
        short = [label[:24] for label in labels]
        axes.set_xticks(range(len(labels)), short, rotation=90)
        axes.set_yticks(range(len(labels)), short)
        for row, column in np.argwhere(counts):
            color = "white" if shares[row, column] > 0.5 else "black"
            axes.text(
                column, row, counts[row, column], ha="center", va="center", color=color, size=8
            )


def _caption(column: str) -> str:
    return _CAPTIONS.get(column, column.replace("_", " ").capitalize())
