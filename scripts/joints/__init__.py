"""The parts of `scripts/train_joints.py`."""
