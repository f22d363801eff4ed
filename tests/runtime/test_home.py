"""A home that cannot be written, as in a container."""

import os
import sys

from tests.workflow.running import ONCOPRIOR, run


def homeless(folder):
    """Not even root can make a folder below a file."""
    (folder / "file").touch(mode=0o444)
    kept = {name: value for name, value in os.environ.items() if not name.startswith(("XDG_", "MPL"))}
    return kept | {"HOME": str(folder / "file/home"), "TMPDIR": str(folder)}


def test_snakemake_starts(tmp_path):
    assert "rule simulate:" in run(tmp_path, *ONCOPRIOR, "demo", "--dry-run", env=homeless(tmp_path))


def test_matplotlib_is_quiet_and_keeps_its_cache(tmp_path):
    code = "from oncoprior.runtime.home import *; do_without_home(); import matplotlib as m; print(m.get_cachedir())"
    first, second = (run(tmp_path, sys.executable, "-c", code, env=homeless(tmp_path)) for _ in range(2))
    assert first == second == f"{tmp_path}/oncoprior-{os.getuid()}/matplotlib\n"
