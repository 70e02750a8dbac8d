# A tag such as v1.2.3 builds the programs for the three systems, and drafts a release with them.
name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The oldest Ubuntu that stays on offer, since a program needs the C library that it was linked with.
          - { os: ubuntu-24.04, name: linux-x86_64 }
          - { os: windows-latest, name: windows-x86_64 }
          - { os: macos-latest, name: macos-arm64 }
    runs-on: ${{ matrix.os }}
    env:
      FOLDER: cookscope-${{ matrix.name }}
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - run: cargo test --locked
      - run: cargo install --locked --path . --root "$FOLDER" --no-track
      - name: Try the program, and pack it
        run: |
          "$FOLDER/bin/cookscope" sample "$RUNNER_TEMP/sample"
          "$FOLDER/bin/cookscope" audit "$RUNNER_TEMP/sample" --type Map | grep Harbor
          mkdir "$FOLDER/completions" dist
          for shell in bash zsh fish powershell; do
            "$FOLDER/bin/cookscope" completions "$shell" > "$FOLDER/completions/cookscope.$shell"
          done
          cp -R README.md LICENSE-* docs screenshots "$FOLDER"
          if [ "$RUNNER_OS" = Linux ]; then
            cp assets/cookscope.desktop "$FOLDER" && cp assets/icon.svg "$FOLDER/cookscope.svg"
          fi
          if [ "$RUNNER_OS" = Windows ]; then
            7z a "dist/$FOLDER.zip" "$FOLDER"
          else
            tar -czf "dist/$FOLDER.tar.gz" "$FOLDER"
          fi
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: dist/*

  draft:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      # A draft, so that whoever publishes it can weigh the Oodle decoder's licence first (see README.md).
      - run: |
          sha256sum cookscope-* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --generate-notes --repo "$GITHUB_REPOSITORY" cookscope-* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
