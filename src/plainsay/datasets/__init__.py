"""Readers for the labelled data."""
