"""From a frame to the people in it, each with a lasting number."""
