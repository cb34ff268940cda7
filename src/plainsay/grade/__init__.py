"""Grading paraphrases."""
