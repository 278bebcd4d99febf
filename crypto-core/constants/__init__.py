"""Derives the constants that the C sources need from their definitions."""
