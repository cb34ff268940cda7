"""Proposing literal paraphrases."""
