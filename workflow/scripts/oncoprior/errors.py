"""The one error that users are meant to see."""


class InputError(ValueError):
    """Bad input or settings. The message is one line that names the cause and the fix."""


def no_shared_gene(prior: object) -> InputError:
    return InputError(f"The table and {prior} share no gene; check that both use the same gene names.")
