"""Every command of the Replay screen, with its menu and its key."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from kinetrace.app.exports.kinds import EXPORTS
from kinetrace.app.window.replay.exports.exporting import Exporter
from kinetrace.app.window.replay.labelling import Labelling
from kinetrace.app.window.replay.number_keys import KEY_COUNT, NumberKeys
from kinetrace.app.window.replay.player import SPEEDS, speed_text
from kinetrace.app.window.replay.reading import ask_how_to_read
from kinetrace.app.window.replay.recordings import Recordings
from kinetrace.app.window.replay.review import Review
from kinetrace.app.window.replay.timeline import Timeline
from kinetrace.app.window.replay.timeline.axis import clock_text
from kinetrace.app.window.widgets.form import Form
from kinetrace.app.window.widgets.parts import action
from kinetrace.core.errors import KinetraceError
from kinetrace.core.labels.cells import parse_time

_ZOOM_STEP = 2.0


class Commands(QObject):
    """Adds its menus to `screen`. Commands are enabled only when there is something to act on."""

    def __init__(
        self,
        screen: QWidget,
        review: Review,
        timeline: Timeline,
        labelling: Labelling,
        exporter: Exporter,
        recordings: Recordings,
        keys: NumberKeys,
    ) -> None:
        super().__init__(screen)
        self._screen = screen
        self._review = review
        self._player = review.player
        self._timeline = timeline
        self._need_recording: list[QAction] = []
        self._add_playback(self._menu("&Playback"), recordings)
        self._add_timeline(self._menu("&Timeline"), labelling)
        self.labels_menu = self._menu("&Labels")
        self._add_labels(self.labels_menu, labelling)
        numbers = self.labels_menu.addMenu("Number keys")
        self._add(numbers, "Choose their labels…", keys.ask)
        for key in range(1, KEY_COUNT + 1):
            self._add(numbers, f"Label {key}", partial(keys.press, key), str(key)).setAutoRepeat(
                False
            )
        self.export_menu = self._menu("E&xport")
        for kind in EXPORTS.values():
            self._add(self.export_menu, f"{kind.title}…", partial(exporter.ask, kind))
        review.recording_changed.connect(self._enable)
        review.labels_changed.connect(self._enable)
        self._player.changed.connect(self._show_choices)
        self._enable()

    def _menu(self, title: str) -> QMenu:
        menu = QMenu(title, self._screen)
        self._screen.addAction(menu.menuAction())
        return menu

    def _add(self, menu: QMenu, text: str, run: Callable[[], object], *keys: str) -> QAction:
        made = action(menu, text, run)
        made.setShortcuts([QKeySequence(key) for key in keys])
        self._need_recording.append(made)
        return made

    def _add_playback(self, menu: QMenu, recordings: Recordings) -> None:
        player, add = self._player, partial(self._add, menu)
        self.play = add("Play or pause", lambda: player.set_playing(not player.is_playing), "Space")
        self.step_back = add("Previous frame", partial(player.step, -1), "Left")
        self.step_forward = add("Next frame", partial(player.step, 1), "Right")
        add("Back a second", lambda: player.seek(player.position_s - 1), "Shift+Left")
        add("On a second", lambda: player.seek(player.position_s + 1), "Shift+Right")
        add("To the start", lambda: player.seek(0), "Home")
        add("To the end", lambda: player.seek(player.duration_s), "End")
        self.go_to_time = add("Go to a time…", self._ask_time, "G")
        menu.addSeparator()
        add("Slower", partial(player.change_speed, -1), "Shift+Down")
        add("Faster", partial(player.change_speed, 1), "Shift+Up")
        self.speed_menu = menu.addMenu("Speed")
        self._speeds = QActionGroup(self)
        for speed in SPEEDS:
            choice = self._add(self.speed_menu, speed_text(speed), partial(player.set_speed, speed))
            self._speeds.addAction(choice).setCheckable(True)
        self.loop = add("Loop the range or the selected label", self._toggle_loop, "L")
        self.loop.setCheckable(True)
        menu.addSeparator()
        action(menu, "Previous recording", partial(recordings.open_neighbour, -1), "PgUp")
        action(menu, "Next recording", partial(recordings.open_neighbour, 1), "PgDown")
        action(menu, "How to read this file…", partial(ask_how_to_read, self._screen, self._review))
        add("Move this recording to the trash…", recordings.ask_to_delete)

    def _add_timeline(self, menu: QMenu, labelling: Labelling) -> None:
        player, timeline, add = self._player, self._timeline, partial(self._add, menu)
        add("Zoom in", partial(timeline.zoom, _ZOOM_STEP), "+", "=")
        add("Zoom out", partial(timeline.zoom, 1 / _ZOOM_STEP), "-")
        add("Show it all", lambda: timeline.show_span(0, player.duration_s), "0")
        menu.addSeparator()
        add("Start the range here", partial(self._mark, is_start=True), "I")
        add("End the range here", partial(self._mark, is_start=False), "O")
        add("Clear the range and the selection", self._clear, "Esc")
        menu.addSeparator()
        add("Previous label", partial(labelling.go_to_label, -1), "Up")
        add("Next label", partial(labelling.go_to_label, 1), "Down")
        add("Next person", lambda: self._review.choose_lane(self._review.lane_index + 1), "P")
        add("Previous disagreement", partial(labelling.go_to_disagreement, -1), "Shift+D")
        add("Next disagreement", partial(labelling.go_to_disagreement, 1), "D")

    def _add_labels(self, menu: QMenu, labelling: Labelling) -> None:
        add = partial(self._add, menu)
        self.undo = add("Undo", labelling.undo, "Ctrl+Z")
        self.redo = add("Redo", labelling.redo, "Ctrl+Shift+Z", "Ctrl+Y")
        menu.addSeparator()
        self.add_label = add("Add a label", labelling.add, "N")
        add("Rename", labelling.rename, "F2", "Return", "Enter")
        add("Edit times and person…", labelling.edit_details, "E")
        add("Split at the playhead", labelling.split, "S")
        add("Delete", labelling.delete, "Del", "Backspace").setAutoRepeat(False)
        menu.addSeparator()
        add("Start the label here", labelling.start_here, "Shift+I")
        add("End the label here", labelling.end_here, "Shift+O")
        add("Move a frame earlier", partial(labelling.nudge, -1), "Alt+Left")
        add("Move a frame later", partial(labelling.nudge, 1), "Alt+Right")
        menu.addSeparator()
        self.accept_menu = menu.addMenu("Accept")
        accept = partial(self._add, self.accept_menu)
        accept("What is proposed at the playhead", labelling.accept, "A")
        accept("All the model's predictions", labelling.accept_predictions, "Shift+A")
        accept("All proposed segments…", labelling.accept_segments, "Shift+P")
        add("Name the person…", labelling.name_person)
        add("Import from ELAN…", labelling.ask_for_elan)

    def _enable(self) -> None:
        editor = self._review.editor
        for each in self._need_recording:
            each.setEnabled(editor is not None)
        self.undo.setEnabled(bool(editor and editor.can_undo))
        self.redo.setEnabled(bool(editor and editor.can_redo))

    def _show_choices(self) -> None:
        self.loop.setChecked(self._player.is_looping)
        self._speeds.actions()[SPEEDS.index(self._player.speed)].setChecked(True)

    def _toggle_loop(self) -> None:
        player, label = self._player, self._review.selected
        span = (label.start, label.end) if label else None
        if not (player.is_looping or player.range):
            player.set_range(span)
        elif player.is_looping and player.range == span:
            player.set_range(None)
        player.set_looping(not player.is_looping)

    def _mark(self, is_start: bool) -> None:
        """Set one end of the range. The other stays, unless it would be on the wrong side."""
        player, here = self._player, self._player.position_s
        start, end = player.range or (0, player.duration_s)
        if is_start:
            player.set_range((here, end if end > here else player.duration_s))
        else:
            player.set_range((start if start < here else 0, here))

    def _clear(self) -> None:
        self._timeline.cancel_drag()
        self._player.set_range(None)
        self._review.select(None)

    def _ask_time(self) -> None:
        player = self._player

        def go(text: str) -> None:
            time_s = parse_time(text)
            if not 0 <= time_s <= round(player.duration_s, 2) + 0.01:
                raise KinetraceError(f"The recording runs to {clock_text(player.duration_s)}.")
            player.seek(time_s)

        player.set_playing(False)
        fields = {"Seconds, or minutes:seconds": clock_text(player.position_s, 3)}
        Form(self._screen, "Go to a time", fields, go).open()
