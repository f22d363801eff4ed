"""Starts Snakemake on the workflow that came with this package."""

import os
import sys
from itertools import pairwise
from pathlib import Path

from oncoprior.study.config import ROOT, read_yaml


def run_workflow(arguments: list[str], study: str | None = None) -> None:
    """A leading folder that holds a config.yaml is the working directory. Later flags override the ones set here."""
    options = ["--logger", "oncoprior", *_default_flags()]
    if arguments and Path(arguments[0], "config.yaml").is_file():
        options += ["--directory", arguments[0]]
        arguments = arguments[1:]
    flags = [argument.partition("=")[0] for argument in arguments]
    if "--profile" not in flags:
        options += ["--cores", "all"]
    if study:
        # Snakemake keeps only the last --configfile, and the user's must not displace the study.
        own = str(ROOT / f"resources/studies/{study}.yaml")
        place = next((index + 1 for index, flag in enumerate(arguments) if flag.startswith("--configfile")), None)
        if place is None:
            options += ["--configfile", own]
        else:
            flag, _, attached = arguments[place - 1].partition("=")
            arguments = [*arguments[: place - 1], flag, own, *filter(None, [attached]), *arguments[place:]]
    arguments = [_profile(word) if flag == "--profile" else word for flag, word in pairwise(["", *arguments])]
    # The last option takes one value, so that a target after it is not read as another.
    options += ["--snakefile", str(ROOT / "Snakefile")]
    os.execv(sys.executable, [sys.executable, "-m", "snakemake", *options, *arguments])


def _default_flags() -> list[str]:
    """The workflow's default profile as flags, which Snakemake takes without announcing them."""
    flags = ["--workflow-profile", "none"]
    for key, value in read_yaml(ROOT / "profiles/default/config.yaml").items():
        flags += [f"--{key}", *([] if value is True else value if isinstance(value, list) else [value])]
    return flags


def _profile(name: str) -> str:
    """`slurm` and `cluster` name the profiles that came with the workflow, unless the user has one of that name."""
    bundled, own = ROOT / "profiles" / name, (Path(name), Path.home() / ".config/snakemake" / name)
    return str(bundled) if bundled.is_dir() and not any(folder.is_dir() for folder in own) else name
