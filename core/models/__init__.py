"""A model, its recipe, and its file."""
