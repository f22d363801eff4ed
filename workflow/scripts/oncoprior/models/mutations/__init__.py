"""Models of mutation tables, which allow for each tumour's burden."""
