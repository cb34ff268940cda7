"""Putting paraphrases in place."""
