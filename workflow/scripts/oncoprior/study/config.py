"""The former home of `oncoprior.config`."""

from oncoprior.config import ROOT, Config, lookup, merge, read_yaml, resolve, suggest

__all__ = ["ROOT", "Config", "lookup", "merge", "read_yaml", "resolve", "suggest"]
