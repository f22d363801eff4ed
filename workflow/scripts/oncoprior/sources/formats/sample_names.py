"""The sample that a file is named after."""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath

# What the tools add to a sample's name, or call every sample's file.
_ADDED = re.compile(
    r"[._-]?(ReadsPerGene|Aligned\.).*|(^|[._-])(quant(\.genes)?\.sf|abundance\.tsv|accepted_hits\.bam).*"
    r"|([._-](sorted|sort|dedup|markdup|rmdup|aligned))*\.(bam|sam|cram)|\.(genes|isoforms)\.results.*|\.RCC(\.gz)?",
    re.IGNORECASE,
)


def sample_names(paths: Sequence[object]) -> list[str]:
    """The shortest names that tell files apart: up to the first dot, the whole stem, the folder, or else the path."""
    files = [PurePosixPath(str(path).replace("\\", "/")) for path in paths]
    stems = [_ADDED.sub("", file.name) or file.parent.name for file in files]
    choices = [[stem.partition(".")[0] for stem in stems], stems]
    choices += [[file.parts[-depth] if len(file.parts) >= depth else "" for file in files] for depth in (2, 3)]
    return next((names for names in choices if all(names) and len(set(names)) == len(names)), list(map(str, paths)))
