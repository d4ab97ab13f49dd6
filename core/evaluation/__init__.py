"""Measuring models and methods on labelled data."""
