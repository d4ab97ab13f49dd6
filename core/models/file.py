"""A model's file."""

import json
import zipfile
from collections.abc import Mapping
from dataclasses import asdict
from importlib import resources
from pathlib import Path
from typing import Any

import numpy as np

from kinetrace.core.classifiers import CLASSIFIERS
from kinetrace.core.classifiers.elm import Elm
from kinetrace.core.classifiers.prototypes import Prototypes
from kinetrace.core.errors import KinetraceError
from kinetrace.core.features.windows import describe_for_spotting
from kinetrace.core.files import NPZ_DAMAGE, replacing
from kinetrace.core.frame import Modality
from kinetrace.core.limits import MAX_MODEL_BYTES, MAX_MODEL_LABELS
from kinetrace.core.models.detector import Detector
from kinetrace.core.models.methods import describe_action
from kinetrace.core.models.model import Model, Vocabulary
from kinetrace.core.models.recipe import Recipe
from kinetrace.core.representation import LANDMARKS, MOTION_HISTORY
from kinetrace.core.representation.sampler import trial_samples
from kinetrace.core.representation.samples import SampleRun, even_poses

FORMAT_VERSION = 2
_FORMAT_NAME = "kinetrace-model"
# What a vocabulary of version 1 leaves unsaid.
_VERSION_1: dict[str, Any] = {
    "representations": [MOTION_HISTORY],
    "detector_representation": LANDMARKS,
    "has_spotter": True,
    "detectors": [],
    "unspotted": [],
    "off": [],
}
# A vocabulary's parts, by the names of their arrays.
_PARTS = {"spotter": "spotter", "namer": "classifier", "prototypes": "prototypes"}


def save_model(model: Model, path: str | Path) -> None:
    """Write one .npz file, atomically."""
    header = {
        "format": _FORMAT_NAME,
        "version": FORMAT_VERSION,
        "modality": model.modality,
        "vocabularies": [_entry(vocabulary) for vocabulary in model.vocabularies],
    }
    arrays = {"header": np.array(json.dumps(header))}
    for index, vocabulary in enumerate(model.vocabularies):
        parts = {role: getattr(vocabulary, field) for role, field in _PARTS.items()}
        parts |= {f"detector{n}": each for n, each in enumerate(vocabulary.detectors)}
        for role, part in parts.items():
            if part is None:
                continue
            arrays |= {f"{index}.{role}.{name}": array for name, array in part.arrays().items()}
    try:
        with replacing(Path(path)) as draft, draft.open("wb") as file:
            np.savez(file, allow_pickle=False, **arrays)  # Weights hardly compress, and slowly
    except OSError as error:
        raise KinetraceError(
            f"{path}: the model cannot be saved ({error.strerror}). Choose another place."
        ) from error


def _entry(vocabulary: Vocabulary) -> dict[str, object]:
    return {
        "labels": vocabulary.classes,
        "recipe": asdict(vocabulary.recipe),
        "representations": vocabulary.representations,
        "detector_representation": LANDMARKS,
        "has_spotter": vocabulary.spotter is not None,
        "detectors": [detector.header() for detector in vocabulary.detectors],
        "unspotted": sorted(vocabulary.unspotted),
        "off": sorted(vocabulary.off),
    }


def is_model_file(path: Path) -> bool:
    """Whether it looks like a model, whatever its name, without loading it."""
    try:
        with zipfile.ZipFile(path) as archive:
            return "header.npy" in archive.namelist()
    except (OSError, *NPZ_DAMAGE):
        return False


