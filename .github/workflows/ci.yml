name: CI
on:
  push: {branches: [main]}
  pull_request:
permissions: {contents: read}

jobs:
  checks:
    runs-on: ubuntu-24.04
    container: golang:1.26-bookworm # for Debian's Chromium and Python 3.11
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$PWD"
      - run: apt-get update -qq && apt-get install -y -qq python3-venv
      - uses: mamba-org/setup-micromamba@v2
      - run: .ci/run

  localstack:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with: {go-version-file: go.mod}
      - uses: actions/setup-python@v5
        with: {python-version: "3.11"}
      - run: pip install --no-deps -r .ci/sam.txt
      - run: docker compose -f localstack/compose.yaml up --detach --wait
      - run: localstack/deploy
      - if: failure()
        run: docker compose -f localstack/compose.yaml logs
