"""From a person's landmarks to poses: the same few numbers, whatever the body and the camera."""
