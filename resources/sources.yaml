# Where the default study's files come from. docs/data-sources.md explains the keys and each source's terms.
# A sha256 is always that of the cached file, so for an archive it is the member's.
sources:
  hgnc:
    release: "2026-07-07"
    file: hgnc_complete_set.txt
    urls:
      - https://storage.googleapis.com/public-download-files/hgnc/archive/archive/quarterly/tsv/hgnc_complete_set_2026-07-07.txt
      - https://storage.googleapis.com/public-download-files/hgnc/tsv/tsv/hgnc_complete_set.txt
    sha256: e73e9259177884b5994fc81ed733c1b3d4df34c84290bc9dddc86e960d5d6419
    strict: false # The fallback is whichever release is current.

  brca_rna:
    release: Xena TCGA hub, unversioned
    file: BRCA_HiSeqV2.gz
    urls:
      - https://tcga-xena-hub.s3.us-east-1.amazonaws.com/download/TCGA.BRCA.sampleMap%2FHiSeqV2.gz
      - https://tcga.xenahubs.net/download/TCGA.BRCA.sampleMap/HiSeqV2.gz
    sha256: 263bf67245cc4b9062676583c0ff0306f08471a26aafd5504037e1da22133746
  brca_cnv:
    release: Xena TCGA hub, unversioned
    file: BRCA_Gistic2_all_thresholded.by_genes.gz
    urls:
      - https://tcga-xena-hub.s3.us-east-1.amazonaws.com/download/TCGA.BRCA.sampleMap%2FGistic2_CopyNumber_Gistic2_all_thresholded.by_genes.gz
      - https://tcga.xenahubs.net/download/TCGA.BRCA.sampleMap/Gistic2_CopyNumber_Gistic2_all_thresholded.by_genes.gz
    sha256: c45b1f8ea19c8dc20bd614d0863a40cccc633518d0ad05d2c7fff5f75781e980
    strict: false # The hash is of a single copy, which may have been compressed anew.
  brca_clinical:
    release: Xena TCGA hub, unversioned
    file: BRCA_clinicalMatrix
    urls:
      - https://tcga-xena-hub.s3.us-east-1.amazonaws.com/download/TCGA.BRCA.sampleMap%2FBRCA_clinicalMatrix
      - https://tcga.xenahubs.net/download/TCGA.BRCA.sampleMap/BRCA_clinicalMatrix
      - https://tcga.xenahubs.net/download/TCGA.BRCA.sampleMap/BRCA_clinicalMatrix.gz
    sha256: 39eb3be0fb86e6a577bd2cc01502a7fa5a271e1e1cba294e9dc644ad99580d7f
  brca_survival:
    release: Xena TCGA hub, unversioned
    file: BRCA_survival.txt
    urls:
      - https://tcga-xena-hub.s3.us-east-1.amazonaws.com/download/survival%2FBRCA_survival.txt
      - https://tcga.xenahubs.net/download/survival/BRCA_survival.txt
    sha256: 6c9e18ae9c2b8bacc48cd5a60cde97e8880ae2e84e48df437a0378b17e659b73
  brca_subtypes:
    release: "2017-03-08"
    file: TCGASubtype.20170308.tsv.gz
    urls:
      - https://tcga-pancan-atlas-hub.s3.us-east-1.amazonaws.com/download/TCGASubtype.20170308.tsv.gz
      - https://pancanatlas.xenahubs.net/download/TCGASubtype.20170308.tsv.gz
    sha256: fa8f77e8b1075805befb6b39c0196b66c588c97fcb057d8ab1a2e321c6041975

  metabric_expression:
    release: cBioPortal datahub, 2026-01-30
    file: data_mrna_illumina_microarray.txt
    member: data_mrna_illumina_microarray.txt
    urls:
      - https://nsssw8k94d.execute-api.us-east-1.amazonaws.com/objects/batch
      - https://datahub.assets.cbioportal.org/brca_metabric.tar.gz
      - https://media.githubusercontent.com/media/cBioPortal/datahub/86690e1ed9752b1dcd50b5657f5f05eafa4b6b78/public/brca_metabric/data_mrna_illumina_microarray.txt
    sha256: 4470069455a4ed38ffed5d12513e468bbf5b9a57d66fa1162e7bd9a64889ab7a
    size: 689254846
  metabric_patients:
    release: cBioPortal datahub, 2026-01-30
    file: data_clinical_patient.txt
    member: data_clinical_patient.txt
    urls:
      - https://nsssw8k94d.execute-api.us-east-1.amazonaws.com/objects/batch
      - https://datahub.assets.cbioportal.org/brca_metabric.tar.gz
      - https://media.githubusercontent.com/media/cBioPortal/datahub/86690e1ed9752b1dcd50b5657f5f05eafa4b6b78/public/brca_metabric/data_clinical_patient.txt
    sha256: 2a6bbadc6e4b2b07c0505559d438da959fc5c9aba55c7194abc394e2d6454995
    size: 408387
  metabric_labels:
    release: Rueda et al. 2019, Supplementary Table 6
    file: 41586_2019_1007_MOESM8_ESM.txt
    urls:
      - https://static-content.springer.com/esm/art%3A10.1038%2Fs41586-019-1007-8/MediaObjects/41586_2019_1007_MOESM8_ESM.txt
    advice: >-
      Without this table, use cBioPortal's similar labels: the tasks metabric_claudin, metabric_intclust and
      metabric_rfs stand in for metabric_pam50, metabric_ic10 and metabric_relapse.

  hnsc_rna:
    release: Xena TCGA hub, unversioned
    file: HNSC_HiSeqV2.gz
    urls:
      - https://tcga-xena-hub.s3.us-east-1.amazonaws.com/download/TCGA.HNSC.sampleMap%2FHiSeqV2.gz
      - https://tcga.xenahubs.net/download/TCGA.HNSC.sampleMap/HiSeqV2.gz
  hnsc_clinical:
    release: Xena TCGA hub, unversioned
    file: HNSC_clinicalMatrix
    urls:
      - https://tcga-xena-hub.s3.us-east-1.amazonaws.com/download/TCGA.HNSC.sampleMap%2FHNSC_clinicalMatrix
      - https://tcga.xenahubs.net/download/TCGA.HNSC.sampleMap/HNSC_clinicalMatrix
      - https://tcga.xenahubs.net/download/TCGA.HNSC.sampleMap/HNSC_clinicalMatrix.gz
  hnsc_survival:
    release: Xena TCGA hub, unversioned
    file: HNSC_survival.txt
    urls:
      - https://tcga-xena-hub.s3.us-east-1.amazonaws.com/download/survival%2FHNSC_survival.txt
      - https://tcga.xenahubs.net/download/survival/HNSC_survival.txt

  string_links:
    release: "12.0"
    file: 9606.protein.links.v12.0.txt.gz
    urls:
      - https://stringdb-downloads.org/download/protein.links.v12.0/9606.protein.links.v12.0.txt.gz
      - https://stringdb-static.org/download/protein.links.v12.0/9606.protein.links.v12.0.txt.gz
  string_info:
    release: "12.0"
    file: 9606.protein.info.v12.0.txt.gz
    urls:
      - https://stringdb-downloads.org/download/protein.info.v12.0/9606.protein.info.v12.0.txt.gz
      - https://stringdb-static.org/download/protein.info.v12.0/9606.protein.info.v12.0.txt.gz
    sha256: 144de4b0d98c6a7dfde6ddc2591cf88657f27b989eadff4f501450c3ed1f0f1c
  biogrid:
    release: 5.0.261
    file: BIOGRID-ORGANISM-Homo_sapiens-5.0.261.tab3.txt
    member: BIOGRID-ORGANISM-Homo_sapiens-5.0.261.tab3.txt
    urls:
      - https://downloads.thebiogrid.org/Download/BioGRID/Release-Archive/BIOGRID-5.0.261/BIOGRID-ORGANISM-5.0.261.tab3.zip
  reactome:
    release: "97"
    file: NCBI2Reactome.97.txt
    urls:
      - https://download.reactome.org/97/NCBI2Reactome.txt
      - https://reactome.org/download/97/NCBI2Reactome.txt
  monarch_causal:
    release: "2026-04-14"
    file: gene_disease.9606.2026-04-14.tsv.gz
    urls:
      - https://data.monarchinitiative.org/monarch-kg/2026-04-14/tsv/gene_associations/gene_disease.9606.tsv.gz
  monarch_noncausal:
    release: "2026-04-14"
    file: gene_disease.noncausal.2026-04-14.tsv.gz
    urls:
      - https://data.monarchinitiative.org/monarch-kg/2026-04-14/tsv/gene_associations/gene_disease.noncausal.tsv.gz

  disgenet:
    release: Enrichr library DisGeNET, unversioned
    file: DisGeNET.gmt
    urls:
      - https://maayanlab.cloud/Enrichr/geneSetLibrary?mode=text&libraryName=DisGeNET
  hallmark:
    release: Enrichr library MSigDB_Hallmark_2020
    file: MSigDB_Hallmark_2020.gmt
    urls:
      - https://maayanlab.cloud/Enrichr/geneSetLibrary?mode=text&libraryName=MSigDB_Hallmark_2020
