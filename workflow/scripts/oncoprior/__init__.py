"""Cancer subtype prediction with gene networks as priors."""

__version__ = "0.1.0"
