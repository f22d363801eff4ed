"""The sample that a file is named after."""

import re
from collections.abc import Collection, Sequence
from os.path import commonprefix
from pathlib import Path

# What the tools add to a sample's name, or call every sample's file.
_ADDED = re.compile(
    r"[._-]?ReadsPerGene.*|(^|[._-])(quant(\.genes)?\.sf|abundance\.tsv).*"
    r"|\.(genes|isoforms)\.results.*|\.RCC(\.gz)?",
    re.IGNORECASE,
)


def shared_ending(names: Sequence[str]) -> str:
    return commonprefix([name[::-1] for name in names])[::-1]  # noqa: RUF071 (letters are meant)


def sample_names(files: Sequence[Path], known: Collection[str] = ()) -> list[str]:
    """Names that tell files apart: those that a sheet knows best, or else a file's up to a dot, or its folder's."""
    stems = [_ADDED.sub("", file.name) or file.parent.name for file in files]
    choices = [[stem.partition(".")[0] for stem in stems]]
    ending = shared_ending(stems)
    for cut in [*(found.start() for mark in "._" for found in re.finditer(re.escape(mark), ending)), len(ending)]:
        choices.append([stem.removesuffix(ending[cut:]) for stem in stems])
    choices += [[file.parts[-depth] if len(file.parts) >= depth else "" for file in files] for depth in (2, 3)]
    distinct = [names for names in choices if all(names) and len(set(names)) == len(names)]
    return max([*distinct, list(map(str, files))], key=lambda names: sum(name in known for name in names))
