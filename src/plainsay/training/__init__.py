"""Training recipes. These need the `train` extra."""
