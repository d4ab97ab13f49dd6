"""Rebuild the control gestures of a bundled model, and the everyday movement that ships with it.

    python -m scripts.train_control_gestures DATA color
    python -m scripts.train_control_gestures DATA depth

The model's motion-history part is kept. With `--folds 0 2 -o FILE`, a third of every set's people
is left out, which gives the models that benchmarks/gestures.py scores.
"""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress
from pathlib import Path

import numpy as np

from kinetrace.core import Modality, Recipe, load_model, save_model
from kinetrace.core.classifiers.elm import Elm
from kinetrace.core.classifiers.linear import chunks
from kinetrace.core.classifiers.reduction import Reduced, as_stored
from kinetrace.core.events import NOTHING, GestureKind
from kinetrace.core.features.landmarks import BodyPart
from kinetrace.core.models.detector import Detector, Gesture, encode
from kinetrace.core.training.augmentation.variation import mirrored_label
from kinetrace.core.training.everyday import key_of
from staging.control import corpus, everyday
from staging.control.examples import Piece, made_up_pieces, real_pieces, rows_of
from staging.control.pretraining import pretrain
from staging.control.targets import ARM_LABELS, FINGER_LABELS, UNDESCRIBED

ASSETS = Path(__file__).resolve().parents[1] / "assets"
_MADE_UP = 8000
_WIDTHS = {BodyPart.ARMS: (256, 96), BodyPart.FINGERS: (96, 32)}
_NODES = {BodyPart.ARMS: 640, BodyPart.FINGERS: 192}
_EPOCHS = 13
_SOLVED_ROWS = 120_000
_GAIN = 0.5
_SILENT_LOGIT, _SURE_LOGIT = -4.0, 6.0  # The ELM's outputs 0 and 1

_ONE_OFF, _REPEATED, _HELD = GestureKind
# Each label's kind; how long before it shows it began and ended; and the logit at which it fires,
# which is high for those that everyday movement comes near.
_GESTURES = {
    "wave": (_REPEATED, 0.8, 0.0, 1.0),
    "clap": (_REPEATED, 0.7, 0.0, 1.9),
    **dict.fromkeys(("swipe_left", "swipe_right"), (_ONE_OFF, 0.8, 0.2, 0.0)),
    **dict.fromkeys(("swipe_up", "swipe_down"), (_ONE_OFF, 0.9, 0.2, -0.6)),
    **dict.fromkeys(("circle_clockwise", "circle_counterclockwise"), (_ONE_OFF, 1.4, 0.0, 0.8)),
    "push": (_ONE_OFF, 1.0, 0.0, -0.2),
    **dict.fromkeys(("raise_hand", "arms_up", "arms_out"), (_HELD, 0.7, 0.0, 1.0)),
    **dict.fromkeys(FINGER_LABELS, (_HELD, 0.7, 0.0, 1.0)),
    UNDESCRIBED: (_ONE_OFF, 0.0, 0.0, 1.5),
}
_FLAT_PUSH_LOGIT = 1.2  # More for a push in colour, whose guessed z sees one in signing too
_DEPTH_LOGIT = 0.3  # More for all gestures in depth, where a hand that is lost for a moment leaps
_COLOR_ONLY = ("swipe_up", "swipe_down")
# Released labels that break the budget of false events: see docs/results.md.
OFF = {Modality.DEPTH: (), Modality.COLOR: ("cross_arms", "side_kick")}


def _output(logit: np.ndarray | float) -> np.ndarray:
    return np.clip((logit - _SILENT_LOGIT) / (_SURE_LOGIT - _SILENT_LOGIT), 0, 1)


