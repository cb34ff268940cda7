"""Running a command over a Ray cluster, with Ray Data."""