def load_model(path: str | Path | None = None, modality: Modality = Modality.DEPTH) -> Model:
    """Load a model file, or with no path the bundled model for `modality`. No code is run."""
    if path is None:
        bundled = resources.files("kinetrace.assets") / f"{modality}.npz"
        if not bundled.is_file():
            raise KinetraceError(
                f"No bundled model suits {modality.in_words}. "
                "Train one with `kinetrace train`, and choose that.",
                settings=("model",),
            )
        path = str(bundled)
    way_out = "Choose a file made by `kinetrace train`."
    try:
        with Path(path).open("rb") as file:
            with zipfile.ZipFile(file) as archive:
                unpacked_bytes = sum(member.file_size for member in archive.infolist())
            if unpacked_bytes > MAX_MODEL_BYTES:
                raise KinetraceError(
                    f"{path}: it unpacks to over {MAX_MODEL_BYTES >> 20} MB, "
                    f"the limit for a model. {way_out}"
                )
            file.seek(0)
            with np.load(file, allow_pickle=False) as stored:
                return _read(stored, path)
    except OSError as error:
        cause = error.strerror or "it is damaged"
        raise KinetraceError(f"{path}: the model cannot be read: {cause}. {way_out}") from error
    except NPZ_DAMAGE as error:
        raise KinetraceError(
            f"{path}: not a Kinetrace model, or a damaged one. {way_out}"
        ) from error


def _read(stored: Mapping[str, np.ndarray], path: str | Path) -> Model:
    header = json.loads(str(stored["header"]))
    if header["format"] != _FORMAT_NAME or not header["vocabularies"]:
        raise ValueError("another kind of file")
    if header["version"] > FORMAT_VERSION:
        raise KinetraceError(
            f"{path}: a newer Kinetrace made this model (format {header['version']}). "
            "Upgrade Kinetrace to use it."
        )

    def arrays(prefix: str) -> dict[str, np.ndarray]:
        return {key.removeprefix(prefix): stored[key] for key in stored if key.startswith(prefix)}

    modality, vocabularies = Modality(header["modality"]), []
    for index, stated in enumerate(header["vocabularies"]):
        entry = _VERSION_1 | stated if header["version"] == 1 else stated
        recipe, classes = Recipe(**entry["recipe"]), tuple(map(str, entry["labels"]))
        if unknown := {
            *entry["representations"],
            entry["detector_representation"],
        } - {MOTION_HISTORY, LANDMARKS}:
            raise KinetraceError(
                f"{path}: a newer Kinetrace made this model, from {min(unknown)}. "
                "Upgrade Kinetrace to use it."
            )
        vocabulary = Vocabulary(
            classes,
            recipe,
            Elm.from_arrays(arrays(f"{index}.spotter.")) if entry["has_spotter"] else None,
            CLASSIFIERS[recipe.classifier].from_arrays(arrays(f"{index}.namer."))
            if classes
            else None,
            Prototypes.from_arrays(arrays(f"{index}.prototypes.")) if classes else None,
            tuple(entry["representations"]),
            tuple(
                Detector.from_stored(each, arrays(f"{index}.detector{n}."))
                for n, each in enumerate(entry["detectors"])
            ),
            frozenset(entry["unspotted"]),
            frozenset(entry["off"]),
        )
        _try_out(vocabulary)
        vocabularies.append(vocabulary)
    return Model(modality, tuple(vocabularies))


def _try_out(vocabulary: Vocabulary) -> None:
    """Find damage now rather than at the first gesture. This also compiles every kernel."""
    samples, count, first = trial_samples(), len(vocabulary.classes), np.zeros(1, np.int64)
    answers = [
        (detector.scores(even_poses(samples), first), len(detector.gestures))
        for detector in vocabulary.detectors
    ]
    if vocabulary.spotter:
        answers.append(
            (
                vocabulary.spotter.scores(describe_for_spotting(SampleRun.of(samples), first)),
                2 * count,
            )
        )
    if vocabulary.classifier and vocabulary.prototypes:
        features, usual = describe_action(samples, vocabulary.recipe, vocabulary.representations)
        likeness = [vocabulary.prototypes.likeness(usual, n) for n in range(count)]
        answers += [
            (vocabulary.classifier.scores(features[None]), count),
            (np.array([likeness]), count),
        ]
    is_sound = all(
        scores.shape == (1, size) and np.isfinite(scores).all() for scores, size in answers
    )
    if not (answers and is_sound and len(vocabulary.labels) <= MAX_MODEL_LABELS):
        raise ValueError("the weights do not fit the labels")
