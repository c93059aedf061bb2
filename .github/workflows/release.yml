# A tag such as v0.3.0 gives a draft release with each platform's packages. Nothing goes to a registry.
name: Release
on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        os: [ubuntu-latest, ubuntu-24.04-arm, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: rustup update stable --no-self-update && pip install 'maturin>=1.17,<2'
      - name: Let a profile guide the build
        if: runner.os == 'Linux'
        run: rustup component add llvm-tools && echo MATURIN_PGO=true >>"$GITHUB_ENV"
      - run: python packaging/build.py
      - name: Try the wheel
        run: |
          pip install --no-index target/dist/*.whl
          test "v$(soulsieve --version | cut -d' ' -f2 | tr -d '\r')" = "$GITHUB_REF_NAME"
          soulsieve scan corpus/registry/good/fern
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          path: target/dist

  draft:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --draft --repo "$GITHUB_REPOSITORY" ./*
        env:
          GH_TOKEN: ${{ github.token }}
