"""Small building blocks. Whatever text they are given stays text, never markup."""

import html
from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import (
    QButtonGroup,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QMenu,
    QMessageBox,
    QPushButton,
    QSplitter,
    QStackedWidget,
    QVBoxLayout,
    QWidget,
)

from kinetrace.app.window import theme


def text_label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    label = QLabel()
    label.setTextFormat(Qt.TextFormat.PlainText)
    label.setText(text)
    label.setWordWrap(wrap)
    return theme.styled(label, role)


def button(text: str, on_click: Callable[[], object], role: str = "") -> QPushButton:
    made = theme.styled(QPushButton(text), role)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # Or Space would repeat the last click
    made.clicked.connect(lambda: on_click())
    return made


def menu_button(menu: QMenu, text: str) -> QPushButton:
    made = theme.styled(QPushButton(text), "picker")
    made.setMenu(menu)
    made.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return made


def choice_box(choices: Mapping[str, str], current: str) -> QComboBox:
    """Shows the words for each choice, and gives the choice as `currentData`."""
    box = QComboBox()
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    for choice, words in (choices if current in choices else {current: current, **choices}).items():
        box.addItem(words, choice)
    box.setCurrentIndex(box.findData(current))
    return box


def splitter(name: str, direction: Qt.Orientation) -> QSplitter:
    """Its sizes are kept from one run to the next, under this name."""
    made = QSplitter(direction, childrenCollapsible=False, handleWidth=theme.GAP)
    made.setObjectName(name)
    return made


def tab_button(text: str, on_click: Callable[[], object]) -> QPushButton:
    made = button(text, on_click, "tab")
    made.setCheckable(True)
    return made


def action(
    owner: QWidget,
    text: str,
    on_trigger: Callable[[], object],
    shortcut: str | QKeySequence.StandardKey = "",
) -> QAction:
    """An action added to `owner`. A screen's actions make up its menu."""
    made = QAction(text, owner)
    made.setShortcut(QKeySequence(shortcut))
    made.triggered.connect(lambda: on_trigger())
    owner.addAction(made)
    return made


def empty_menu(menu: QMenu) -> None:
    """PySide's own `clear` also destroys the actions that the menu has only borrowed."""
    for entry in menu.actions():
        menu.removeAction(entry)
        if (own := entry.menu() or entry).parent() is menu:
            own.deleteLater()


def as_tooltip(text: str) -> str:
    """Tooltips guess whether they hold markup, so this gives them markup that reads as `text`."""
    return f"<p style='white-space: pre-wrap'>{html.escape(text)}</p>"


def as_caption(text: str) -> str:
    """`text` for a button or a menu entry, where a lone & would mark a shortcut."""
    return text.replace("&", "&&").replace("\t", " ")


def tell(parent: QWidget, title: str, message: str) -> None:
    """Show a message that needs an OK, without blocking the caller."""
    box = QMessageBox(QMessageBox.Icon.NoIcon, title, "", parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    box.setText(message)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.open()


class Card(QFrame):
    """A rounded panel. Add to `body`; `header` is the row that holds the heading."""

    def __init__(self, heading: str = "", *contents: QWidget) -> None:
        super().__init__()
        theme.styled(self, "card")
        self.body = QVBoxLayout(self)
        self.body.setContentsMargins(12, 10, 12, 10)
        self.body.setSpacing(6)
        self.header = QHBoxLayout()
        if heading:
            self.heading = text_label(heading, "heading")
            self.header.addWidget(self.heading, 1)
            self.body.addLayout(self.header)
        for content in contents:
            self.body.addWidget(content, 1)


class TabbedCard(Card):
    """A card that shows one of several pages."""

    tab_shown = Signal(str)

    def __init__(self, pages: dict[str, QWidget]) -> None:
        super().__init__()
        self._pages = QStackedWidget()
        self._tabs = QButtonGroup(self)
        for index, (title, page) in enumerate(pages.items()):
            tab = tab_button(title, partial(self._pages.setCurrentIndex, index))
            tab.setChecked(index == 0)
            self._tabs.addButton(tab, index)
            self.header.addWidget(tab)
            self._pages.addWidget(page)
        self.pages = pages
        self._pages.currentChanged.connect(lambda index: self.tab_shown.emit([*pages][index]))
        self.body.setSpacing(12)
        self.body.addLayout(self.header)
        self.body.addWidget(self._pages, 1)

    def show_tab(self, page: QWidget) -> None:
        self._tabs.button(self._pages.indexOf(page)).click()


class Banner(QFrame):
    """A line about something that is wrong, with buttons for the way out. Hidden while empty."""

    def __init__(self, *buttons: QPushButton) -> None:
        super().__init__()
        theme.styled(self, "banner")
        self._label = text_label(role="warning", wrap=True)
        self._label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        row = QHBoxLayout(self)
        row.setContentsMargins(12, 8, 8, 8)
        row.addWidget(self._label, 1)
        for each in buttons:
            row.addWidget(each)
        self.hide()

    def text(self) -> str:
        return self._label.text()

    def set_text(self, text: str) -> None:
        self._label.setText(text)
        self.setVisible(bool(text))


class EmptyState(QWidget):
    """What a screen shows while it has nothing: what this place is for and what to do next."""

    def __init__(self, title: str, advice: str, *buttons: QPushButton) -> None:
        super().__init__()
        self.title = text_label(title, "title")
        self.advice = text_label(advice, "muted", wrap=True)
        column = QVBoxLayout(self)
        column.setSpacing(theme.GAP)
        column.addStretch(2)
        for label in (self.title, self.advice):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
            column.addWidget(label)
        row = QHBoxLayout()
        row.addStretch()
        for each in buttons:
            row.addWidget(each)
        row.addStretch()
        column.addSpacing(theme.GAP)
        column.addLayout(row)
        column.addStretch(3)
