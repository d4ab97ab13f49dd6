"""The computations behind the papers' experiments."""
