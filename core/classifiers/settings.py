"""What a classifier needs to know of the recipe."""

from typing import Protocol


class FitSettings(Protocol):
    @property
    def seed(self) -> int: ...

    @property
    def hidden_nodes(self) -> int | None: ...

    @property
    def activation(self) -> str: ...
