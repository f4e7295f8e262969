name: book

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  check:
    strategy:
      fail-fast: false
      matrix:
        python: ["3.14", "3.15"]
    # This image has Chromium, Firefox and geckodriver. .ci/run installs WebKit's driver and Xvfb.
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: ${{ matrix.python }}
          cache: pip
          cache-dependency-path: constraints.txt
      - uses: actions/setup-node@v7
        with:
          node-version: 26
      - run: .ci/run
      - if: matrix.python == '3.15'
        uses: actions/upload-pages-artifact@v5
        with:
          path: _build/html

  # A reader's way in, with no make and no POSIX shell.
  install:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
        python: ["3.14", "3.15"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: ${{ matrix.python }}
      - uses: actions/setup-node@v7
        with:
          node-version: 26
      - if: runner.os == 'macOS'
        run: brew install libomp # XGBoost needs it
      - run: python -m pip install -c constraints.txt ".[book]"
      - run: nnbook init course
        working-directory: ${{ runner.temp }}
      - run: jupyter-book build course
        working-directory: ${{ runner.temp }}

  # Set the repository's Pages source to "GitHub Actions", and its variable PUBLISH_BOOK to true.
  publish:
    if: vars.PUBLISH_BOOK == 'true' && github.ref == 'refs/heads/main'
    needs: check
    runs-on: ubuntu-latest
    concurrency: pages
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v5
