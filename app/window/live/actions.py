"""The actions that the model knows: a switch for each, and how the default ones are done."""

from collections.abc import Set
from dataclasses import replace

from PySide6.QtCore import QEvent, QSignalBlocker, Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QHBoxLayout,
    QListWidget,
    QListWidgetItem,
    QVBoxLayout,
    QWidget,
)

from kinetrace.app.teaching.demonstrations import DEMONSTRATIONS
from kinetrace.app.window import theme
from kinetrace.app.window.live.demonstration import DemonstrationView
from kinetrace.app.window.live.tuning import TuningSlider
from kinetrace.app.window.widgets.parts import as_tooltip, button, text_label
from kinetrace.app.window.workspace import Workspace
from kinetrace.core.events import GestureKind
from kinetrace.core.models.model import Model

_KINDS = {
    GestureKind.ONE_OFF: "Done once.",
    GestureKind.REPEATED: "Repeated for as long as you like.",
    GestureKind.HELD: "Held still.",
}
_OFF_BY_DEFAULT = " Off at first, because everyday movement can set it off."


class ActionsPanel(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._model: Model | None = None
        self._labels: list[str] = []
        self._own: set[str] = set()
        self.sensitivity = TuningSlider(
            workspace,
            "sensitivity",
            "Sensitivity",
            (0, 1, 0.05),
            "{:.0%}",
            "Lower it against false events; raise it if actions are missed.",
        )
        self.demonstration = DemonstrationView()
        self.list = QListWidget()
        self.list.setMouseTracking(True)
        self.list.setSpacing(2)
        self.list.setAccessibleName("Known actions")
        self.list.setSelectionMode(QListWidget.SelectionMode.NoSelection)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.itemChanged.connect(self._on_ticked)
        self.list.itemEntered.connect(self._demonstrate)
        self.list.currentItemChanged.connect(self._demonstrate)
        self._count = text_label(role="heading")
        self.defaults_button = button("Defaults", self._restore_defaults)
        self.all_button = button("All", lambda: self._switch(set(self._labels), on=True))
        self.none_button = button("None", lambda: self._switch(set(self._labels), on=False))
        self.postures = QCheckBox("Changes of posture are events too")
        self.postures.clicked.connect(self._on_postures_clicked)

        row = QHBoxLayout()
        for each in (self.defaults_button, self.all_button, self.none_button):
            row.addWidget(each)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(8)
        for widget in (self.sensitivity, self.demonstration, self._count):
            column.addWidget(widget)
        column.addWidget(self.list, 1)
        column.addLayout(row)
        column.addWidget(self.postures)

        workspace.live.status_changed.connect(self._refresh)
        workspace.tuning_changed.connect(self._refresh)
        workspace.outputs.changed.connect(self._refresh)
        self._refresh()

    def leaveEvent(self, event: QEvent) -> None:
        self.demonstration.keep_on(None)

    def _refresh(self) -> None:
        model = self._workspace.live.model
        on = self._workspace.live.enabled_labels
        with QSignalBlocker(self.list):
            if model is not self._model:
                self._fill(model)
            for row, label in enumerate(self._labels):
                state = Qt.CheckState.Checked if label in on else Qt.CheckState.Unchecked
                self.list.item(row).setCheckState(state)
        self.postures.setChecked(self._workspace.tuning.posture_events)
        self._count.setText(f"{len(on)} of {len(self._labels)} on" if model else "No model in use")
        shown = [label for label in DEMONSTRATIONS if label in on and self._can_show(label)]
        self.demonstration.play(shown)
        self.demonstration.setVisible(any(map(self._can_show, self._labels)))

    def _fill(self, model: Model | None) -> None:
        """The user's own gestures, then those made for control, the other defaults, the rest."""
        self._model, self._labels = model, []
        self.list.clear()
        if model is None:
            return
        self._own = own = _own_labels(model)
        defaults, kinds = set(model.default_labels), model.kinds
        self._labels = sorted(
            model.labels,
            key=lambda name: (
                name not in own,
                name not in defaults,
                name not in DEMONSTRATIONS,
                name.casefold(),
            ),
        )
        for label in self._labels:
            item = QListWidgetItem(label, self.list)
            about = _KINDS[kinds[label]] + ("" if label in defaults else _OFF_BY_DEFAULT)
            item.setToolTip(as_tooltip(f"{label}\n{about}"))
            if label in defaults:
                item.setForeground(theme.label_color(label))

    def _can_show(self, label: str) -> bool:
        return label in DEMONSTRATIONS and label not in self._own

    def _demonstrate(self, item: QListWidgetItem | None) -> None:
        label = self._labels[self.list.row(item)] if item else ""
        self.demonstration.keep_on(label if self._can_show(label) else None)

    def _on_ticked(self, item: QListWidgetItem) -> None:
        label = self._labels[self.list.row(item)]
        self._switch({label}, on=item.checkState() == Qt.CheckState.Checked)

    def _on_postures_clicked(self, is_on: bool) -> None:
        self._workspace.tune(replace(self._workspace.tuning, posture_events=is_on))

    def _switch(self, labels: Set[str], on: bool) -> None:
        tuning = self._workspace.tuning
        extra, off = tuning.extra_labels, tuning.disabled_labels
        if on:
            # A default stays a default: another model's label of that name may be off with reason.
            plain = replace(tuning, disabled_labels=frozenset())
            needed = labels - plain.enabled_labels(self._model) if self._model else labels
            extra, off = extra.union(needed), off.difference(labels)
        else:
            extra, off = extra.difference(labels), off.union(labels)
        self._workspace.tune(replace(tuning, extra_labels=extra, disabled_labels=off))

    def _restore_defaults(self) -> None:
        tuning = self._workspace.tuning
        self._workspace.tune(
            replace(
                tuning,
                gestures=None,
                extra_labels=tuning.extra_labels.difference(self._labels),
                disabled_labels=tuning.disabled_labels.difference(self._labels),
            )
        )


def _own_labels(model: Model) -> set[str]:
    """Those that the user taught, in a manner that we cannot know.

    The bundled vocabulary bears no mark, wherever it is copied to, but it has most of our names.
    """
    names = DEMONSTRATIONS.keys()
    bundled = (v.labels for v in model.vocabularies if 2 * len(names & set(v.labels)) >= len(names))
    return set(model.labels).difference(*bundled)
