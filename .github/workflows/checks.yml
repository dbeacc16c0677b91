name: Checks

on: [push, pull_request]

permissions:
  contents: read

concurrency:
  group: checks-${{ github.ref }}
  cancel-in-progress: true

jobs:
  run:
    strategy:
      fail-fast: false
      matrix:
        # No name is every job.
        jobs: [quick, ""]
    name: .ci/run ${{ matrix.jobs }}
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    # The jobs install Debian's packages as root. ThreadSanitizer and `unshare` need the privilege.
    container:
      image: rust:1.95-bookworm
      options: --privileged
    steps:
      - run: apt-get update -qq && apt-get install -qq python3-venv python3-dev
      - run: rustup component add clippy rustfmt rust-src
      - uses: actions/checkout@v7
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/setup-node@v7
        with:
          node-version: 24
      - uses: mamba-org/setup-micromamba@v3
      - run: .ci/run ${{ matrix.jobs }}
