"""Resumable jobs: a command taken from its input files to its output."""

from plainsay.jobs.job import Files, Progress
from plainsay.jobs.runner import run_job

__all__ = ["Files", "Progress", "run_job"]
