"""Words, sentences and inflection."""
