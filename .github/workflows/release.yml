name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  ci:
    uses: ./.github/workflows/ci.yml

  build:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 20
          package-manager-cache: false
      - name: Check that the tag names the version in package.json
        run: |
          version=$(node --print 'require("./package.json").version')
          if [ "$GITHUB_REF_NAME" != "v$version" ]; then
            echo "The tag is $GITHUB_REF_NAME, but package.json has version $version." >&2
            exit 1
          fi
      - run: npm run release
      - uses: actions/upload-artifact@v6
        with:
          name: release
          path: release/
          compression-level: 0
          if-no-files-found: error

  try:
    name: Run on ${{ matrix.platform }}
    needs: build
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 20
    strategy:
      fail-fast: false
      matrix:
        include:
          - { platform: darwin-arm64, runner: macos-15 }
          - { platform: darwin-x64, runner: macos-15-intel }
          - { platform: linux-arm64, runner: ubuntu-24.04-arm }
          - { platform: windows-x64, runner: windows-2025 }
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 20
          package-manager-cache: false
      - run: node scripts/ensure-installed.mjs
      - uses: actions/download-artifact@v7
        with:
          name: release
          path: release
      - name: Put the executable through the trial
        shell: bash
        env:
          PLATFORM: ${{ matrix.platform }}
        run: |
          name="release/jpack-${GITHUB_REF_NAME#v}-$PLATFORM"
          mkdir unpacked
          if [ -f "$name.zip" ]; then unzip -q "$name.zip" -d unpacked; else tar -xzf "$name.tar.gz" -C unpacked; fi
          node_modules/.bin/bun scripts/try-executable.ts unpacked/jpack*

  try-alpine:
    name: Run on linux-x64-musl
    needs: build
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v7
        with:
          name: release
          path: release
      - name: Put the executable through the trial
        run: |
          mkdir unpacked
          tar -xzf release/jpack-*-linux-x64-musl.tar.gz -C unpacked
          docker run --rm --volume "$PWD:/checkout" --workdir /checkout node:22-alpine sh -ec '
            node scripts/ensure-installed.mjs
            node_modules/.bin/bun scripts/try-executable.ts unpacked/jpack'

  publish:
    needs: [ci, try, try-alpine]
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          name: release
      - run: sha256sum --check --strict checksums.txt
      - name: Publish the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          flags=(--verify-tag --generate-notes)
          if [[ "$GITHUB_REF_NAME" == *-* ]]; then flags+=(--prerelease); fi
          gh release create "$GITHUB_REF_NAME" "${flags[@]}" jpack-* checksums.txt
