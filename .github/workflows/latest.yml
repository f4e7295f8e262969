# Runs every check without constraints.txt, to detect a new release that breaks the project.
name: latest

on:
  schedule:
    - cron: "17 5 * * 1"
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
      - uses: actions/setup-node@v7
        with:
          node-version: 26
      - run: CONSTRAINTS='' .ci/run
