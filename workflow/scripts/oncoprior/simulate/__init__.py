"""A simulated study with a planted signal, in the upstream sources' layouts."""
