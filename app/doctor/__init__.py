"""Checking the whole chain, from Python to a person in view, for a report that can be shared."""
