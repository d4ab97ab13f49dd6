"""A trained model."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from kinetrace.core.classifiers import Classifier
from kinetrace.core.classifiers.elm import Elm
from kinetrace.core.classifiers.prototypes import Prototypes
from kinetrace.core.errors import KinetraceError
from kinetrace.core.events import NOTHING, GestureKind, Guess
from kinetrace.core.frame import Modality
from kinetrace.core.models.detector import Detector, Gesture
from kinetrace.core.models.methods import describe_action
from kinetrace.core.models.recipe import Recipe
from kinetrace.core.models.scores import USUAL_LEAST_SCORE
from kinetrace.core.representation import LANDMARKS, MOTION_HISTORY
from kinetrace.core.representation.samples import Sample, even_poses

_AFTER_SAMPLES = 8  # A detector answers a moment after a clip's last movement


@dataclass(frozen=True, slots=True)
class Vocabulary:
    """Gestures that were trained together.

    classes: the label of each output of the spotter, the classifier and the prototypes. A label
        may stand twice, after a merge. `nothing` is one that was deleted, and gives no event.
    spotter: says for each window of the motion history which action has just finished (its first
        outputs) and which is under way (the rest). It always uses the default features.
    classifier: the recipe's classifier on the recipe's features; it names a whole action.
    prototypes: how like its label that action is.
    representations: those that the classifier and the prototypes were trained on.
    detectors: they answer from the landmarks, before the spotter does. One of `nothing` silences
        the vocabularies that follow this one, or else this one's spotter.
    unspotted: labels that are left to the detectors, even if the spotter finds them.
    off: labels that give no events unless they are switched on.
    """

    classes: tuple[str, ...]
    recipe: Recipe
    spotter: Elm | None
    classifier: Classifier | None
    prototypes: Prototypes | None
    representations: tuple[str, ...] = (MOTION_HISTORY,)
    detectors: tuple[Detector, ...] = ()
    unspotted: frozenset[str] = field(default_factory=frozenset)
    off: frozenset[str] = field(default_factory=frozenset)

    @property
    def gestures(self) -> list[Gesture]:
        """The detectors' outputs, one after another."""
        return [gesture for detector in self.detectors for gesture in detector.gestures]

    @property
    def labels(self) -> tuple[str, ...]:
        return _distinct([*self.classes, *(gesture.label for gesture in self.gestures)])

    def classify(self, samples: Sequence[Sample]) -> Guess:
        """The best label for one whole action, scored by how like that label it is."""
        can_classify = self.classifier is not None and (
            MOTION_HISTORY not in self.representations or samples[0].has_motion
        )
        if can_classify and set(self.classes).issuperset(self.labels):
            return self.classify_spotted(samples)
        detected = self._detect(samples)
        if can_classify and detected.score < USUAL_LEAST_SCORE:
            return max(self.classify_spotted(samples), detected, key=lambda guess: guess.score)
        return detected

    def classify_spotted(self, samples: Sequence[Sample]) -> Guess:
        """The classifier's answer alone."""
        assert self.classifier and self.prototypes
        features, for_likeness = describe_action(samples, self.recipe, self.representations)
        index = int(self.classifier.scores(features[None]).argmax())
        return Guess(self.classes[index], self.prototypes.likeness(for_likeness, index))

    def _detect(self, samples: Sequence[Sample]) -> Guess:
        poses = even_poses(samples)
        if not (len(poses) and self.detectors):
            return Guess(NOTHING, 0.0)
        poses = np.pad(poses, ((0, _AFTER_SAMPLES), (0, 0)), "edge")
        moments = np.arange(len(poses))
        peaks = np.hstack([each.scores(poses, moments).max(axis=0) for each in self.detectors])
        guesses = map(
            Guess, (gesture.label for gesture in self.gestures), peaks.tolist(), strict=True
        )
        return max(guesses, key=lambda guess: (guess.label != NOTHING, guess.score))

    def renamed(self, names: Mapping[str, str]) -> Vocabulary:
        def new(label: str) -> str:
            return names.get(label, label)

        detectors = []
        for detector in self.detectors:
            kept = [
                n for n, each in enumerate(detector.gestures) if names.get(each.label) != NOTHING
            ]
            gestures = [replace(each, label=new(each.label)) for each in detector.gestures]
            elm = replace(detector.elm, output_weights=detector.elm.output_weights[kept])
            if kept:
                detectors.append(
                    replace(detector, gestures=tuple(gestures[n] for n in kept), elm=elm)
                )
        spotted = {new(label) for label in self.classes if label not in self.unspotted}
        on = {new(label) for label in self.labels if label not in self.off}
        return replace(
            self,
            classes=tuple(map(new, self.classes)),
            detectors=tuple(detectors),
            unspotted=frozenset(map(new, self.unspotted)) - spotted,
            off=frozenset(map(new, self.off)) - on,
        )


@dataclass(frozen=True, slots=True)
class Model:
    """One vocabulary, or the user's own followed by those that it was added to."""

    modality: Modality
    vocabularies: tuple[Vocabulary, ...]

    @property
    def labels(self) -> tuple[str, ...]:
        return _distinct(label for each in self.vocabularies for label in each.labels)

    @property
    def default_labels(self) -> tuple[str, ...]:
        """Those that give events unless the user chooses others."""
        return _distinct(
            label for each in self.vocabularies for label in each.labels if label not in each.off
        )

    @property
    def kinds(self) -> dict[str, GestureKind]:
        gestures = (gesture for each in reversed(self.vocabularies) for gesture in each.gestures)
        found = {gesture.label: gesture.kind for gesture in gestures}
        return {label: found.get(label, GestureKind.ONE_OFF) for label in self.labels}

    @property
    def like_everyday(self) -> tuple[str, ...]:
        """The user's own gestures that everyday movement comes close to."""
        return _distinct(
            each.label for each in self.vocabularies[0].gestures if each.is_like_everyday
        )

    def classify(self, samples: Sequence[Sample]) -> Guess:
        """The user's own gestures come first, and win over bundled ones that look like them."""
        return first_sure(each.classify(samples) for each in self.vocabularies)

    def renamed(self, new_names: Mapping[str, str | None]) -> Model:
        """Without retraining. Two labels that get one name are merged, and None deletes one."""
        names = {old: new or NOTHING for old, new in new_names.items()}
        return replace(self, vocabularies=tuple(each.renamed(names) for each in self.vocabularies))

    def check_suits(self, modality: Modality, has_picture: bool = True) -> None:
        if modality is not self.modality:
            given = modality.in_words if has_picture else "landmarks from colour video"
            raise KinetraceError(
                f"This model was trained on {self.modality.in_words}, but the source gives "
                f"{given}. Use the bundled model, or train one on this kind of source.",
                settings=("model",),
            )
        if not has_picture and not any(
            each.detectors or each.representations == (LANDMARKS,) for each in self.vocabularies
        ):
            raise KinetraceError(
                "This model knows only the motion history, which needs pictures, and a landmark "
                "file has none. Train it again, or give it the video.",
                settings=("model",),
            )


def first_sure(guesses: Iterable[Guess]) -> Guess:
    """The first that is good enough, or else the best."""
    doubtful = []
    for guess in guesses:
        if guess.score >= USUAL_LEAST_SCORE and guess.label != NOTHING:
            return guess
        doubtful.append(guess)
    return max(doubtful, key=lambda guess: guess.score)


def _distinct(labels: Iterable[str]) -> tuple[str, ...]:
    return tuple(label for label in dict.fromkeys(labels) if label != NOTHING)
