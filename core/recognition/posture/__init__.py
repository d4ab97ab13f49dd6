"""What the whole body does: the five movements of the HOG3D-ELM paper, standing and sitting."""
