# Runs the project's checks on each pull request. Those on other people's data are skipped, since that is not here.
name: Checks
on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  checks:
    runs-on: ubuntu-latest
    # .ci/tools installs Debian's packages, and needs to be root for that.
    container: rust:1.95
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2
      - run: |
          apt-get update -qq && apt-get install -y -qq python3-venv
          rustup component add clippy rustfmt
          git config --global --add safe.directory "$PWD"
      - run: .ci/run
        shell: bash -el {0}
