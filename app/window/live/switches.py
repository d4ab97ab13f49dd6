"""The ticks that switch OSC, MIDI and the WebSocket on."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QCheckBox, QComboBox, QGridLayout, QLineEdit, QSpinBox, QWidget

from kinetrace.app.outputs import OscTarget
from kinetrace.app.outputs.midi import midi_ports
from kinetrace.app.window.outputs import OutputControl

_USUAL_WEBSOCKET_PORT = 8765


class SwitchesPanel(QWidget):
    def __init__(self, outputs: OutputControl) -> None:
        super().__init__()
        self._outputs = outputs
        self.osc, self.osc_target = QCheckBox("Send OSC to"), QLineEdit()
        self.midi, self.midi_port = QCheckBox("Send MIDI to"), QComboBox()
        self.websocket = QCheckBox("WebSocket on")
        self.port = QSpinBox(minimum=1, maximum=65535, value=_USUAL_WEBSOCKET_PORT)
        self.values, self.landmarks = QCheckBox("With values"), QCheckBox("With landmarks")
        self.values.setToolTip("Each person's position, energy, hands and head")
        self.osc_target.setAccessibleName("OSC host and port")
        self.midi_port.setAccessibleName("MIDI port")
        self.midi_port.setSizeAdjustPolicy(
            QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self.port.setAccessibleName("WebSocket port")
        self.port.setKeyboardTracking(False)

        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setColumnStretch(1, 1)
        cells = (self.osc, self.osc_target, self.midi, self.midi_port, self.websocket, self.port)
        for index, cell in enumerate((*cells, self.values, self.landmarks)):
            grid.addWidget(cell, *divmod(index, 2))

        for signal, work in (
            (self.osc.clicked, self._switch_osc),
            (self.midi.clicked, self._switch_midi),
            (self.midi_port.activated, self._switch_midi),
            (self.websocket.clicked, self._switch_websocket),
            (self.port.editingFinished, self._switch_websocket),
            (self.values.clicked, partial(self._switch_tick, "values", self.values)),
            (self.landmarks.clicked, partial(self._switch_tick, "landmarks", self.landmarks)),
        ):
            signal.connect(lambda *_, work=work: outputs.attempt(work))
        self.osc_target.editingFinished.connect(self._on_target_edited)
        outputs.changed.connect(self._show)
        self._show()

    def _on_target_edited(self) -> None:
        if self.osc_target.isModified():
            self._outputs.attempt(self._switch_osc)

    def _switch_osc(self) -> None:
        outputs = self._outputs
        outputs.choose("osc", None)
        target = OscTarget.parse(self.osc_target.text())
        self.osc_target.setModified(False)
        if self.osc.isChecked():
            outputs.choose("osc", target)
        if target != outputs.bindings.osc_target:
            outputs.change_bindings(lambda bindings: replace(bindings, osc_target=target))

    def _switch_midi(self) -> None:
        chosen = self.midi_port.currentText()
        self._outputs.choose("midi", "")
        if self.midi.isChecked():
            ports = midi_ports()
            self.midi_port.clear()
            self.midi_port.addItems(ports)
            # The last is our own, which disturbs no instrument that happens to be connected.
            self._outputs.choose("midi", chosen if chosen in ports else next(reversed(ports), "?"))

    def _switch_websocket(self) -> None:
        self._outputs.choose("websocket", self.port.value() * self.websocket.isChecked())

    def _switch_tick(self, name: str, tick: QCheckBox) -> None:
        self._outputs.choose(name, tick.isChecked())

    def _show(self) -> None:
        switches = self._outputs.switches
        for name in ("osc", "midi", "websocket", "values", "landmarks"):
            getattr(self, name).setChecked(bool(getattr(switches, name)))
        if not self.osc_target.isModified():  # What was mistyped stays, to be mended
            self.osc_target.setText(str(switches.osc or self._outputs.bindings.osc_target))
        if switches.midi and self.midi_port.findText(switches.midi) < 0:
            self.midi_port.addItem(switches.midi)
        self.midi_port.setCurrentText(switches.midi)
        self.midi_port.setEnabled(bool(self.midi_port.count()))
        self.port.setValue(switches.websocket or self.port.value())
