"""The recipe for the generative model behind --deep."""
