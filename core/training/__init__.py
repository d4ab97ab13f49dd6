"""Takes, augmentation, negatives and fitting."""
