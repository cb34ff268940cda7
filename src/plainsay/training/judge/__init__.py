"""The recipe for the judge."""
