"""The scores of predicted classes."""
