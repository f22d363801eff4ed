"""The files on disk that stand behind one source. A study is planned with this, so it opens none of them."""

import os
from pathlib import Path

GDC_SHEETS = "gdc_sample_sheet*"


def folder_files(folder: Path) -> list[Path]:
    """Every file at any depth, without the hidden ones that file browsers and workflows leave."""
    found = []
    for parent, folders, names in os.walk(folder, followlinks=True):
        folders[:] = [name for name in folders if not name.startswith((".", "__MACOSX"))]
        found += [Path(parent, name) for name in names if not name.startswith(".")]
    return sorted(found)


def gdc_sheets(folder: Path) -> list[Path]:
    """The sample sheets that lie in a download folder, or else beside it."""
    return sorted(folder.glob(GDC_SHEETS)) or sorted(folder.absolute().parent.glob(GDC_SHEETS))


def matrices_beside(classes: Path) -> list[Path]:
    """The GCT file of a CLS file's name, or else all in its folder."""
    matrices = sorted(classes.parent.glob("*.[gG][cC][tT]*"))
    stem = classes.name.partition(".")[0]
    return [path for path in matrices if path.name.partition(".")[0] == stem] or matrices


def case_list(maf: Path) -> list[Path]:
    """The list of sequenced samples that lies beside a cBioPortal study's MAF, if there is one."""
    listed = maf.parent / "case_lists" / "cases_sequenced.txt"
    return [listed] if maf.name.startswith("data_mutations") and listed.is_file() else []


def meta_file(data: Path) -> list[Path]:
    """The file that describes a cBioPortal study's data file, if it has the usual name."""
    meta = data.parent / f"meta_{data.name.removeprefix('data_').removesuffix('.gz')}"
    return [meta] if data.name.startswith("data_") and meta.is_file() else []
