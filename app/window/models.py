"""Which model the window recognises with."""

import threading
from functools import cache
from pathlib import Path
from typing import Self

from kinetrace.core.errors import KinetraceError
from kinetrace.core.frame import Modality
from kinetrace.core.models.file import load_model
from kinetrace.core.models.model import Model


@cache
def _bundled(modality: Modality) -> Model:
    try:
        return load_model(modality=modality)
    except KinetraceError as error:
        raise KinetraceError(
            f"No bundled model can be used on {modality.in_words}. Label a few recordings and "
            "make a model of them in Train, or open one with Ctrl+M."
        ) from error


class ModelChoice:
    """A model file, or without one whichever bundled model suits. Safe on any thread.

    The file is read when first needed, and once. On a first start that also compiles kernels.
    """

    def __init__(self, path: Path | None = None) -> None:
        self.path = path.resolve() if path else None
        self._model: Model | None = None
        self._loading = threading.Lock()

    @property
    def name(self) -> str:
        return self.path.stem if self.path else "Bundled"

    def loaded(self) -> Self:
        """Read the file now; KinetraceError says why it cannot be."""
        with self._loading:
            if self.path and self._model is None:
                self._model = load_model(self.path)
        return self

    def for_modality(self, modality: Modality) -> Model:
        """The model for such a source; KinetraceError says why there is none."""
        model = self.loaded()._model or _bundled(modality)
        if model.modality is not modality:
            raise KinetraceError(
                f"{self.path} was trained on {model.modality.in_words}, but this "
                f"source gives {modality.in_words}. Choose another model or source, or train "
                "a model on recordings from this one."
            )
        return model
