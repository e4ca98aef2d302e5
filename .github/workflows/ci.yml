name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  check:
    # MPFR 4.2 is in this release and later ones.
    runs-on: ubuntu-24.04
    timeout-minutes: 240
    env:
      RELEASE: ${{ github.ref_type == 'tag' || github.event_name == 'workflow_dispatch' }}
    steps:
      - uses: actions/checkout@v4
        with:
          # The release check installs from the checkout as from a git URL.
          fetch-depth: 0
      - uses: mamba-org/setup-micromamba@v2
      - run: rustup toolchain install 1.95.0 --component clippy,rustfmt && rustup default 1.95.0
      - run: .ci/run
        if: env.RELEASE != 'true'
      - run: make release-check
        if: env.RELEASE == 'true'
