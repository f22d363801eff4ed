"""Protein complexes found in a network."""
