# On a tag: tests on three systems, builds the application for each, and drafts a release.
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
  test:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: Add the loopback address that the tests of sharing use
        if: runner.os == 'macOS'
        run: sudo ifconfig lo0 alias 127.0.0.2
      - run: python -m pip install -e '.[dev]'
      - run: python -m pytest
      - run: python -m pytest --slow

  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The application runs on no Linux older than the one that built it.
          - {system: ubuntu-22.04, name: linux, archive: gztar}
          - {system: windows-latest, name: windows, archive: zip}
          - {system: macos-latest, name: macos, archive: gztar}
    runs-on: ${{ matrix.system }}
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: python -m pip install -e '.[bundle]'
      - run: pyinstaller bundle/tablelaw.spec
      - run: dist/tablelaw/tablelaw compare d20/duel cleave --report report.html
      - name: Pack it
        shell: python
        run: |
          import shutil
          shutil.make_archive("packed/tablelaw-${{ matrix.name }}", "${{ matrix.archive }}", "dist", "tablelaw")
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.name }}
          path: packed/

  draft:
    if: github.ref_type == 'tag'
    needs: [test, build]
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --generate-notes tablelaw-*
        env:
          GH_TOKEN: ${{ github.token }}
