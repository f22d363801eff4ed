"""Saved models applied to new patients."""
