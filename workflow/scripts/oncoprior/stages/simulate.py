"""Stands in for the downloads in a simulated study."""

from oncoprior.simulate.study import simulate_study


def simulate_sources(files: list[str], folder: str) -> None:
    simulate_study(folder)
