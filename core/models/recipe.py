"""The choices that make a model."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Recipe:
    """How to train. The same takes and the same recipe give the same model.

    features, classifier: names in `FEATURES` and `CLASSIFIERS`; they name each action.
    hidden_nodes, activation: the ELM's. None is 6144 nodes.
    both_hands: also learn each gesture's mirror image, for left-handed people. Off by default,
        because a user's "next" may be the mirror image of their "previous".
    """

    features: str = "default"
    classifier: str = "elm"
    seed: int = 0
    hidden_nodes: int | None = None
    activation: str = "sin"
    both_hands: bool = False
