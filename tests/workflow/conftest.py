import pytest

from tests.workflow.running import ONCOPRIOR, run


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    """The folder of a finished demo. Tests that use it are in the xdist group "demo", so that it runs once."""
    folder = tmp_path_factory.mktemp("demo")
    (folder / "console.txt").write_text(run(folder, *ONCOPRIOR, "demo", "--cores", "2"))
    return folder
