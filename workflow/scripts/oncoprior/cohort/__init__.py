"""Patients' tables, labels and splits."""
