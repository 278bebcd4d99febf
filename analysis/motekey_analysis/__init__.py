"""Figures, drawn from what the result files hold."""
