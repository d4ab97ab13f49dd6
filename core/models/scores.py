"""The scale that all events' scores share."""

USUAL_LEAST_SCORE = 0.5  # What an event must score at the middle sensitivity
USUAL_SCORE = 0.85  # What a detector gives a usual take
