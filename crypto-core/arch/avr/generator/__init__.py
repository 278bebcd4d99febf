"""Writes the field kernels for the ATmega128."""
