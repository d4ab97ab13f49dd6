"""The buttons that correct the model, and the line that says what came of it."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QHBoxLayout, QMenu, QPushButton, QToolButton, QWidget

from kinetrace.app.window import theme
from kinetrace.app.window.corrections import Corrections
from kinetrace.app.window.widgets.parts import Banner, as_caption, as_tooltip, button, empty_menu
from kinetrace.app.window.workspace import Workspace
from kinetrace.core.events import NOTHING, Event


class CorrectionButtons(QWidget):
    """wrong(str): what the event really was, which after a plain click is NOTHING.
    asking(): "You missed one" was pressed, and the user is about to say which.
    missed(str): which.
    """

    wrong = Signal(str)
    asking = Signal()
    missed = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self._labels: Sequence[str] = ()
        self._event: Event | None = None
        self.wrong_menu, self.missed_menu = QMenu(self), QMenu(self)
        self.wrong_menu.aboutToShow.connect(self._offer_others)
        self.missed_menu.aboutToShow.connect(self._offer_all)
        self.wrong_button = theme.styled(QToolButton(), "split")
        self.wrong_button.setText("That was wrong")
        self.wrong_button.setPopupMode(QToolButton.ToolButtonPopupMode.MenuButtonPopup)
        self.wrong_button.setMenu(self.wrong_menu)
        self.wrong_button.clicked.connect(lambda: self.wrong.emit(NOTHING))
        self.missed_button = theme.styled(QPushButton("You missed one"), "picker")
        self.missed_button.setMenu(self.missed_menu)
        self.missed_button.setToolTip("Save the last seconds as a take of a gesture, and retrain")
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        for each in (self.wrong_button, self.missed_button):
            each.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            row.addWidget(each)
        self.set_labels(())

    def set_labels(self, labels: Sequence[str]) -> None:
        """The gestures to choose from."""
        self._labels = labels
        self.missed_button.setEnabled(bool(labels))
        self.set_event(self._event)

    def set_event(self, event: Event | None) -> None:
        """The one that "That was wrong" is about."""
        self._event = event
        self.wrong_button.setEnabled(bool(event and self._labels))
        about = f"Save this “{event.label}” as something to ignore, and retrain" if event else ""
        self.wrong_button.setToolTip(about and as_tooltip(about))

    def _offer_others(self) -> None:
        empty_menu(self.wrong_menu)
        for label in self._labels:
            if self._event and label != self._event.label:
                entry = self.wrong_menu.addAction(as_caption(f"It was {label}"))
                entry.triggered.connect(lambda _=False, label=label: self.wrong.emit(label))

    def _offer_all(self) -> None:
        self.asking.emit()
        empty_menu(self.missed_menu)
        for label in self._labels:
            entry = self.missed_menu.addAction(as_caption(label))
            entry.triggered.connect(lambda _=False, label=label: self.missed.emit(label))


class CorrectionBanner(Banner):
    """Follows the workspace's corrections by itself."""

    def __init__(self, workspace: Workspace) -> None:
        corrections = Corrections.of(workspace)
        play, undo = button("Play it", lambda: self._play()), button("Undo", corrections.undo)
        super().__init__(play, undo, button("OK", corrections.dismiss))
        self.play_button, self.undo_button = play, undo
        self._workspace, self._corrections = workspace, corrections
        corrections.changed.connect(self._refresh)

    def _play(self) -> None:
        if take := self._corrections.last:
            self._workspace.open_in_replay(take.path)

    def _refresh(self) -> None:
        self.set_text(self._corrections.message)
        for each in (self.play_button, self.undo_button):
            each.setVisible(self._corrections.last is not None)
