"""Figures and reports, made from what the result files hold."""
