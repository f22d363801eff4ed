"""Classifiers behind one interface."""

MIN_COVERAGE = 0.8  # the share of its features that a model must be given
CLASS_BALANCE = 0.6  # the weighting of classes, where a task does not count them equally
