"""Saved models applied to new patients."""

MIN_CONFIDENCE = 0.6
