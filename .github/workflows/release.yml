# Builds the archives and wheels on each system, and the site. A tag such as v1.2.3 also puts them in a draft release.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  archive:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { os: windows-2025, target: x86_64-pc-windows-msvc }
          - { os: macos-15, target: aarch64-apple-darwin }
          - { os: macos-15-intel, target: x86_64-apple-darwin }
    runs-on: ${{ matrix.os }}
    steps:
      - name: Keep line ends and links as they are
        run: git config --global core.autocrlf false && git config --global core.symlinks true
      - uses: actions/checkout@v7
      - run: rustup toolchain install stable --profile minimal --no-self-update && rustup default stable
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      - run: pip install 'maturin[zig]'
      - run: scripts/release.sh ${{ matrix.target }}
      - name: Play from the archive
        run: |
          cd "$(mktemp -d)"
          cp "$GITHUB_WORKSPACE"/target/dist/* .
          if [[ $RUNNER_OS == Windows ]]; then 7z x ./*.zip; else tar -xzf ./outflank-*-*.tar.gz; fi
          cd outflank-*/
          ./outflank bench
          ./outflank match --engine depth=4 --engine depth=2 --games 2
      - name: Play from the wheel
        run: |
          pip install target/dist/*.whl
          python bindings/python/examples/agent.py
          outflank match --engine depth=4 --engine depth=2 --games 2
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: target/dist/*
          if-no-files-found: error

  site:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
      - run: rustup toolchain install stable --profile minimal --no-self-update && rustup default stable
      - uses: actions/setup-node@v7
        with:
          node-version: 24
      - run: scripts/release.sh site
      - uses: actions/upload-artifact@v7
        with:
          name: site
          path: target/dist/*
          if-no-files-found: error

  publish:
    if: github.ref_type == 'tag'
    needs: [archive, site]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - run: sha256sum --check ./*.sha256
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes ./*
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
