name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  test:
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
      # The recorded cases and the later corpora are kept outside the repository: see docs/releasing.md.
      - run: .ci/run --no-shared

  corpora:
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    strategy:
      matrix:
        include:
          # The commits that the specification's tags v0.1.0-draft and v0.2.0-draft name.
          - { version: 0.1.0-draft, commit: 80958f50c851e9809cb8036a23622391cf437c99, evaluator: false }
          - { version: 0.2.0-draft, commit: 0f30fd7b2c3fd7792249c8f3c5335b9e697a2c7a, evaluator: true }
    env:
      VERSION: ${{ matrix.version }}
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/checkout@v6
        with:
          repository: Judgment-Pack/judgment-pack-spec
          ref: ${{ matrix.commit }}
          path: specification
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 20
          package-manager-cache: false
      - run: npm run build
      - run: dist/jpack spec test-conformance specification/conformance --spec-version "$VERSION"
      - if: matrix.evaluator
        run: dist/jpack experimental evaluate-corpus specification/conformance/evaluation --spec-version "$VERSION"
