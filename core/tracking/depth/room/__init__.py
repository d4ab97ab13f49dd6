"""Telling a person from the room around them, with no picture of the empty room."""
