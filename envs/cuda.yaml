# For torch models under `gpu: true`. To build it on a node without a GPU, set CONDA_OVERRIDE_CUDA=12.9.
channels:
  - conda-forge
dependencies:
  - python=3.13
  - pytorch=2.10.0=cuda129*
  - numpy=2.4.6
  - pip=26.2.1
  - pip:
      - charset-normalizer==3.5.3
      - filelock==4.7.0
      - jinja2==3.1.6
      - llvmlite==0.50.0
      - matplotlib==3.11.2
      - networkx==3.6.1
      - numba==0.68.1
      - optuna==5.1.0
      - pandas==3.1.2
      - pyarrow==27.0.0
      - pydantic==2.14.4
      - python-calamine==0.12.0
      - pyyaml==6.0.5
      - requests==2.34.2
      - safetensors==0.8.0
      - scikit-learn==1.9.1
      - scipy==1.17.1
      - statsmodels==0.15.0
      - torch-geometric==2.8.1
      - tqdm==4.70.2
      - urllib3==2.8.1
