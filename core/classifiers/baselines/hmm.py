"""The hidden Markov model, trained by hmmlearn."""

import logging
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from kinetrace.core.classifiers.reduction import Reduced, fit_reduction
from kinetrace.core.classifiers.settings import FitSettings

_STATES = 4
_AXES = 48
_PRIOR_PIECES = 30  # A state's variance starts as all states' together, worth this many pieces


@dataclass(frozen=True, slots=True)
class Hmm(Reduced):
    """A left-to-right chain of Gaussian states for each class, over the pieces of an action.

    transitions: (classes, states, states). centres, variances: (classes, states, axes).
    A score is the class's posterior, from the likelihood of a mean piece.
    """

    needs: ClassVar = ("hmmlearn",)
    pieces: ClassVar = 6

    transitions: np.ndarray
    centres: np.ndarray
    variances: np.ndarray

    @classmethod
    def fit(
        cls, features: np.ndarray, targets: np.ndarray, groups: np.ndarray, settings: FitSettings
    ) -> Self:
        pieces = features.reshape(len(features) * cls.pieces, -1)
        front = fit_reduction(pieces, _AXES, settings.seed)
        sequences = front.reduce(pieces).reshape(len(features), cls.pieces, -1)
        by_class = [sequences[members] for members in targets.T > 0]
        scatter = np.concatenate([own - own.mean(axis=0) for own in by_class]).var(axis=(0, 1))
        scatter += 0.05 * sequences.var(axis=(0, 1)) + 1e-6
        chains = [_train_chain(own, scatter) for own in by_class]
        return cls(front.mean, front.axes, *map(np.array, zip(*chains, strict=True)))

    def log_likelihoods(self, features: np.ndarray) -> np.ndarray:
        """(n, classes), by the forward algorithm."""
        pieces = self.reduce(features.reshape(len(features) * self.pieces, -1))
        precisions = 1 / self.variances
        emitted = -0.5 * (
            np.einsum("pa,csa->pcs", pieces**2, precisions)
            - 2 * np.einsum("pa,csa->pcs", pieces, self.centres * precisions)
            + (self.centres**2 * precisions + np.log(2 * np.pi * self.variances)).sum(axis=2)
        ).reshape(len(features), self.pieces, *self.centres.shape[:2])
        with np.errstate(divide="ignore"):
            steps = np.log(self.transitions)
            forward = emitted[:, 0] + np.log(np.eye(steps.shape[1])[0])
        for piece in range(1, self.pieces):
            forward = np.logaddexp.reduce(forward[..., None] + steps, axis=2) + emitted[:, piece]
        return np.logaddexp.reduce(forward, axis=2)

    def scores(self, features: np.ndarray) -> np.ndarray:
        logs = self.log_likelihoods(features) / self.pieces
        return np.exp(logs - np.logaddexp.reduce(logs, axis=1, keepdims=True))

    def is_sound(self) -> bool:
        classes, states, axes = self.centres.shape
        return (
            axes == len(self.axes)
            and self.variances.shape == self.centres.shape
            and self.transitions.shape == (classes, states, states)
            and self.variances.min() > 0
            and self.transitions.min() >= 0
            and np.allclose(self.transitions.sum(axis=2), 1)
        )


def _train_chain(
    sequences: np.ndarray, scatter: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Baum-Welch from an even division of the pieces. Priors keep a single take learnable."""
    from hmmlearn.hmm import GaussianHMM

    # It warns of few data and of a falling likelihood, both of which the priors account for.
    logging.getLogger("hmmlearn").setLevel(logging.ERROR)
    count, pieces, axes = sequences.shape
    centres = sequences.mean(axis=0)[np.linspace(0, pieces - 1, _STATES).round().astype(int)]
    chain = GaussianHMM(
        _STATES,
        transmat_prior=2.0,
        means_prior=centres,
        means_weight=0.1,
        covars_prior=_PRIOR_PIECES * scatter,
        covars_weight=_PRIOR_PIECES + 1,
        n_iter=6,
        params="tmc",
        init_params="",
    )
    allowed = np.eye(_STATES) + np.eye(_STATES, k=1)
    chain.startprob_ = np.eye(_STATES)[0]
    chain.transmat_ = allowed / allowed.sum(axis=1, keepdims=True)
    chain.means_, chain.covars_ = centres, np.tile(scatter, (_STATES, 1))
    chain.fit(sequences.reshape(-1, axes), [pieces] * count)
    return chain.transmat_, chain.means_, np.diagonal(chain.covars_, axis1=1, axis2=2)
