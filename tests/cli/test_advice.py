"""What a message advises exists, and following it mends the fault."""

import ast
import inspect
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import typer

import oncoprior
from oncoprior import GeneNames, InputError, init_study
from oncoprior.cli.main import app
from oncoprior.config import ROOT, read_yaml, resolve
from oncoprior.stages.cohorts import _listed_genes
from oncoprior.stages.tasks import prepare_task
from oncoprior.study.study import Study
from tests.cli.studies import CASES, command, edit, init, prepared, read_cohort

PACKAGE = Path(oncoprior.__file__).parent
OPTIONS = {
    name: {flag for option in each.params for flag in option.opts}
    for name, each in typer.main.get_command(app).commands.items()
}
SHEET = "--samples sheet.csv --label subtype"
USUAL = f"--table rna=rna.tsv {SHEET}"


@pytest.fixture
def files(cohort):
    """Valid files that need an option, beside the plain ones."""
    table, sheet = cohort
    by_gene = table.T.rename_axis("gene")
    names = pd.DataFrame(
        {"hgnc_id": [f"HGNC:{n}" for n in range(80)], "symbol": table.columns, "entrez_id": range(1, 81)}
    )
    names.assign(alias_symbol="", prev_symbol="", ensembl_gene_id="").to_csv("names.tsv", sep="\t", index=False)
    table.rename(columns=lambda gene: f"{gene}x").T.to_csv("other_genes.csv")
    probes = pd.Index([f"{1000 + number}_at" for number in range(80)], name="ID")
    by_gene.set_axis(probes).to_csv("probes.csv")
    pd.Series(table.columns, probes, name="Gene Symbol").to_csv("platform.csv")
    by_gene.set_axis(pd.RangeIndex(1, 81)).to_csv("numbered.csv")
    ((by_gene - 8.5) * 900).to_csv("negative.csv")
    pd.concat([(2**by_gene).add_suffix("_TPM"), (2**by_gene).round().add_suffix("_counts")], axis=1).to_csv("units.csv")
    pd.concat([sheet, table.add_suffix("_rna"), table.round().add_suffix("_cnv")], axis=1).to_csv("wide.csv")
    sheet[["site"]].to_csv("words.csv")
    sheet.assign(note=[f"seen on day {row}" for row in range(120)], age=np.arange(120) % 37).to_csv("notes.csv")
    sheet.assign(subtype=sheet["subtype"].mask(sheet.index < "P002", "rare")).to_csv("rare.csv")
    sheet.assign(part=np.resize(["train", "test", "external"], 120)).to_csv("three_parts.csv")
    sheet.assign(patient=np.arange(120) // 2, subtype=np.repeat(sheet["subtype"].to_numpy()[:60], 2)).to_csv(
        "pairs.csv"
    )
    pd.concat([sheet, sheet]).rename_axis("sample").reset_index().assign(
        specimen=[*sheet.index, *sheet.index + "b"], batch=range(240)
    ).to_csv("repeats.csv", index=False)
    metastases = {sample: f"TCGA-AA-{sample}-06" for sample in table.index}
    by_gene.rename(columns=metastases).to_csv("metastases.csv")
    sheet.rename(index=metastases).to_csv("metastases_sheet.csv")
    calls = [f"G{row % 30}\t{sample}\tMissense_Mutation\n" for row, sample in enumerate(table.index)]
    Path("calls.maf").write_text("Hugo_Symbol\tTumor_Sample_Barcode\tVariant_Classification\n" + "".join(calls))


def attempt(options, study):
    folder = init(f"{options} --gene-names names.tsv", study)
    task = read_cohort(folder)
    keys = {key: task.options[key] for key in ("label", "drop", "where", "folds", "splits") if key in task.options}
    tables = [folder / name for name in task.kinds]
    prepare_task(folder / "sheet", tables, task.kinds, keys | {"seed": 0}, folder / "splits")


