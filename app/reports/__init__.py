"""What a model was made from and how well it did: kept beside it, and written out for people."""
