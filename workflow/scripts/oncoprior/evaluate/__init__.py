"""Scores, intervals and tests."""

ALPHA = 0.05  # under this, a p-value or a false discovery rate supports a claim
