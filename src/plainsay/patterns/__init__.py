"""Bollegala and Shutova 2013: paraphrases mined from a corpus, with a module for each step."""
