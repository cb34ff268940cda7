"""plainsay inside other tools: spaCy and Ray."""
