"""Providers' formats, each recognised by its signature and read by its specification. `registry` lists them."""
