"""The labelling commands, as the keys, menus, buttons and double clicks all reach them."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from dataclasses import replace

from PySide6.QtCore import QObject

from kinetrace.app.review.editor import SHORTEST_LABEL_S, LabelEditor
from kinetrace.app.window.replay.naming import NameBox
from kinetrace.app.window.replay.player import Span
from kinetrace.app.window.replay.review import Review
from kinetrace.app.window.replay.timeline import Timeline
from kinetrace.app.window.replay.timeline.axis import Lane, clock_text
from kinetrace.app.window.widgets.form import Form
from kinetrace.core.errors import KinetraceError
from kinetrace.core.events import NOTHING, Event, Label
from kinetrace.core.labels.cells import clean_label, parse_time

_NEW_LABEL_S = 1.5


class Labelling(QObject):
    """A command acts on the selected label, or without one on the label under the playhead."""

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
        time_s = self._player.position_s
        span = self._player.range or self._proposal_at(time_s)
        self._name_new(*(span or (time_s, time_s + _NEW_LABEL_S)))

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

        def apply(name: str, start: str, end: str, subject: str) -> None:
            new = Label(parse_time(start), parse_time(end), name, subject)
            self._edit_or_raise(lambda editor: editor.change(label, new))

        times = {"Start": clock_text(label.start, 3), "End": clock_text(label.end, 3)}
        fields = {"Label": label.label, **times, "Person": label.subject}
        Form(self._timeline, "Edit label", fields, apply).open()

    def name_person(self) -> None:
        def apply(subject: str) -> None:
            self._edit_or_raise(lambda editor: editor.set_subject(subject))

        if labels := self._review.labels:
            fields = {"Person in every label": labels[0].subject}
            Form(self._timeline, "Name the person", fields, apply).open()

    def split(self) -> None:
        editor, time_s = self._review.editor, self._player.position_s
        label = editor.label_at(time_s) if editor else None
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
            self._review.edit(lambda editor: editor.change(label, editor.moved(label, by_s)))

    def start_here(self) -> None:
        self._resize(start=self._player.position_s)

    def end_here(self) -> None:
        self._resize(end=self._player.position_s)

    def accept(self) -> None:
        """The model's event at the playhead, or else the proposed segment."""
        time_s = self._player.position_s
        if event := self._timeline.event_at(time_s):
            self._accept_event(event)
        elif span := self._proposal_at(time_s):
            self._name_new(*span)
        else:
            self._say("There is no prediction or proposed segment at the playhead.")

    def accept_predictions(self) -> None:
        self._accept_all(self._review.events, "predictions")

    def accept_segments(self) -> None:
        def apply(name: str) -> None:
            name = self._last_name = clean_label(name)
            self._accept_all([Label(*span, name) for span in self._review.proposals], "segments")

        fields = {"Label for all of them": self._last_name}
        Form(self._timeline, "Accept the proposed segments", fields, apply).open()

    def undo(self) -> None:
        self._review.edit(LabelEditor.undo)

    def redo(self) -> None:
        self._review.edit(LabelEditor.redo)

    def go_to_label(self, direction: int) -> None:
        labels = self._review.labels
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
        under_playhead = review.editor.label_at(self._player.position_s) if review.editor else None
        if not (review.selected or under_playhead):
            self._say("Click a label first, or put the playhead on one.")
        return review.selected or under_playhead

    def _proposal_at(self, time_s: float) -> Span | None:
        return next((span for span in self._review.proposals if span[0] <= time_s <= span[1]), None)

    def _resize(self, **edge: float) -> None:
        if label := self._target():
            self._review.edit(lambda editor: editor.change(label, editor.resized(label, **edge)))

    def _activate(self, lane: Lane, time_s: float) -> None:
        if lane is Lane.MODEL and (event := self._timeline.event_at(time_s)):
            self._accept_event(event)
        elif lane is Lane.LABELS and self._review.selected:
            self.rename()
        elif lane is Lane.LABELS:
            self._name_new(*(self._proposal_at(time_s) or (time_s, time_s + _NEW_LABEL_S)))

    def _accept_event(self, event: Event) -> None:
        """On a stretch that already has a label, that label takes the model's name."""
        editor = self._review.editor
        if editor and (label := editor.label_at((event.start + event.end) / 2)):
            self._review.edit(
                lambda editor: editor.change(label, replace(label, label=event.label))
            )
        else:
            self._review.edit(lambda editor: editor.accept([event]))

    def _accept_all(self, proposals: Sequence[Label | Event], kind: str) -> None:
        before = len(self._review.labels)
        if self._review.edit(lambda editor: editor.accept(proposals)):
            is_partial = self._review.analysed_s < self._player.duration_s
            extent = f" up to {clock_text(self._review.analysed_s, 0)}" if is_partial else ""
            count = len(self._review.labels) - before
            self._say(f"Accepted {count} of the {len(proposals)} {kind}{extent}.")

    def _name_new(self, start: float, end: float) -> None:
        editor = self._review.editor
        span = editor.free_part(start, end) if editor else None
        if span is None:
            self._say("There is no room for a label there.")
            return
        self._ask_name(span, self._last_name, lambda editor, name: editor.add(*span, name))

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
