"""Finding actions in an endless stream."""
