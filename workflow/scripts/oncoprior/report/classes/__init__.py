"""What the report shows of predicted classes."""
