"""Folders for caches where the home is read-only or absent, as in a container."""

import getpass
import os
import tempfile
from pathlib import Path


def private_folder() -> Path:
    """This user's own temporary folder, the same from one run to the next."""
    folder = Path(tempfile.gettempdir(), f"oncoprior-{os.getuid()}")
    folder.mkdir(mode=0o700, exist_ok=True)
    # Caches hold machine code, so a folder of that name that someone else made will not do.
    return folder if folder.lstat().st_uid == os.getuid() else Path(tempfile.mkdtemp(prefix="oncoprior-"))


def do_without_home() -> None:
    """Tell Snakemake, matplotlib and numba where else to write. The processes that this one starts inherit that."""
    if not _can_write(os.environ.get("XDG_CACHE_HOME") or "~/.cache"):
        os.environ["XDG_CACHE_HOME"] = str(private_folder())
    if not _can_write(os.environ.get("XDG_CONFIG_HOME") or "~/.config"):
        os.environ.setdefault("MPLCONFIGDIR", str(private_folder() / "matplotlib"))
    try:
        getpass.getuser()
    except (KeyError, OSError):  # Snakemake and torch ask for the name, which a container's user may lack.
        os.environ["USER"] = str(os.getuid())


def _can_write(written: str) -> bool:
    folder = Path(os.path.expanduser(written))  # noqa: PTH111 (pathlib's raises where there is no home)
    if not folder.is_absolute():
        return False
    nearest = next(path for path in (folder, *folder.parents) if os.access(path, os.F_OK))
    return nearest.is_dir() and os.access(nearest, os.W_OK)


def package_environment() -> dict[str, str]:
    """For another interpreter that is to run this package, which a bare Snakemake install does not hold."""
    paths = [str(Path(__file__).parents[2]), os.environ.get("PYTHONPATH")]
    return os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, paths))}
