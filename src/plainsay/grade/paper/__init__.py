"""Bizzoni and Lappin's (2018) CNN-LSTM grader, its variants and its cosine baseline."""
