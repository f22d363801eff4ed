"""Classifiers behind one interface."""

MIN_COVERAGE = 0.8  # the share of its features that a model must be given