def fit_detectors(
    pieces: Sequence[Piece], part: BodyPart, modality: Modality, rng: np.random.Generator
) -> list[Detector]:
    """The right side's detector, and the same for the left."""
    labels = ARM_LABELS if part is BodyPart.ARMS else FINGER_LABELS
    labels = (*labels, *[UNDESCRIBED] * (modality is Modality.DEPTH))
    features, targets = rows_of(pieces, part, labels, rng)
    *encoder, (weights, biases) = pretrain(features, targets, _WIDTHS[part], _EPOCHS, rng)
    kept = [modality is Modality.COLOR or label not in _COLOR_ONLY for label in labels]

    rows = rng.permutation(len(features))[:_SOLVED_ROWS]
    encoded = np.concatenate([encode(features[chunk], encoder) for chunk in chunks(rows)])
    scale = _GAIN / np.sqrt(encoded.var(axis=0).sum())
    front = Reduced(encoded.mean(axis=0), as_stored(scale * np.eye(encoded.shape[1])))
    # Graded targets, since a moment that is nearly a gesture has no plain right answer.
    graded = _output(encoded @ weights[kept].T + biases[kept])
    reduced, groups = front.reduce(encoded).astype(np.float32), np.zeros(len(rows), int)
    elm = Elm.regress(front, reduced, graded, groups, Recipe(hidden_nodes=_NODES[part]))

    def gesture(label: str) -> Gesture:
        kind, began_s, ended_s, logit = _GESTURES[label]
        logit += _FLAT_PUSH_LOGIT * (label == "push" and modality is Modality.COLOR)
        logit += _DEPTH_LOGIT * (modality is Modality.DEPTH and label != UNDESCRIBED)
        name = NOTHING if label == UNDESCRIBED else label
        return Gesture(
            name,
            kind,
            began_s,
            ended_s,
            float(_output(logit)),
            float(_output(logit + 3)),
            silences_spotter=label == UNDESCRIBED,
        )

    right = list(compress(labels, kept))
    return [
        Detector(part, is_left, tuple(map(gesture, names)), elm, tuple(encoder), True)
        for is_left, names in ((False, right), (True, map(mirrored_label, right)))
    ]


def save_everyday(
    clips: Sequence[corpus.Clip], modality: Modality, rng: np.random.Generator
) -> None:
    path = ASSETS / "everyday.npz"
    arrays = dict(np.load(path)) if path.exists() else {}
    sequences = list(everyday.everyday_poses(clips, modality, rng))
    for part in BodyPart if modality is Modality.COLOR else [BodyPart.ARMS]:
        fitted = everyday.fit_everyday(everyday.everyday_rows(sequences, part, rng), part, rng)
        arrays |= {key_of(part, modality) + name: each for name, each in fitted.arrays().items()}
    np.savez_compressed(path, **arrays)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("data", type=Path)
    add("modality", type=Modality, choices=[Modality.DEPTH, Modality.COLOR])
    add("--folds", type=int, nargs="+", default=[0, 1, 2], help="the people to train on")
    add("--model", type=Path, help="whose motion-history part to keep (default: the bundled one)")
    add("--everyday", action="store_true", help="rebuild everyday.npz instead, without fold 1")
    add("--cache", type=Path, help="a folder for what is read from the clips")
    add("-o", "--output", type=Path)
    options = parser.parse_args()
    if len(options.folds) < 3 and not options.output:
        parser.error("--folds needs -o, so that the bundled model stays whole")

    modality, rng = options.modality, np.random.default_rng(0)
    clips = list(corpus.skeleton_clips(options.data))
    if modality is Modality.COLOR:
        clips += corpus.stream_clips(options.data)
    if not options.everyday:
        clips += corpus.recorded_clips(options.data, modality, options.cache)
    folds = (0, 2) if options.everyday else options.folds
    clips = [
        clip for clip, fold in zip(clips, corpus.folds_of(clips), strict=True) if fold in folds
    ]
    if options.everyday:
        return save_everyday(clips, modality, rng)

    pieces = [*real_pieces(clips, modality, rng), *made_up_pieces(clips, _MADE_UP, modality, rng)]
    parts = [BodyPart.ARMS, *[BodyPart.FINGERS] * (modality is Modality.COLOR)]
    detectors = [each for part in parts for each in fit_detectors(pieces, part, modality, rng)]
    model = load_model(options.model, modality)
    vocabulary = replace(
        model.vocabularies[0],
        detectors=tuple(detectors),
        # In depth the spotter is quiet enough to answer for a gesture that the detectors miss.
        unspotted=frozenset(ARM_LABELS if modality is Modality.COLOR else ()),
        off=frozenset(OFF[modality]),
    )
    save_model(
        replace(model, vocabularies=(vocabulary,)), options.output or ASSETS / f"{modality}.npz"
    )
    return None


if __name__ == "__main__":
    main()
