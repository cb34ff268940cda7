"""Finding metaphors."""
