"""TCGA barcodes: from aliquots and samples to patients."""

import re
from collections.abc import Sequence

from oncoprior.audit import Step
from oncoprior.errors import InputError

_BARCODE = re.compile(r"TCGA[-._]([A-Z\d]{2})[-._]([A-Z\d]{4})(?:[-._](\d\d)(?:[A-Z]?(?:[-._].*)?))?", re.IGNORECASE)
# Solid tumours, then blood cancers from peripheral blood and from bone marrow.
_PRIMARY = {None, "01", "03", "09"}


def choose(setting: str, value: str, allowed: Sequence[str]) -> None:
    if value not in allowed:
        raise InputError(f"{setting} cannot be {value!r}; choose one of {', '.join(allowed)}.")


def is_barcode(sample: str) -> bool:
    return bool(_BARCODE.fullmatch(sample))


def patient_of(sample: str) -> str:
    """The patient in a TCGA barcode. Other ids pass unchanged."""
    match = _BARCODE.fullmatch(sample)
    return f"TCGA-{match[1]}-{match[2]}".upper() if match else sample


def infer_barcodes(samples: Sequence[str], barcodes: str) -> str:
    choose("barcodes", barcodes, ("auto", "tcga", "none"))
    if barcodes != "auto":
        return barcodes
    return "tcga" if any(map(is_barcode, samples)) else "none"


def primary_patients(samples: Sequence[str], source: str) -> tuple[dict[str, int], list[Step]]:
    """Each patient's id and the position of their primary tumour, in file order. Other ids pass unchanged."""
    primary = []
    for position, sample in enumerate(samples):
        if not (match := _BARCODE.fullmatch(sample)):
            primary.append((sample, position, sample))
        elif match[3] in _PRIMARY:
            primary.append((sample.upper(), position, patient_of(sample)))
    if not primary:
        raise InputError(f"{source} has no primary tumour among its TCGA barcodes; set barcodes to none to keep them.")
    first = {patient: position for _, position, patient in sorted(primary, reverse=True)}
    steps = [
        Step("primary tumours", "samples", len(samples), len(primary), f"TCGA sample type 01, 03 or 09 in {source}")
    ]
    if len(first) < len(primary):
        steps.append(Step("one per patient", "samples", len(primary), len(first), "the first barcode in sorted order"))
    return dict(sorted(first.items(), key=lambda item: item[1])), steps
