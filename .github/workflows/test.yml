name: test

on:
  push:
  pull_request:
  workflow_dispatch:
  # Weekly, to meet new releases of the dependencies before students do. GitHub turns this off
  # after 60 days without activity: `gh workflow enable test` turns it on again.
  schedule:
    - cron: "17 5 * * 1"

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0 # a test reads the first release's lessons from the history
      - uses: actions/setup-python@v6
        with:
          python-version-file: .python-version
      - uses: actions/setup-node@v6
        with:
          node-version: 26
      - run: bash .ci/run
