"""The workbench page and the JSON API behind `plainsay serve`."""
