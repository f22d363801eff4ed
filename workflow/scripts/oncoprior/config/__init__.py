"""A study's settings: their types, how a user's are merged over the defaults, and one-line errors about them."""

from oncoprior.config.layers import ROOT, Config, merge, read_yaml, resolve
from oncoprior.config.names import lookup, suggest

__all__ = ["ROOT", "Config", "lookup", "merge", "read_yaml", "resolve", "suggest"]
