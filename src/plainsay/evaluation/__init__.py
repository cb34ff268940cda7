"""Scoring the stages."""
