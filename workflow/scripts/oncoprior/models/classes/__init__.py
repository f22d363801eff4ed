"""How classifiers are trained, applied and fused."""
