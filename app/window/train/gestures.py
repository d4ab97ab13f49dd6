"""A list of gestures, each with its colour and its number of takes."""

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPixmap
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from kinetrace.app.reports.wording import counted
from kinetrace.app.window import theme
from kinetrace.app.window.widgets.painting import RIGHT, draw_pill
from kinetrace.app.window.widgets.parts import as_tooltip
from kinetrace.core.events import NOTHING

_DOT_PX = 10
_OVERSAMPLING = 4


def gesture_tree(name: str) -> QTreeWidget:
    """Two columns: a name that gives way, and a remark that does not."""
    tree = QTreeWidget(columnCount=2)
    tree.setHeaderHidden(True)
    tree.setRootIsDecorated(False)
    tree.setIndentation(16)
    tree.setAccessibleName(name)
    tree.setItemsExpandable(False)
    tree.setIconSize(QSize(_DOT_PX, _DOT_PX))
    tree.setStyleSheet("QTreeView::item { height: 24px; }")
    tree.setVerticalScrollMode(QTreeWidget.ScrollMode.ScrollPerPixel)
    tree.header().setStretchLastSection(False)
    tree.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
    tree.header().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
    return tree


def add_gesture_row(tree: QTreeWidget, gesture: str, take_count: int) -> QTreeWidgetItem:
    is_nothing = gesture == NOTHING
    name = "Nothing in particular" if is_nothing else gesture
    row = QTreeWidgetItem(tree, [name, counted(take_count, "take")])
    row.setFlags(Qt.ItemFlag.ItemIsEnabled)
    row.setIcon(0, _dot(QColor(theme.FAINT) if is_nothing else theme.label_color(gesture)))
    row.setFont(0, theme.font(13, bold=not is_nothing))
    row.setToolTip(0, as_tooltip(name))
    row.setForeground(1, QColor(theme.MUTED))
    row.setTextAlignment(1, RIGHT)
    return row


def _dot(color: QColor) -> QPixmap:
    side = _DOT_PX * _OVERSAMPLING
    dot = QPixmap(side, side)
    dot.fill(Qt.GlobalColor.transparent)
    with QPainter(dot) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        draw_pill(painter, QRectF(dot.rect()), color, side / 2)
    return dot
