"""Filters and summarises log files."""
