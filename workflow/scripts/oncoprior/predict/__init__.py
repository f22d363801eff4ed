"""Saved models applied to new patients."""

MIN_COVERAGE = 0.8
MIN_CONFIDENCE = 0.6
