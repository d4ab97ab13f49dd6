"""The labelling commands, as the keys, menus, buttons and double clicks all reach them."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QFileDialog

from kinetrace.app.exports.elan import EVENTS_TIER
from kinetrace.app.exports.elan_import import read_elan
from kinetrace.app.review.editor import LabelEditor
from kinetrace.app.review.lanes import SHORTEST_LABEL_S, Span
from kinetrace.app.window.replay.naming import NameBox
from kinetrace.app.window.replay.review import Review
from kinetrace.app.window.replay.timeline import Timeline
from kinetrace.app.window.replay.timeline.axis import Lane, clock_text
from kinetrace.app.window.widgets.form import Choice, Form
from kinetrace.app.window.widgets.parts import tell
from kinetrace.core.errors import KinetraceError
from kinetrace.core.events import NOTHING, Event, Label, is_posture
from kinetrace.core.labels.cells import clean_label, parse_share, parse_time

_NEW_LABEL_S = 1.5
_ALL_TIERS = "All but the model's events"


class Labelling(QObject):
    """A command acts on the selected label, or without one on the label under the playhead.

    With several people, it acts in the chosen one's lane.
    """

    def __init__(self, review: Review, timeline: Timeline) -> None:
        super().__init__(timeline)
        self.name_box = NameBox(timeline)
        self._review = review
        self._player = review.player
        self._timeline = timeline
        self._say = review.workspace.say
        self._last_name = ""
        timeline.drawn.connect(self._name_new)
        timeline.activated.connect(self._activate)
        review.closing.connect(self.name_box.finish)

    def add(self) -> None:
        """Label the range, or else the movement at the playhead, or else from the playhead on."""
        self._name_new(*self._span_here())

    def mark(self, name: str) -> None:
        """The same under a known name, without pausing. A label that is there takes the name."""
        review, player = self._review, self._player
        if not player.range and (label := review.lane.labels.label_at(player.position_s)):
            review.edit(lambda editor: editor.change(label, replace(label, label=name)))
        elif span := self._room_in(*self._span_here()):
            review.edit(lambda editor: editor.add(review.new_label(*span, name)))
            player.set_range(None)

    def rename(self) -> None:
        if label := self._target():
            self._ask_name(
                (label.start, label.end),
                label.label,
                lambda editor, name: editor.change(label, replace(label, label=name)),
            )

    def edit_details(self) -> None:
        label = self._target()
        if label is None:
            return

        def apply(name: str, start: str, end: str, subject: str, x: str = "") -> None:
            new = Label(parse_time(start), parse_time(end), name, subject, parse_share(x))
            self._edit_or_raise(lambda editor: editor.change(label, new))

        times = {"Start": clock_text(label.start, 3), "End": clock_text(label.end, 3)}
        fields = {"Label": label.label, **times, "Person": label.subject}
        if len(self._review.lanes) > 1 or label.person_x is not None:
            fields["Stands at (0 left, 1 right)"] = (
                "" if label.person_x is None else str(label.person_x)
            )
        Form(self._timeline, "Edit label", fields, apply).open()

    def name_person(self) -> None:
        def apply(subject: str) -> None:
            self._edit_or_raise(lambda editor: editor.set_subject(labels, subject))

        if labels := self._review.lane.labels.labels:
            fields = {"Person in every label of the lane": labels[0].subject}
            Form(self._timeline, "Name the person", fields, apply).open()

    def split(self) -> None:
        time_s = self._player.position_s
        label = self._review.lane.labels.label_at(time_s)
        if label and label.start + SHORTEST_LABEL_S <= time_s <= label.end - SHORTEST_LABEL_S:
            self._review.edit(lambda editor: editor.split(label, time_s))
        else:
            self._say("Put the playhead inside a label to split it there.")

    def delete(self) -> None:
        label = self._target()
        if label and self._review.edit(lambda editor: editor.delete([label])):
            self._say(f"Deleted '{label.label}'. Undo brings it back.")

    def nudge(self, frames: int) -> None:
        if (label := self._target()) and (outline := self._player.outline):
            by_s = frames * outline.period_s
            self._move(label, self._review.lane.labels.moved(label, by_s))

    def start_here(self) -> None:
        self._resize(start=self._player.position_s)

    def end_here(self) -> None:
        self._resize(end=self._player.position_s)

    def accept(self) -> None:
        """The model's event at the playhead, or else the proposed segment."""
        time_s = self._player.position_s
        if event := self._review.lane.event_at(time_s):
            self._accept_event(event)
        elif span := self._review.proposal_at(time_s):
            self._name_new(*span)
        else:
            self._say("There is no prediction or proposed segment at the playhead.")

    def accept_predictions(self) -> None:
        events = [event for event in self._review.events if not is_posture(event.label)]
        self._accept_all(list(map(self._review.tracks.as_label, events)), "predictions")

    def accept_segments(self) -> None:
        def apply(name: str) -> None:
            name = self._last_name = clean_label(name)
            spans = self._review.proposals_in(self._review.lane_index)
            self._accept_all([self._review.new_label(*span, name) for span in spans], "segments")

        fields = {"Label for all of them": self._last_name}
        Form(self._timeline, "Accept the proposed segments", fields, apply).open()

    def ask_for_elan(self) -> None:
        folder = self._review.path.parent if self._review.path else ""
        dialog = QFileDialog(self._timeline.window(), "Import labels", str(folder), "ELAN (*.eaf)")
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        dialog.fileSelected.connect(
            lambda name: self.import_elan(Path(name)), Qt.ConnectionType.QueuedConnection
        )
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def import_elan(self, path: Path) -> None:
        """Into the open recording, whose own labels stay."""
        try:
            if self._review.editor is None:
                raise KinetraceError("Open the recording that the ELAN file is about first.")
            tiers = read_elan(path)
        except KinetraceError as error:
            tell(self._timeline.window(), "Not imported", str(error))
            return

        def apply(choice: str) -> None:
            labels = [
                label for name in ([choice] if choice in tiers else own) for label in tiers[name]
            ]
            self._accept_all(labels, "annotations", whole=True)

        own = [name for name in tiers if not EVENTS_TIER.fullmatch(name)]
        if len(tiers) == 1 or len(own) == 1:
            apply([*own, *tiers][0])
        else:
            fields = {"Tier": Choice(_ALL_TIERS, (_ALL_TIERS, *tiers))}
            Form(self._timeline, "Import labels from ELAN", fields, apply).open()

    def undo(self) -> None:
        self._review.edit(LabelEditor.undo)

    def redo(self) -> None:
        self._review.edit(LabelEditor.redo)

    def go_to_label(self, direction: int) -> None:
        labels = self._review.lane.labels.labels
        index = self._neighbour([label.start for label in labels], direction)
        if index is not None:
            self._player.seek(labels[index].start)
            self._review.select(labels[index])

    def go_to_disagreement(self, direction: int) -> None:
        starts = self._review.disagreements.starts()
        index = self._neighbour(starts, direction)
        if index is None:
            self._say("There is no further disagreement that way.")
        else:
            self._player.seek(starts[index])
            self._review.select(None)

    def _neighbour(self, starts: list[float], direction: int) -> int | None:
        time_s = self._player.position_s
        index = bisect_right(starts, time_s) if direction > 0 else bisect_left(starts, time_s) - 1
        return index if 0 <= index < len(starts) else None

    def _target(self) -> Label | None:
        review = self._review
        under_playhead = review.lane.labels.label_at(self._player.position_s)
        if not (review.selected or under_playhead):
            self._say("Click a label first, or put the playhead on one.")
        return review.selected or under_playhead

    def _span_here(self) -> Span:
        time_s = self._player.position_s
        return (
            self._player.range
            or self._review.proposal_at(time_s)
            or (time_s, time_s + _NEW_LABEL_S)
        )

    def _room_in(self, start: float, end: float) -> Span | None:
        span = self._review.lane.labels.free_part(start, end)
        if span is None:
            self._say("There is no room for a label there.")
        return span

    def _resize(self, **edge: float) -> None:
        if label := self._target():
            self._move(label, self._review.lane.labels.resized(label, **edge))

    def _move(self, old: Label, new: Label) -> None:
        self._review.edit(lambda editor: editor.change(old, self._review.relocated(old, new)))

    def _activate(self, lane: Lane, time_s: float) -> None:
        if lane is Lane.MODEL and (event := self._review.lane.event_at(time_s)):
            self._accept_event(event)
        elif lane is Lane.LABELS and self._review.selected:
            self.rename()
        elif lane is Lane.LABELS:
            self._name_new(*(self._review.proposal_at(time_s) or (time_s, time_s + _NEW_LABEL_S)))

    def _accept_event(self, event: Event) -> None:
        """On a stretch that already has a label, that label takes the model's name."""
        if is_posture(event.label):
            self._say("A posture is read by rules, and is not learned from labels.")
        elif label := self._review.lane.labels.label_at((event.start + event.end) / 2):
            self._review.edit(
                lambda editor: editor.change(label, replace(label, label=event.label))
            )
        else:
            self._review.edit(lambda editor: editor.accept([self._review.tracks.as_label(event)]))

    def _accept_all(self, proposals: Sequence[Label], kind: str, whole: bool = False) -> None:
        before = len(self._review.labels)
        if self._review.edit(lambda editor: editor.accept(proposals)):
            is_partial = not whole and self._review.analysed_s < self._player.duration_s
            extent = f" up to {clock_text(self._review.analysed_s, 0)}" if is_partial else ""
            count = len(self._review.labels) - before
            rest = " The others overlap a label, or lie past the end." * (count < len(proposals))
            self._say(f"Accepted {count} of the {len(proposals)} {kind}{extent}.{rest}")

    def _name_new(self, start: float, end: float) -> None:
        if span := self._room_in(start, end):
            label = self._review.new_label(*span, "")
            self._ask_name(
                span, self._last_name, lambda editor, name: editor.add(replace(label, label=name))
            )

    def _ask_name(self, span: Span, name: str, use: Callable[[LabelEditor, str], Label]) -> None:
        def on_named(name: str) -> None:
            self._player.set_range(None)
            if name:
                self._last_name = name
                self._review.edit(lambda editor: use(editor, name))

        review = self._review
        model = review.analysis.model if review.analysis else None
        known = {
            NOTHING,
            *(label.label for label in review.labels),
            *(model.labels if model else ()),
        }
        self.name_box.finish()
        self._player.set_playing(False)
        self._player.set_range(span)  # Shows the stretch that the box covers up
        self._timeline.reveal(span[0])
        self.name_box.ask(self._timeline.place_of(*span), name, sorted(known), on_named)

    def _edit_or_raise(self, change: Callable[[LabelEditor], Label | None]) -> None:
        if not self._review.edit(change):
            raise KinetraceError(self._review.dismiss_refusal())