# The options, what the message advises, and what a user then adds. A pair replaces its first text by its second.
ADVISED = [
    (f"--table mine=rna.tsv {SHEET}", "--kind mine=KIND", "--kind mine=expression"),
    (f"{USUAL} --kind rna=proteins", "did you mean 'protein'", ("proteins", "protein")),
    (f"{USUAL} --kind mrna=protein", "did you mean 'rna'", ("mrna", "rna")),
    (f"--table rna=probes.csv {SHEET}", "probes", "--probes platform.csv"),
    (f"--table rna=probes.csv {SHEET}", "ids to as_is", "--ids as_is"),
    (f"{USUAL} --probes platform.csv", "leave out probes", (" --probes platform.csv", "")),
    (f"--table rna=numbered.csv {SHEET}", "set ids to entrez", "--ids entrez"),
    (f"--table rna=negative.csv {SHEET}", "set scale to linear", "--scale linear"),
    (f"--table rna=negative.csv {SHEET}", "or to none", "--scale rna=none"),
    (f"--table rna=units.csv {SHEET}", r"set columns to .* '\*_(TPM|counts)'", "--columns '*_TPM'"),
    (f"--table rna=words.csv {SHEET}", "set kind to features", "--kind rna=features"),
    (f"--table clinical=notes.csv {SHEET}", "set columns", "--columns age --columns site"),
    (f"--table clinical=words.csv {SHEET} --scale log", "scale has no effect; leave it out", (" --scale log", "")),
    (f"--table mut=calls.maf {SHEET} --scale log", "scale has no effect; leave it out", (" --scale log", "")),
    (f"--table mut=calls.maf {SHEET} --columns 'P0*'", "columns has no effect", (" --columns 'P0*'", "")),
    (f"--table mut=calls.maf {SHEET} --kind mut=protein", "set kind to mutation", ("=protein", "=mutation")),
    (f"{USUAL} --genes other_genes.csv", "list some such as 'G0'", ("other_genes.csv", "rna.tsv")),
    (
        f"--table rna=wide.csv --table cnv=wide.csv {SHEET} --columns 'rna=*_rna'",
        "--columns cnv=GLOB",
        "--columns 'cnv=*_cnv'",
    ),
    (
        f"--table rna=probes.csv --table protein=rna.tsv {SHEET} --probes platform.csv",
        "as in rna=platform.csv",
        ("--probes ", "--probes rna="),
    ),
    (
        "--table rna=metastases.csv --samples metastases_sheet.csv --label subtype",
        "barcodes to none",
        "--barcodes none",
    ),
    ("--table rna=rna.tsv --samples repeats.csv --label subtype", "id.column", "--id-column specimen"),
    ("--table rna=rna.tsv --samples rare.csv --label subtype", "merge or drop", "--drop rare"),
    (f"{USUAL} --where site=nort", "did you mean 'north'", ("=nort", "=north")),
    (f"{USUAL} --where stage=1 --where part=validation", "fewer columns", (" --where part=validation", "")),
    (
        "--table rna=rna.tsv --samples three_parts.csv --label subtype --folds part",
        "keep one training and one test value with where",
        "--where part=train --where part=external",
    ),
    (
        "--table rna=rna.tsv --samples pairs.csv --label subtype --folds round",
        "remove the task's folds",
        (" --folds round", ""),
    ),
    (f"--table 'rna=rna.tsv#Counts' {SHEET}", "leave out #Counts", ("#Counts", "")),
    (f"{USUAL} --label site", "give it once", (" --label site", "")),
]


@pytest.mark.parametrize(("options", "advice", "change"), ADVISED)
def test_following_the_advice_works(files, options, advice, change):
    with pytest.raises(InputError, match=advice) as error:
        attempt(options, "refused")
    assert "\n" not in str(error.value)
    assert "correct" not in str(error.value)
    attempt(f"{options} {change}" if isinstance(change, str) else options.replace(*change), "mended")


def test_one_of_two_classes_is_not_advised_away(files):
    with pytest.raises(InputError, match=r"Class 'rare' has 2 samples, but 5 folds need 5; add samples\.$"):
        attempt("--table rna=rna.tsv --samples rare.csv --label subtype --drop B --drop C", "study")


def test_advice_on_the_config_works(files):
    study = init(f"{USUAL} --folds round")
    edit(study, {"tasks": {"subtype": {"folds": "part"}}})
    with pytest.raises(InputError, match=r"set splits to \{folds: 1\}"):
        prepared(study)
    edit(study, {"tasks": {"subtype": {"splits": {"folds": 1}}}})
    assert (prepared(study)["splits"]["0"] == "test").sum() == 40


