"""The Replay screen, put together."""

from pathlib import Path

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import (
    QFileDialog,
    QSplitter,
    QStackedWidget,
    QVBoxLayout,
    QWidget,
)

from kinetrace.app.reports.wording import counted
from kinetrace.app.window import theme
from kinetrace.app.window.replay.commands import Commands
from kinetrace.app.window.replay.exports.exporting import Exporter
from kinetrace.app.window.replay.label_list import LabelList
from kinetrace.app.window.replay.labelling import Labelling
from kinetrace.app.window.replay.number_keys import NumberKeys
from kinetrace.app.window.replay.reading import ask_how_to_read
from kinetrace.app.window.replay.recordings import Recordings
from kinetrace.app.window.replay.review import Review
from kinetrace.app.window.replay.timeline import Timeline
from kinetrace.app.window.replay.transport import Transport
from kinetrace.app.window.replay.viewer import Viewer
from kinetrace.app.window.widgets.corrections import CorrectionBanner
from kinetrace.app.window.widgets.parts import (
    Banner,
    Card,
    EmptyState,
    button,
    splitter,
    text_label,
)
from kinetrace.app.window.workspace import Workspace

_FINISH_WAIT_S = 2.0
_SHOWN_NOTICES = 3
_DOWN = Qt.Orientation.Vertical
_WELCOME = (
    "Nothing is open",
    "Choose one of the project's recordings on the left, or drop a depth recording, a video or a "
    "folder of frames on this window.",
)


class ReplayScreen(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.review = review = Review(workspace, self)
        self.viewer = Viewer(review)
        self.timeline = Timeline(review)
        self.labelling = Labelling(review, self.timeline)
        self.exporter = Exporter(review)
        self.recordings = Recordings(review)
        self.label_list = LabelList(review)
        self.keys = NumberKeys(review, self.labelling.mark)
        self.correction_banner = CorrectionBanner(workspace)
        self.commands = Commands(
            self, review, self.timeline, self.labelling, self.exporter, self.recordings, self.keys
        )
        self.transport = Transport(review.player, self.commands)
        self._dismiss = button("OK", review.dismiss_refusal)
        self.restate = button("How to read this file…", lambda: ask_how_to_read(self, review))
        self.banner = Banner(self.restate, self._dismiss)
        self.notices = Banner(
            button("How to read this file…", lambda: ask_how_to_read(self, review))
        )
        self.empty = EmptyState(
            *_WELCOME,
            button("Open a file…", self._ask_for_file, "primary"),
            button("Record something", lambda: workspace.show_screen("Record")),
        )
        self.agreement = text_label(role="hint")
        self._pages = QStackedWidget()
        self._lay_out()
        self.setFocusProxy(self.timeline)

        for widget in (self.timeline, self.label_list):
            widget.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
            widget.customContextMenuRequested.connect(self._show_labels_menu)
        self.label_list.doubleClicked.connect(self.labelling.edit_details)
        review.recording_changed.connect(self._show_page)
        review.recording_changed.connect(lambda: workspace.replayed_changed.emit(review.path))
        review.player.frame_changed.connect(self._show_page)
        for signal in (review.recording_changed, review.analysis_changed, review.labels_changed):
            signal.connect(self._show_state)
        for signal in (review.recording_changed, review.analysis_changed):
            signal.connect(self._show_notices)
        review.player.frame_changed.connect(self._show_notices)
        self._show_page()

    def open(self, path: Path, time_s: float | None = None) -> None:
        self.review.open(path, time_s)

    def finish(self) -> None:
        self.exporter.cancel(_FINISH_WAIT_S)
        self.review.close(_FINISH_WAIT_S)
        self.review.forget_analyses()

    def showEvent(self, event: QShowEvent) -> None:
        if self.review.path and not self.review.path.exists():  # Deleted on another screen
            self.review.close()
        self.review.set_active(True)
        self.timeline.setFocus()

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():  # Minimising the window stops nothing
            self.review.set_active(False)

    def _lay_out(self) -> None:
        self._labels_card = Card("Labels", self.label_list)
        self._labels_card.header.addWidget(self.agreement)
        recordings = Card("Recordings", self.recordings)
        lists = _splitter("lists", _DOWN, {recordings: 360, self._labels_card: 240})

        controls = Card()
        for each in (
            self.transport,
            self.exporter,
            self.timeline,
            self.timeline.scroll_bar,
            self.keys,
        ):
            controls.body.addWidget(each, int(each is self.timeline))
        controls.body.setContentsMargins(12, 10, 12, 4)
        self._pages.addWidget(self.empty)
        self._pages.addWidget(_splitter("player", _DOWN, {self.viewer: 400, controls: 220}))

        across = _splitter("across", Qt.Orientation.Horizontal, {lists: 370, self._pages: 880})
        column = QVBoxLayout(self)
        column.setContentsMargins(theme.GAP, theme.GAP, theme.GAP, 0)
        column.setSpacing(theme.GAP)
        column.addWidget(self.banner)
        column.addWidget(self.correction_banner)
        column.addWidget(self.notices)
        column.addWidget(across, 1)

    def _show_page(self) -> None:
        player = self.review.player
        has_failed = bool(player.problem) and player.outline is None
        is_open = self.review.path is not None and not has_failed
        title, advice = ("That cannot be opened", player.problem) if has_failed else _WELCOME
        self.empty.title.setText(title)
        self.empty.advice.setText(advice)
        self._labels_card.setVisible(is_open)
        if self._pages.currentIndex() != is_open:
            self._pages.setCurrentIndex(is_open)
            self.timeline.setFocus()

    def _show_state(self) -> None:
        review = self.review
        unreadable = review.editor.problem if review.editor else None
        stopped = review.analysis.problem if review.analysis else ""
        refusal = review.refusal and f"The edit was not made. {review.refusal}"
        self.banner.set_text(unreadable or refusal or stopped)
        self._dismiss.setVisible(bool(refusal and not unreadable))
        self.restate.setVisible(bool(stopped) and not (refusal or unreadable))
        count = len(review.disagreements)
        self.agreement.setText(counted(count, "disagreement") if count else "")

    def _show_notices(self) -> None:
        notices = self.review.notices
        if more := notices[_SHOWN_NOTICES:]:
            notices[_SHOWN_NOTICES:] = [f"`kinetrace info` lists {len(more)} more."]
        self.notices.set_text("\n".join(notices))

    def _show_labels_menu(self, point: QPoint) -> None:
        source = self.sender()
        assert isinstance(source, QWidget)
        self.commands.labels_menu.popup(source.mapToGlobal(point))

    def _ask_for_file(self) -> None:
        folder = str(self.review.workspace.project.folder)
        if name := QFileDialog.getOpenFileName(self, "Open a recording", folder)[0]:
            self.review.workspace.open_in_replay(Path(name))


def _splitter(name: str, direction: Qt.Orientation, sizes_px: dict[QWidget, int]) -> QSplitter:
    """The largest part takes whatever room a larger window brings."""
    made = splitter(f"replay-{name}", direction)
    for index, (part, size_px) in enumerate(sizes_px.items()):
        made.addWidget(part)
        made.setStretchFactor(index, int(size_px == max(sizes_px.values())))
    made.setSizes(list(sizes_px.values()))
    return made
