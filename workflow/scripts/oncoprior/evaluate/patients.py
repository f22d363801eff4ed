"""Which samples come from one patient."""

import re

import pandas as pd

from oncoprior.sources.cells import key

_TITLE = re.compile(r"(bcr)?(patient|case|subject|participant|donor)(id|identifier|barcode|no|number)?")


def patient_column(sheet: pd.DataFrame) -> str | None:
    """The column that names each sample's patient, if some patient has several samples."""
    for title in sheet:
        if _TITLE.fullmatch(key(title)):
            ids = sheet[title].dropna().str.casefold()
            # A column such as Case may only say yes or no.
            if max(2, len(ids) / 20) < ids.nunique() < len(ids):
                return title
    return None


def one_per_patient(follow_up: pd.DataFrame, sheet: pd.DataFrame, groups: pd.Series) -> pd.DataFrame:
    """The rows of `follow_up` (time, event), with only the earliest sample of a patient: the one followed longest.

    A group may be a patient or a whole site, so it counts as a patient only if its samples share one follow-up.
    """
    rows = follow_up.sort_index().sort_values("time", ascending=False, kind="stable")
    if title := patient_column(sheet):
        patients = sheet.loc[rows.index, title].str.casefold()
        rows = rows[patients.isna() | ~patients.duplicated()]
    groups = groups[rows.index]
    alike = rows[["time", "event"]].groupby(groups).transform("nunique").eq(1).all(axis=1)
    return rows[~(alike & groups.duplicated())]
