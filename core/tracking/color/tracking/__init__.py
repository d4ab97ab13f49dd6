"""Keeping hold of a body from one picture to the next."""
