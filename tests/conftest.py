import os


def pytest_configure(config):
    """Only `pytest -m gpu` sees a GPU. Models would otherwise take one, in tests that expect the CPU's exact sums."""
    if config.option.markexpr != "gpu":
        os.environ["CUDA_VISIBLE_DEVICES"] = ""
