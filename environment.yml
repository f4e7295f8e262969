# For conda, mamba, micromamba and Binder. The Python packages are listed in pyproject.toml.
name: nnbook
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.14 # the latest that Binder's builder supports
  - nodejs=26 # its npm fetches the files that the built book's pages run on
  - pip
  - pip:
      - -c constraints.txt
      - -e .[book]
