"""Classes, such as cancer subtypes, as a target."""
