"""The whole-body movements of the HOG3D-ELM paper: walk, run, jump, squat and lie."""
