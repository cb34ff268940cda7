"""Training the tagger of domains."""
