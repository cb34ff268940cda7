"""What a figure may mean: the senses in the dictionary, fitted to a sentence."""
