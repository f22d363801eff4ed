"""The one error that users are meant to see."""


class InputError(ValueError):
    """Bad input or settings. The message is one line that names the cause and the fix."""


class NoSharedGene(InputError):
    """A table and a prior that have nothing in common."""


class OtherPlatform(InputError):
    """A table whose rows are not the probes that it was given a platform's table for."""


def no_shared_gene(prior: object) -> InputError:
    return NoSharedGene(f"The table and {prior} share no gene; check that both use the same gene names.")
