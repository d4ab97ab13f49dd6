"""From frames to events: for each person, spotting, held poses and postures."""
