"""The row of playback controls above the timeline."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QSize, Qt
from PySide6.QtGui import QAction, QColor, QIcon, QKeySequence, QPainter, QPixmap, QPolygonF
from PySide6.QtWidgets import QHBoxLayout, QPushButton, QWidget

from kinetrace.app.window import theme
from kinetrace.app.window.replay.commands import Commands
from kinetrace.app.window.replay.player import Player, speed_text
from kinetrace.app.window.replay.timeline.axis import clock_text
from kinetrace.app.window.widgets.parts import button, menu_button

Shape = Sequence[tuple[float, float]]

_ICON_UNITS = 14
_ICON_PX_PER_UNIT = 4


def _bar(left: float, width: float) -> Shape:
    return ((left, 2), (left + width, 2), (left + width, 12), (left, 12))


def _icon(color: str, *shapes: Shape) -> QIcon:
    """Drawn rather than typed, because systems differ in which symbols their fonts have."""
    pixmap = QPixmap(QSize(_ICON_UNITS, _ICON_UNITS) * _ICON_PX_PER_UNIT)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(_ICON_PX_PER_UNIT, _ICON_PX_PER_UNIT)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(color))
        for shape in shapes:
            painter.drawPolygon(QPolygonF([QPointF(*corner) for corner in shape]))
    return QIcon(pixmap)


def command_button(command: QAction, text: str = "", role: str = "") -> QPushButton:
    """A button that does what a menu entry does, and tells its key. It leaves the focus alone."""
    made = button(text, command.trigger, role)
    key = command.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
    made.setToolTip(f"{command.text()} ({key})" if key else command.text())
    made.setAccessibleName(command.text())
    made.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    made.setEnabled(command.isEnabled())
    command.enabledChanged.connect(made.setEnabled)
    return made


class Transport(QWidget):
    def __init__(self, player: Player, commands: Commands) -> None:
        super().__init__()
        self._player = player
        self._shown: object = None
        self._play_icon = _icon(theme.WELL, ((3, 1), (13, 7), (3, 13)))
        self._pause_icon = _icon(theme.WELL, _bar(3, 3), _bar(8, 3))
        self.back = command_button(commands.step_back)
        self.back.setIcon(_icon(theme.TEXT, _bar(2, 2), ((12, 2), (12, 12), (4.5, 7))))
        self.play = command_button(commands.play, role="primary")
        self.play.setMinimumWidth(52)
        self.forward = command_button(commands.step_forward)
        self.forward.setIcon(_icon(theme.TEXT, _bar(10, 2), ((2, 2), (2, 12), (9.5, 7))))
        self.clock = command_button(commands.go_to_time)
        self.speed = menu_button(commands.speed_menu, "")
        self.speed.setAccessibleName("Speed")
        self.speed.setFixedWidth(84)
        self.loop = command_button(commands.loop, "Loop")
        self.loop.setCheckable(True)
        self.add = command_button(commands.add_label, "Add label")
        self.accept = menu_button(commands.accept_menu, "Accept")
        self.undo = command_button(commands.undo, "Undo")
        self.export = menu_button(commands.export_menu, "Export")
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(6)
        for each in (self.back, self.play, self.forward, self.clock, self.speed, self.loop):
            row.addWidget(each)
        row.addStretch()
        for each in (self.add, self.accept, self.undo, self.export):
            row.addWidget(each)
        player.changed.connect(self._show_state)
        self._show_state()

    def _show_state(self) -> None:
        player = self._player
        total = clock_text(player.duration_s)
        self.clock.setText(f"{clock_text(player.position_s)} / {total}")
        self.loop.setChecked(player.is_looping)
        state = (player.is_playing, player.speed, total)
        if state != self._shown:
            self._shown = state
            self.play.setIcon(self._pause_icon if player.is_playing else self._play_icon)
            self.speed.setText(speed_text(player.speed))
            widest = self.clock.fontMetrics().horizontalAdvance(f"{total} / {total}")
            self.clock.setFixedWidth(widest + 32)
