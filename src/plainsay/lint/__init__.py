"""Checking a project's files, for `plainsay check` and the language server."""
