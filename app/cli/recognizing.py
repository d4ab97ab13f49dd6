"""One run of `recognize`: from a source's name to its events, by way of the outputs."""

import time
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import cache, partial
from itertools import takewhile
from pathlib import Path
from typing import Any

from kinetrace.app import settings
from kinetrace.app.cli.terminal import in_words, say
from kinetrace.app.outputs import Bindings, Dispatcher, load_bindings
from kinetrace.app.outputs.sliders import load_sliders, sliders_path
from kinetrace.app.outputs.switches import Switches, check_keys_are_bound, switch
from kinetrace.app.project import Project
from kinetrace.app.streaming import frames_of
from kinetrace.app.warm_up import share_compiling
from kinetrace.core.errors import KinetraceError
from kinetrace.core.events import Event
from kinetrace.core.models.file import load_model
from kinetrace.core.people import nobody_found
from kinetrace.core.recognition.recognizer import Recognizer
from kinetrace.devices.live import Looped
from kinetrace.devices.opening import open_source
from kinetrace.devices.source import Source, SourceOptions
from kinetrace.devices.waiting import await_camera


@dataclass(frozen=True, slots=True)
class Playing:
    """waits: for a camera that is missing at the start, though no longer than `limit_s`."""

    options: SourceOptions
    limit_s: float
    in_real_time: bool
    loops: bool
    waits: bool


class Run:
    """`model` and `changes` are the command line's, and come before the project's settings.

    camera: the project's, or empty for the first one found.
    """

    def __init__(
        self,
        project: Project | None,
        model: str | None,
        changes: Mapping[str, Any],
        playing: Playing,
    ) -> None:
        stored = settings.load_settings(project) if project else settings.Settings()
        self._project, self._changes, self._playing = project, changes, playing
        self._bindings = load_bindings(project.bindings_path) if project else Bindings()
        self.camera = stored.camera
        self._tuning = settings.overridden(stored.tuning, changes, self._bindings.labels)
        self._projects_model = (
            settings.model_path(project, stored) if project and not model else None
        )
        path = Path(model) if model and model != settings.BUNDLED else self._projects_model
        self._model = load_model(path) if path else None
        self._bundled = cache(partial(load_model, None))
        self._dispatcher: Dispatcher | None = None
        self._told = ""

    @contextmanager
    def dispatching(self, switches: Switches | None) -> Iterator[None]:
        """Inside, `results` also feeds these outputs, and so takes one source at a time."""
        if switches is None:
            yield
            return
        with Dispatcher(self._bindings) as self._dispatcher:
            if switches.keys:
                check_keys_are_bound(self._bindings)
            if self._project:
                sliders = load_sliders(sliders_path(self._project)).items()
                self._dispatcher.use_sliders({taught.name: fitted for taught, fitted in sliders})
            switch(self._dispatcher, Switches(), switches)
            if switches.keys:
                self._dispatcher.arm()
            yield
        self._tell(self._dispatcher.problem)

    def results(self, name: str) -> Iterator[Event | KinetraceError]:
        try:
            source = self._open(name)
            try:
                recognizer = self._recognizer_for(source)
            except KinetraceError:
                source.close()
                raise
            if source.is_simulated and source.is_live:
                say("These events come from the simulated performer. Ctrl-C stops.")
            yield from self._events(source, recognizer)
            if not recognizer.has_seen_anyone:
                say(f"{name or source.name}: {in_words(nobody_found(source.modality))}")
        except KinetraceError as error:
            yield error.about(name)

    def _open(self, name: str) -> Source:
        playing, began = self._playing, time.monotonic()

        def keep_waiting(reason: str) -> None:
            if time.monotonic() - began >= playing.limit_s:
                raise KinetraceError(f"No camera came in {playing.limit_s:g} s. {reason}")
            self._tell(reason)
            if self._dispatcher:
                self._dispatcher.idle()

        if playing.waits:
            source = await_camera(name or None, playing.options, keep_waiting)
        else:
            source = open_source(name, playing.options)
        return Looped(source) if playing.loops and not source.is_live else source

    def _recognizer_for(self, source: Source) -> Recognizer:
        share_compiling(source.modality)
        model = self._model or self._bundled(source.modality)
        if self._projects_model and model.modality is not source.modality:
            raise KinetraceError(
                f"The project's model {self._projects_model} was trained on "
                f"{model.modality.in_words}, but the source gives {source.modality.in_words}. "
                "Give another source, or --model bundled."
            )
        settings.check_labels(self._changes, model)
        if self._dispatcher:
            self._tell(self._bindings.unknown_to(model.labels))
        tuning = settings.with_bound_labels(self._tuning, self._bindings.labels)
        return Recognizer(model, tuning, trust_scale=source.is_live)

    def _events(self, source: Source, recognizer: Recognizer) -> Iterator[Event]:
        playing, dispatcher = self._playing, self._dispatcher
        idle = dispatcher.idle if dispatcher else None
        last: tuple[Event, ...] = ()
        try:
            frames = frames_of(source, say, playing.in_real_time, idle, playing.limit_s)
            with closing(frames):
                for frame in takewhile(lambda frame: frame.time <= playing.limit_s, frames):
                    step = recognizer.step(frame)
                    if dispatcher:
                        dispatcher.step(step)
                        self._tell(dispatcher.problem)
                    yield from step.events
            last = recognizer.finish()
        finally:
            if dispatcher:
                dispatcher.finish(last, recognizer.in_control)
        yield from last

    def _tell(self, problem: str) -> None:
        if problem and problem != self._told:
            say(problem)
            self._told = problem