def test_a_config_needs_neither_the_number_of_its_folds_nor_a_formats_kind(files):
    cohort = {"samples": ["sheet.csv"], "tables": {"mine": {"source": "calls.maf"}, "cna": {"source": "rna.tsv"}}}
    config = {"run": ["t"], "cohorts": {"c": cohort}, "tasks": {"t": {"cohort": "c", "label": "y", "folds": "round"}}}
    task = Study(resolve(config, Path())).tasks["t"]
    assert (task.folds, task.kinds) == (list("0123"), {"mine": "mutation", "cna": "copy_number"})
    cohort["tables"]["mine"]["source"] = "rna.tsv"
    with pytest.raises(InputError, match="set its kind"):
        Study(resolve(config, Path()))


def test_a_missing_sheet_is_answered_with_the_workbooks_own(tmp_path):
    book = CASES / "excel-sheets/two_cohorts.xlsx"
    with pytest.raises(InputError, match="has no sheet 'Sheet1'; choose from Discovery, Validation"):
        command(f"init {tmp_path}/study --table 'rna={book}#Sheet1' {SHEET}")


def sentences():
    """Each module's texts, apart from docstrings, with {} for what is filled in."""
    for path in sorted(PACKAGE.rglob("*.py")):
        nodes = list(ast.walk(ast.parse(path.read_text())))
        skipped = {node.value for node in nodes if isinstance(node, ast.Expr)}
        skipped |= {part for node in nodes if isinstance(node, ast.JoinedStr) for part in node.values}
        for node in set(nodes) - skipped:
            parts = node.values if isinstance(node, ast.JoinedStr) else [node]
            text = "".join(part.value if type(getattr(part, "value", 0)) is str else "{}" for part in parts)
            if isinstance(node, ast.JoinedStr | ast.Constant) and text.count(" ") > 2:
                yield path.relative_to(PACKAGE).as_posix(), text


def takers(module):
    """The commands that can show a module's messages, and whose user can act on them."""
    if module.startswith("predict/"):
        return [OPTIONS["predict"]]
    reads_tables = re.match(
        r"sources/(formats/|matrix|table_file)|cohort/(kinds/|gene_|plain_|scales|barcodes)", module
    )
    return [OPTIONS["init"], OPTIONS["predict"]] if reads_tables else [set().union(*OPTIONS.values())]


def test_every_option_that_a_message_names_exists():
    from snakemake.cli import get_argument_parser

    passed_on = set(get_argument_parser()._option_string_actions)
    named = {(module, flag) for module, text in sentences() for flag in re.findall(r"(?<![\w-])--[a-z][a-z-]+", text)}
    assert {flag for _, flag in named} >= {"--adapt", "--probes", "--kind"}
    for module, flag in named:
        is_snakemakes = module.startswith("runtime/") and flag in passed_on
        assert is_snakemakes or all(flag in options for options in takers(module)), (module, flag)


def test_every_key_that_a_message_names_exists_wherever_it_can_be_shown():
    schema = read_yaml(ROOT / "workflow/schemas/config.schema.yaml")
    keys = {key for section in (schema, *schema["$defs"].values()) for key in section["properties"]}
    advised = (
        r"\b(?:[Ss]et|leave out|under|remove|lower|as) (?:the \w+'s |its )?([a-z]+(?:_[a-z]+)+)\b|\bset ([a-z_]+) to\b"
    )
    named = {(module, "".join(found)) for module, text in sentences() for found in re.findall(advised, text)}
    assert {key for _, key in named} >= {"barcodes", "scale", "ids", "columns", "id_column", "min_score", "splits"}
    for module, key in named - {(module, "it") for module, _ in named}:
        assert key in keys or module.startswith("models/"), (module, key)
        if len(takers(module)) > 1 and key != "kind":
            assert all(f"--{key}" in options for options in takers(module)), (module, key)
            assert key in inspect.signature(oncoprior.read_table).parameters


def test_a_kind_is_advised_only_for_a_study():
    advice = [text for _, text in sentences() if "set kind" in text]
    assert advice
    assert all("in a study set kind" in text for text in advice)


def test_each_option_of_init_is_an_argument_and_is_in_the_manual():
    flags = OPTIONS["init"] - {"folder", "--table"}
    assert {flag[2:].replace("-", "_") for flag in flags} == inspect.signature(init_study).parameters.keys() - {
        "folder",
        "tables",
    }
    assert flags <= set(re.findall(r"`(--[a-z-]+)", (ROOT / "docs/own-data.md").read_text()))


def test_probes_as_a_list_of_genes_ask_for_a_list():
    with pytest.raises(InputError, match="give a list with one on each line"):
        _listed_genes(str(CASES / "geo-series-matrix/series_matrix.txt"), GeneNames.empty(), pd.Index([]))
