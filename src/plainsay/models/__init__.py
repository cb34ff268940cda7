"""Model delivery and inference."""
