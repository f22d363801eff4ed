"""Networks, gene sets and their nulls."""
