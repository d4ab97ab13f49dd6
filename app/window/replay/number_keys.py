"""Which label each of the keys 1 to 9 gives, as a row of buttons that do the same."""

import hashlib
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QWidget

from kinetrace.app.curation.catalog import read_catalog
from kinetrace.app.window import theme
from kinetrace.app.window.replay.review import Review
from kinetrace.app.window.widgets.form import Form
from kinetrace.app.window.widgets.parts import as_caption, as_tooltip, button
from kinetrace.core.events import is_posture
from kinetrace.core.labels import clean_label

KEY_COUNT = 9
_NAME_PX = 80


class NumberKeys(QWidget):
    """A label takes the first free key when it is first met, and keeps it in that project.

    names: by key, from 1; empty for a free one.
    """

    def __init__(self, review: Review, mark: Callable[[str], object]) -> None:
        super().__init__()
        self.names = [""] * KEY_COUNT
        self._review, self._workspace, self._mark = review, review.workspace, mark
        self._met: set[str] = set()
        self.buttons = [button("", partial(self.press, key)) for key in range(1, KEY_COUNT + 1)]
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 4)
        row.setSpacing(4)
        for each in (*self.buttons, button("Number keys…", self.ask)):
            each.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            each.setStyleSheet("padding: 2px 8px; font-size: 12px")
            each.setMinimumWidth(24)
            each.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
            row.addWidget(each)
        row.addStretch()
        for signal in (review.recording_changed, review.labels_changed):
            signal.connect(lambda: self._meet([label.label for label in review.labels]))

    def showEvent(self, event: QShowEvent) -> None:
        """Keys that the user has not chosen follow the project's gestures, also if renamed."""
        takes = read_catalog(self._workspace.project).takes
        known = [label.label for label in (*takes, *self._review.labels)]
        chosen, given = (self._stored(name) for name in ("chosen", "given"))
        self.names = [
            one or (other if other in known else "")
            for one, other in zip(chosen, given, strict=True)
        ]
        self._met = set(known) if any(chosen) else set()
        self._meet(known)
        self._show_names()

    def press(self, key: int) -> None:
        if name := self.names[key - 1]:
            self._mark(name)
        else:
            self._workspace.say(f"The key {key} has no label yet. Give it one under Number keys.")

    def ask(self) -> None:
        def apply(*names: str) -> None:
            self.names = [name.strip() and clean_label(name) for name in names]
            self._store("chosen")
            self._store("given")
            self._show_names()

        Form(
            self, "Number keys", {str(key): name for key, name in enumerate(self.names, 1)}, apply
        ).open()

    def _meet(self, names: list[str]) -> None:
        for name in dict.fromkeys(names) if self.isVisible() else ():
            if "" in self.names and not (
                name in self._met or name in self.names or is_posture(name)
            ):
                self.names[self.names.index("")] = name
                self._store("given")
                self._show_names()
            self._met.add(name)

    def _setting(self, name: str) -> str:
        project = hashlib.sha256(bytes(self._workspace.project.folder.absolute())).hexdigest()
        return f"replay/keys-{project[:12]}-{name}"

    def _stored(self, name: str) -> list[str]:
        names = str(self._workspace.settings.value(self._setting(name), "", str)).split("\n")
        return (names + [""] * KEY_COUNT)[:KEY_COUNT]

    def _store(self, name: str) -> None:
        self._workspace.settings.setValue(self._setting(name), "\n".join(self.names))

    def _show_names(self) -> None:
        for key, (each, name) in enumerate(zip(self.buttons, self.names, strict=True), start=1):
            short = each.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, _NAME_PX)
            each.setText(as_caption(f"{key}  {short}"))
            each.setToolTip(as_tooltip(f"Label the range, or the movement at the playhead: {name}"))
            each.setStyleSheet(
                f"padding: 2px 8px; font-size: 12px; color: {theme.label_color(name).name()}"
            )
            each.setVisible(bool(name))
