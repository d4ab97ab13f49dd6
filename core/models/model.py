"""A trained model."""

from collections.abc import Sequence
from dataclasses import dataclass

from kinetrace.core.classifiers import Classifier
from kinetrace.core.classifiers.elm import Elm
from kinetrace.core.classifiers.prototypes import Prototypes
from kinetrace.core.errors import KinetraceError
from kinetrace.core.events import GestureKind, Guess
from kinetrace.core.features import default
from kinetrace.core.frame import Modality
from kinetrace.core.models.methods import describer
from kinetrace.core.models.recipe import Recipe
from kinetrace.core.representation.samples import Sample

USUAL_LEAST_SCORE = 0.5  # What an event must score at the middle sensitivity


@dataclass(frozen=True, slots=True)
class Vocabulary:
    """Gestures that were trained together.

    spotter: says for each window of a stream which action has just finished (its first outputs)
        and which is under way (the rest). It always uses the default features.
    classifier: the recipe's classifier on the recipe's features; it names a whole action.
    prototypes: how like its label that action is, by the default features.
    """

    labels: tuple[str, ...]
    recipe: Recipe
    spotter: Elm
    classifier: Classifier
    prototypes: Prototypes

    def classify(self, samples: Sequence[Sample]) -> Guess:
        """The best label for one whole action, scored by how like that label it is."""
        features = default.describe(samples)
        describe = describer(self.recipe)
        given = features if describe is default.describe else describe(samples)
        index = int(self.classifier.scores(given[None]).argmax())
        return Guess(self.labels[index], self.prototypes.likeness(features, index))


@dataclass(frozen=True, slots=True)
class Model:
    """One vocabulary, or the user's own followed by those that it was added to."""

    modality: Modality
    vocabularies: tuple[Vocabulary, ...]

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(label for v in self.vocabularies for label in v.labels))

    @property
    def default_labels(self) -> tuple[str, ...]:
        """Those that give events unless the user chooses others."""
        return self.labels

    @property
    def kinds(self) -> dict[str, GestureKind]:
        return dict.fromkeys(self.labels, GestureKind.ONE_OFF)

    def classify(self, samples: Sequence[Sample]) -> Guess:
        """The user's own gestures come first, and win over bundled ones that look like them."""
        guesses = []
        for vocabulary in self.vocabularies:
            guesses.append(vocabulary.classify(samples))
            if guesses[-1].score >= USUAL_LEAST_SCORE:
                break
        return max(guesses, key=lambda guess: guess.score)

    def check_suits(self, modality: Modality, has_picture: bool = True) -> None:
        if modality is not self.modality:
            raise KinetraceError(
                f"This model was trained on {self.modality.in_words}, but the source gives "
                f"{modality.in_words}. Use the bundled model, or train one on this kind of source.",
                settings=("model",),
            )
