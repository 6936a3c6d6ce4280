name: Test
on:
  pull_request:
  push:
    branches: [main]
  workflow_call:
permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.system }}
    steps:
      # The tests compare bytes, so line ends must stay as they are committed.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: rustup update stable
      - run: cargo test --locked
        shell: bash
