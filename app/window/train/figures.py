"""A table of scores, with a plot of each row beside its numbers."""

from collections.abc import Mapping

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRectF, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import (
    QHeaderView,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTreeWidget,
    QTreeWidgetItem,
)

from kinetrace.app.reports import wording
from kinetrace.app.window import theme
from kinetrace.app.window.widgets.parts import as_tooltip
from kinetrace.core.evaluation.scores import Figures

_FIGURES = Qt.ItemDataRole.UserRole
_PLOT_COLUMN = len(wording.COLUMNS) + 1
_PLOT_PX = 190
_INKS = {2: theme.ACCENT, 3: theme.WARNING}  # Of the columns that are plotted


class _Bars(QStyledItemDelegate):
    def paint(
        self,
        painter: QPainter,
        option: QStyleOptionViewItem,
        index: QModelIndex | QPersistentModelIndex,
    ) -> None:
        figures, area = index.data(_FIGURES), QRectF(option.rect).adjusted(6, 4, -6, -4)
        height = area.height() / 2 - 1
        for row, (share, ink) in enumerate(
            zip((figures.named, figures.found), _INKS.values(), strict=True)
        ):
            top, (low, high) = area.top() + row * (height + 2), share.interval
            for start, end, inset, color in (
                (0, 1, 0, theme.BACKGROUND),
                (0, share.value, 0, ink),
                (low, high, height / 2 - 0.5, theme.TEXT),
            ):
                bar = QRectF(
                    area.left() + start * area.width(), top, (end - start) * area.width(), height
                )
                painter.fillRect(bar.adjusted(0, inset, 0, -inset), QColor(color))


class FiguresTable(QTreeWidget):
    def __init__(self, heading: str) -> None:
        super().__init__()
        self.setAccessibleName(f"Scores by {heading.lower()}")
        self.setHeaderLabels([heading, *wording.COLUMNS, "Named, found: 0 to 100%"])
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self.setSelectionMode(QTreeWidget.SelectionMode.NoSelection)
        self.setStyleSheet("QTreeView::item { height: 26px; padding-right: 12px; }")
        self.setItemDelegateForColumn(_PLOT_COLUMN, _Bars(self))
        header = self.header()
        header.setStretchLastSection(False)
        header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        header.setSectionResizeMode(_PLOT_COLUMN, QHeaderView.ResizeMode.Fixed)
        header.resizeSection(_PLOT_COLUMN, _PLOT_PX)

    def show_figures(self, rows: Mapping[str, Figures]) -> None:
        self.clear()
        for name, figures in rows.items():
            row = QTreeWidgetItem(self, [name, *wording.cells(figures)])
            row.setToolTip(0, as_tooltip(name))
            row.setData(_PLOT_COLUMN, _FIGURES, figures)
            for column, ink in _INKS.items():
                row.setForeground(column, QColor(ink))
