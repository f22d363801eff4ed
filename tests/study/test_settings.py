"""The typed settings, and what is made from them."""

import jsonschema
import pytest

from oncoprior import InputError
from oncoprior.config import ROOT, merge, read_yaml, resolve
from oncoprior.config.fields import Section
from oncoprior.config.reference import generated
from oncoprior.config.settings import Settings

SCHEMA = jsonschema.Draft202012Validator(read_yaml(ROOT / "workflow/schemas/config.schema.yaml"))


def task(**keys):
    return {"tasks": {"brca_cnv": keys}}


def test_the_schema_and_the_manual_are_up_to_date():
    for path, text in generated().items():
        assert path.read_text() == text, "run python -m oncoprior.config.reference"


def test_the_stated_defaults_are_those_of_config_yaml():
    def compare(section):
        for name, field in type(section).model_fields.items():
            value = getattr(section, name)
            if isinstance(value, Section):
                compare(value)
            elif field.default is None:
                assert value is None or isinstance(value, list | dict), name
            else:
                assert value == field.default, name
                # Callers read the merged config, which has only the defaults that config.yaml spells out.
                assert name in section.model_fields_set or value == [], name

    compare(Settings.model_validate(read_yaml(ROOT / "config.yaml")))


@pytest.mark.parametrize(
    ("overrides", "line"),
    [
        ({"seed": -1}, "in seed: -1; it should be greater than or equal to 0."),
        ({"seed": True}, "in seed: True; give a whole number."),
        ({"gpu": "yes"}, "in gpu: 'yes'; give true or false."),
        ({"run": "brca_cnv"}, "in run: 'brca_cnv'; give a list, as [a, b]."),
        ({"run": []}, "in run: []; list at least one."),
        ({"run": ["a", "a"]}, "; list 'a' only once."),
        ({"verdict": None}, "in verdict: null; give a mapping, as {key: value}."),
        ({"enrichment": {"shufles": 3}}, "key 'shufles' in enrichment; did you mean 'shuffles'."),
        (task(tables=list("abcdefg")), "; list at most 6."),
        (task(label=None), "in tasks.brca_cnv.label: null; give text."),
        (task(exclude_genes=["TP53", 7157]), "in tasks.brca_cnv.exclude_genes.1: 7157; put it in quotes"),
        (task(exclude_genes={}), "; give text or a list, as [a, b]."),
        (task(event_by={"time": "t"}), "lacks the key 'limit' in tasks.brca_cnv.event_by; add it."),
        ({"tasks": {"mine": {"cohort": "brca"}}}, "in tasks.mine: {'cohort': 'brca'}; it needs cohort and label."),
        ({"tasks": {"a/b": {"cohort": "brca", "label": "x"}}}, "in tasks.a/b: 'a/b'; names take letters"),
        ({"sources": {"mine": {"url": "x"}}}, "key 'url' in sources.mine; did you mean 'urls'."),
        ({"sources": {"mine": {"urls": ["x"]}}}, "; it needs file, or bundled."),
        ({"sources": {"mine": {"file": "../x"}}}, "in sources.mine.file: '../x'; give a file's name without a folder"),
    ],
)
def test_a_fault_is_named_with_its_fix_and_breaks_the_schema_too(overrides, line, tmp_path):
    with pytest.raises(InputError) as error:
        resolve(overrides, tmp_path)
    assert line in str(error.value)
    assert not SCHEMA.is_valid(merge(resolve({}, tmp_path), overrides))


@pytest.mark.parametrize(
    "overrides",
    [
        *(read_yaml(path) for path in sorted((ROOT / "resources/studies").glob("*.yaml"))),
        {"preset": "paper", "gene_names": None, "cohorts": {"brca": {"survival": None, "evidence": None}}},
        {"models": {"own": {"type": "sklearn", "estimator": "a.B", "settings": {"c": 1}, "table": "rna"}}},
        task(keep=[1, 2.5, "x"], merge={1: [2, 3]}, group=None, event_by={"time": "t", "limit": 5}),
    ],
)
def test_sound_settings_pass_both_as_they_were_written(overrides, tmp_path):
    config = resolve(overrides, tmp_path)
    assert merge(config, overrides) == config
    assert SCHEMA.is_valid(config)
