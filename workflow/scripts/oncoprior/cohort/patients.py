"""Which samples are one patient's, as far as ids and columns say."""

import re

import pandas as pd

from oncoprior.cohort.barcodes import patient_of
from oncoprior.cohort.features import is_unstated
from oncoprior.sources.cells import key

_QUALIFIER = (
    "(?:study|trial|bcr|tcga|icgc|cases|orig|original|anon|anonymi[sz]ed|deid|deidentified|unique|source|other|external"
    "|internal|hospital|clinical|submitted|submitter|sample|tissue|characteristics|factorvalue)"
)
_PERSON = (
    "(?:pa[tcz]iente?|subje[ck]t|subj|donor|participant|individual|indiv|case|person|proband|volunteer|mouse|animal)s?"
)
_NUMBER = "(?:ids?|identifier|no|nr|num|number|code|barcode|name|uu?id|guid|key|ref|index|alias|accession|pseudonym)"
# Alone, pT is a stage and a record may be a sample's.
_ID_TITLE = re.compile(
    f"{_QUALIFIER}*(?:(?:{_PERSON}|pat|pt|ind|medicalrecord|nhs){_QUALIFIER}*{_NUMBER}+|{_NUMBER}(?:of)?{_PERSON}"
    f"|(?:u?pid|mrn|upn|usubjid|iid|eid){_NUMBER}?|hospital(?:no|number))"
)
_BARE_TITLE = re.compile(f"{_QUALIFIER}*{_PERSON}")
# What GEO, R, pandas and the joining of sheets add to a title.
_APPENDED = re.compile(r"(:ch\d|[._][xy]|\.\d| \(.*\.\w+\))$")
_USUAL_SAMPLES = 12
_LEVEL = r"(?:type|group|stage|grade|class) \d+"


def patient_ids(sheet: pd.DataFrame) -> dict[str, pd.Series]:
    """Whatever shows that some samples are from one patient, who must not be both trained and tested on."""
    found = {"a patient's barcode": sheet.index.to_series().map(patient_of)}
    for name, cells in sheet.items():
        if is_patient_title(str(name)):
            ids = cells.mask(is_unstated(cells)).map(_spelling, na_action="ignore").astype("str")
            if _are_ids(ids.dropna(), bool(_ID_TITLE.fullmatch(_title_key(str(name))))):
                found[f"a value of {name}"] = ids
    return {what: ids for what, ids in found.items() if ids.nunique() < ids.count()}


def is_patient_title(title: str) -> bool:
    return any(pattern.fullmatch(_title_key(title)) for pattern in (_ID_TITLE, _BARE_TITLE))


def _title_key(title: str) -> str:
    # "Number of patients" is a count.
    return "" if re.match(r"(no|num|number)\W*_*of", title.casefold()) else key(_APPENDED.sub("", title))


def _spelling(patient: str) -> str:
    """P-007, p7 and P 07 are one patient, but 1-11 and 11-1 are two."""
    return " ".join(part.lstrip("0") or "0" for part in re.findall(r"\d+|[^\W\d_]+", patient.casefold()))


def _are_ids(values: pd.Series, titled_as_id: bool) -> bool:
    """A column called `case` or `donor` may only say yes or no, 0 or 1, or which kind."""
    distinct = pd.Series(values.unique(), dtype="str")
    if len(distinct) < 2 or set(distinct) <= {"0", "1", "yes", "no", "true", "false"}:
        return False
    numbered = distinct.str.contains(r"\d" if len(distinct) > 3 else r"[^\d ] \d").mean() > 0.5
    is_count = "0" in set(distinct) and distinct.str.len().max() == 1
    numbered &= not (is_count or distinct.str.fullmatch(_LEVEL).all())
    return titled_as_id or numbered or len(distinct) > max(3, len(values) / _USUAL_SAMPLES)
