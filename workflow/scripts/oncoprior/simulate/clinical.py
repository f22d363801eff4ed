"""Breast cancer clinical columns, under Xena's names, with receptors that follow the subtype."""

import numpy as np
import pandas as pd

# The chance that ER, PR and HER2 are positive, then the mean age and the mean count of positive nodes.
_PROFILES = {
    "LumA": (0.98, 0.95, 0.03, 66, 0.3),
    "LumB": (0.97, 0.35, 0.20, 57, 3.5),
    "Basal": (0.04, 0.03, 0.03, 48, 0.8),
    "Her2": (0.15, 0.08, 0.95, 56, 2.5),
    "Normal": (0.75, 0.75, 0.05, 45, 0.3),
}
_YES_NO = ["NO", "YES"]
_SCALES = ["3 Point Scale", "4 Point Scale"]
_OPERATIONS = ["Modified Radical Mastectomy", "Lumpectomy", "Simple Mastectomy"]
_UNRELATED = {
    "gender": ["FEMALE"] * 30 + ["MALE"],
    "other_dx": ["No"] * 12 + ["Yes", "[Discrepancy]"],
    "history_of_neoadjuvant_treatment": ["No"] * 12 + ["Yes"],
    "histological_type": ["Infiltrating Ductal Carcinoma", "Infiltrating Lobular Carcinoma", "Other, specify"],
    "icd_o_3_site": ["C50.9", "C50.4", "C50.2"],
    "initial_pathologic_diagnosis_method": ["Core needle biopsy", "Tumor resection", "Excisional Biopsy"],
    "system_version": ["5th", "6th", "7th"],
    "breast_carcinoma_immunohistochemistry_er_pos_finding_scale": _SCALES,
    "breast_carcinoma_immunohistochemistry_prgstrn_rcptr_ps_fndng_scl": _SCALES,
    "her2_neu_and_centromere_17_copy_number_analysis_npt_ttl_nmbr_cnt": ["20", "30", "40", "60"],
    "axillary_lymph_node_stage_method_type": ["Axillary lymph node dissection alone", "Sentinel node biopsy alone"],
    "cytokeratin_immunohistochemistry_staining_method_mcrmtstss_ndctr": _YES_NO,
    "primary_lymph_node_presentation_assessment": _YES_NO,
    "breast_carcinoma_surgical_procedure_name": _OPERATIONS,
    "breast_carcinoma_primary_surgical_procedure_name": _OPERATIONS,
    "margin_status": ["Negative", "Positive", "Close"],
    "breast_cancer_surgery_margin_status": ["Negative", "Positive", "Close"],
}


def breast_clinical(rng: np.random.Generator, subtypes: np.ndarray) -> pd.DataFrame:
    """One row of text per patient, with a tenth of the cells empty."""
    count = len(subtypes)
    profiles = np.array([_PROFILES[name] for name in subtypes])
    er, pr, her2 = (rng.random((count, 3)) < profiles[:, :3]).T
    age = rng.normal(profiles[:, 3], 7).clip(26, 90).astype(int)
    nodes = rng.poisson(profiles[:, 4])
    size = rng.integers(1, 4, count)
    spread = rng.random(count) < 0.05
    node_stage = [f"N{step}" for step in np.digitize(nodes, [1, 4, 10])]
    stage = np.select([spread, nodes > 3, size + nodes > 1], ["Stage IV", "Stage IIIA", "Stage IIA"], "Stage I")

    def status(positive: np.ndarray) -> np.ndarray:
        return np.where(positive, "Positive", "Negative")

    def either(positive: np.ndarray, high: list[str], low: list[str]) -> np.ndarray:
        return np.where(positive, rng.choice(high, count), rng.choice(low, count))

    percents, scores = (["70-79%", "80-89%", "90-99%"], ["<10%"]), (["2+", "3+"], ["0", "1+"])
    columns = {
        "age_at_initial_pathologic_diagnosis": age,
        "menopause_status": np.where(age > 51, "Post (>12 mo since LMP)", "Pre (<6 months since LMP)"),
        "breast_carcinoma_estrogen_receptor_status": status(er),
        "ER_Status_nature2012": status(er),
        "er_level_cell_percentage_category": either(er, *percents),
        "immunohistochemistry_positive_cell_score": either(er, *scores),
        "breast_carcinoma_progesterone_receptor_status": status(pr),
        "PR_Status_nature2012": status(pr),
        "progesterone_receptor_level_cell_percent_category": either(pr, *percents),
        "breast_carcinoma_immunohistochemistry_pos_cell_score": either(pr, *scores),
        "lab_proc_her2_neu_immunohistochemistry_receptor_status": np.where(
            rng.random(count) < 0.15, "Equivocal", status(her2)
        ),
        "HER2_Final_Status_nature2012": status(her2),
        "her2_immunohistochemistry_level_result": either(her2, *scores),
        "her2_erbb_pos_finding_cell_percent_category": either(her2, *percents),
        "lab_procedure_her2_neu_in_situ_hybrid_outcome_type": status(her2),
        "her2_neu_chromosone_17_signal_ratio_value": (rng.uniform(0.9, 1.7, count) * (1 + 2 * her2)).round(2),
        "lymph_node_examined_count": nodes + rng.integers(1, 15, count),
        "number_of_lymphnodes_positive_by_he": nodes,
        "number_of_lymphnodes_positive_by_ihc": rng.binomial(nodes, 0.2),
        "pathologic_N": node_stage,
        "Node_nature2012": node_stage,
        "Node_Coded_nature2012": status(nodes > 0),
        "Tumor_T1_Coded_nature2012": np.where(size == 1, "T1", "T_Other"),
        **dict.fromkeys(["pathologic_T", "Tumor_nature2012"], np.char.add("T", size.astype(str))),
        **dict.fromkeys(["pathologic_M", "Metastasis_nature2012"], np.where(spread, "M1", "M0")),
        **dict.fromkeys(["pathologic_stage", "AJCC_Stage_nature2012", "Converted_Stage_nature2012"], stage),
        **{name: rng.choice(levels, count) for name, levels in _UNRELATED.items()},
    }
    table = pd.DataFrame(columns).astype(str)
    return table.mask(rng.random(table.shape) < 0.1, "")
