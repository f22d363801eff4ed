"""The names of rows and columns that hold numbers, but not a gene's in a sample."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from oncoprior.sources.cells import matches

_TOTAL = r"(grand.)?totals?:?|sum|mean|avg|average|median"
# Among genes: counting tools' totals, GENCODE's all-zero copies of X genes on Y, and spike-ins and control probes.
NOT_GENE = (
    rf"(?i)^({_TOTAL}|__\w+|N_(unmapped|multimapping|noFeature|ambiguous)|no_feature|ambiguous|too_low_aQual"
    r"|not_aligned|alignment_not_unique|ENS.*_PAR_Y|g?(ERCC[-_.]\d{5}|SIRV\d|AFFX[-_.]|spike.?in).*"
    r"|(POS|NEG)_[A-H]\b.*|Neg(ative)?.?(Probe|Control).*)$"
)
# Among genes: what describes a patient, a specimen or a run. No approved symbol has one of these words.
FIELD = (
    r"(?i)^(os|dfs|rfs|pfs|dss|pfi|dfi|dmfs)([^a-z0-9][a-z].*)?$|^(bmi|npi|tmb|rin|dv200|fu(time|stat))$|(^|[^a-z0-9])"
    r"(age|sex|gender|race|stage|grade|size|weight|height|(day|month|year|node|read)s|time|date|event|status|vital"
    r"|survival|follow.?up|censor(ed)?|died|dead|death|deceased|alive|relapse|recurrence|response|treatment|therapy"
    r"|smoker|smoking|batch|plate|lane|cohort|site|fold|split|label|class|group|cluster|(sub)?type|outcome|score"
    r"|purity|ploidy|depth|density|count|sample|patient|id|index|units?|unnamed)($|[^a-z0-9])"
)
# Words, which stand out among symbols.
WORDS = r"^[A-Za-z][a-z]*([ _.-]+[A-Za-z][a-z]{2,})+$|^[A-Za-z][a-z]{4,}$"
SYMBOL = r"^[A-Za-z]{1,8}-?\d|^[A-Z]{2,8}$|^\d+$"
# What is surely a gene, though it may have no approved symbol.
LOCUS = r"(?i)^(ENS[A-Z]*G|LOC|LINC|KIAA|FLJ|MIR|C(\d+|X)orf|RP\d+[-.])\d|^[A-Z]{2}\d{6}\.\d"
# Among samples: where a gene lies, and statistics over the samples.
NOT_SAMPLE = (
    rf"(?i)^({_TOTAL}|((gene|tx|transcript|exon|exonic|cds|eff|effective|chr|chrom).?)?"
    r"(length|len|size|width|start|end|stop|pos|position).?(position|pos|\(?[bk][bp]\)?)?"
    r"|chr|chrom|chromosome(.name)?|seqnames?|strand|locus.?id|cytoband|(percent(age)?.)?(gene.)?gc(.?content)?|version"
    r"|description|notes?|comments?|row|no\.?|#|min|max|sd|std|stdev|var|variance|cv|mad|iqr|rank|score|stat|lfcSE|fc"
    r"|tax.?id|coverage|mw|bp|(gene|transcript|tx|probe)[ _.][a-z_. ]+|[a-z_. ]*(exons|probes|peptides|transcripts)"
    r"|entrez.*|CI\.[LR]|n\.[a-z.]*sequences|\w+_conf_(lo|hi)|(min|max)_copy_number)$"
    r"|(^|[^a-z0-9])(base.?mean|mean|average|median|ave.?expr|log2?.?fc|logcpm"
    r"|(log2)?.?fold.?change|[pq].?val(ue)?|padj|fdr|detection|abs.call|stderr|nbeads|unshared)($|[^a-z])"
)
UNIT = r"(?i)(?:^|[^a-z])(count|tpm|fpkm|rpkm|cpm)s?(?:$|[^a-z])"
# Ids of things other than genes, which nothing but a table of their own can turn into genes.
PROBE = r"(?i)_[as]t$|^(ILMN_|A_\d\d_P|cg\d{8}|TC\d\d\w+\.hg|ENS[A-Z]*[TP]\d{6}|[NX][MR]_\d|uc\d{3}[a-z]{3})"
PROBE_TITLE = r"(?i)probe|^id.?ref$|spot|reporter|feature.?num|(array|clone|cluster).?(id|address)"


def named(pattern: str, labels: Sequence[str]) -> np.ndarray:
    """Which labels have the pattern."""
    return matches(pa.array(labels, pa.string()), pattern)


def not_samples(titles: Sequence[str]) -> np.ndarray:
    """Which titles name no sample. Their company tells limma's and edgeR's statistics from lettered samples."""
    found = named(NOT_SAMPLE, titles) | (named("^t$", titles) & ("logFC" in titles))
    found[1:] |= named(r"^(B|F|LR)$", titles[1:]) & named(r"^(logFC|AveExpr|logCPM|adj.P.Val|t)$", titles[:-1])
    return found
