"""The column names under which tables give their genes."""

SYMBOL_COLUMNS = (
    *("hugo_symbol", "gene_symbol", "hgnc_symbol", "symbol", "approved_symbol", "gene_name", "external_gene_name"),
    *("gene_normalized", "gene", "genes", "hugo"),
)
ENTREZ_COLUMNS = ("entrez_gene_id", "entrez_id", "entrez", "entrezgene", "gene_entrez_id", "ncbi_gene_id")
OTHER_ID_COLUMNS = ("ensembl_gene_id", "ensembl_id", "ensembl", "gene_id", "hgnc_id")
GENE_COLUMNS = (*SYMBOL_COLUMNS, *ENTREZ_COLUMNS, *OTHER_ID_COLUMNS)
