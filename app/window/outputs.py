"""The window's outputs: the project says what they do, the user's profile if they are on."""

from collections.abc import Callable
from dataclasses import fields, replace
from typing import Any

from PySide6.QtCore import QObject, QSettings, Signal

from kinetrace.app.outputs import Bindings, Dispatcher, load_bindings, save_bindings
from kinetrace.app.outputs.sliders import TaughtSlider, load_sliders, save_sliders, sliders_path
from kinetrace.app.outputs.switches import Switches, check_keys_are_bound, switch
from kinetrace.app.project import Project
from kinetrace.core.errors import KinetraceError

# What this user last switched on. Being in their profile, no project can bring it along.
_CONSENT = {
    "osc": "control/osc_on_for",
    "midi": "control/midi_on_for",
    "websocket": "control/websocket_on_for",
    "values": "control/values",
    "landmarks": "control/landmarks",
}


class OutputControl(QObject):
    """Keeps a dispatcher in step with the project. Used from the window's thread only.

    switches: what is on. complaint: why something could not be loaded or switched on, or empty.
    """

    changed = Signal()

    def __init__(
        self, dispatcher: Dispatcher, profile: QSettings, project: Callable[[], Project]
    ) -> None:
        super().__init__()
        self.dispatcher = dispatcher
        self.bindings = Bindings()
        self.sliders: tuple[TaughtSlider, ...] = ()
        self.switches = Switches()
        self.complaint = ""
        self._profile, self._project = profile, project
        self._asked: dict[str, Any] = {}

    def start(self, asked: Switches) -> None:
        """Load the project, and switch on for this run what is asked, or raise KinetraceError."""
        named = {field.name: getattr(asked, field.name) for field in fields(asked)}
        self._asked = {name: value for name, value in named.items() if value and name != "keys"}
        self._switch(**self._asked)
        self.load_project()
        if asked.keys:
            self.arm()

    def load_project(self) -> None:
        self.dispatcher.disarm()
        self._adopt(Bindings())
        self.sliders = ()
        self.dispatcher.use_sliders({})
        complaints = [self._try(lambda: self._adopt(load_bindings(self._project().bindings_path)))]
        target = self.bindings.osc_target
        agreed = {name: str(self._profile.value(key, "", str)) for name, key in _CONSENT.items()}
        wanted = {
            "osc": target if agreed["osc"] == str(target) and not complaints[0] else None,
            "midi": agreed["midi"],
            "websocket": int(agreed["websocket"]) if agreed["websocket"].isdecimal() else 0,
            "values": bool(agreed["values"]),
            "landmarks": bool(agreed["landmarks"]),
        }
        for name, value in (wanted | self._asked).items():
            complaints.append(self._try(self._switch, **{name: value}))
        complaints.append(self._try(self._load_sliders))
        self.complaint = "\n".join(filter(None, complaints))
        self.changed.emit()

    def reload_bindings(self) -> None:
        self.complaint = self._try(
            lambda: self._adopt(load_bindings(self._project().bindings_path))
        )
        self.changed.emit()

    def arm(self) -> None:
        check_keys_are_bound(self.bindings)
        self.dispatcher.arm()

    def choose(self, name: str, value: object) -> None:
        """The user switches one output on, or with a false value off, for later runs too."""
        self._asked.pop(name, None)
        self._profile.remove(_CONSENT[name])
        if name == "midi":  # Also when it has failed since
            self._switch(midi="")
        self._switch(**{name: value})
        if value:
            self._profile.setValue(_CONSENT[name], str(value))

    def change_bindings(self, change: Callable[[Bindings], Bindings]) -> None:
        """Change what the file holds now, so that no edit from elsewhere is overwritten."""
        project = self._project()
        before = load_bindings(project.bindings_path)
        if (bindings := change(before)) != before:
            with project.saving():
                save_bindings(bindings, project.bindings_path)
        self._adopt(bindings)
        self.changed.emit()

    def replace_slider(self, name: str, *new: TaughtSlider) -> None:
        project = self._project()
        kept = [each for each in load_sliders(sliders_path(project)) if each.name != name]
        for slider in new:
            slider.fit()
            if any(each.name == slider.name for each in kept):
                raise KinetraceError(f"There is a slider “{slider.name}” already. Rename this one.")
        with project.saving():
            save_sliders([*kept, *new], sliders_path(project))
        self._load_sliders()
        self.changed.emit()

    def attempt(self, work: Callable[[], object]) -> None:
        """Do something for the user, and keep what goes wrong as the complaint."""
        self.complaint = self._try(work)
        self.changed.emit()

    @staticmethod
    def _try(work: Callable[..., object], **arguments: object) -> str:
        try:
            work(**arguments)
        except KinetraceError as error:
            return str(error)
        return ""

    def _switch(self, **changes: Any) -> None:
        wanted = replace(self.switches, **changes)
        switch(self.dispatcher, self.switches, wanted)
        self.switches = wanted

    def _adopt(self, bindings: Bindings) -> None:
        self.bindings = bindings
        self.dispatcher.bind(bindings)

    def _load_sliders(self) -> None:
        loaded = load_sliders(sliders_path(self._project()))
        self.sliders = tuple(loaded)
        self.dispatcher.use_sliders({taught.name: fitted for taught, fitted in loaded.items()})
