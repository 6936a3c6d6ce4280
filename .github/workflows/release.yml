name: Release
on:
  push:
    tags: ['v[0-9]+.[0-9]+.[0-9]+']
permissions:
  contents: read
defaults:
  run:
    shell: bash

jobs:
  test:
    uses: ./.github/workflows/test.yml

  build:
    strategy:
      matrix:
        include:
          # A static program runs on old distributions and on musl, so its wheel has both tags.
          - target: x86_64-unknown-linux-musl
            system: ubuntu-latest
            flags: --zig --compatibility manylinux2014 musllinux_1_1
          - target: aarch64-unknown-linux-musl
            system: ubuntu-24.04-arm
            flags: --zig --compatibility manylinux2014 musllinux_1_1
          - target: x86_64-apple-darwin
            system: macos-latest
          - target: aarch64-apple-darwin
            system: macos-latest
          - target: x86_64-pc-windows-msvc
            system: windows-latest
    runs-on: ${{ matrix.system }}
    env:
      TARGET: ${{ matrix.target }}
      FLAGS: ${{ matrix.flags }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: '3.12'
      - run: python packaging/stamp.py "$GITHUB_REF_NAME" "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"
      - run: rustup update stable && rustup target add "$TARGET"
      - run: pip install maturin==1.17.3 ziglang==0.17.1
      - run: |
          read -ra flags <<< "$FLAGS"
          maturin build --release --target "$TARGET" --out dist/wheels "${flags[@]}"
          python packaging/pack.py platform "$TARGET" dist/wheels/*.whl dist
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: dist

  publish:
    needs: [test, build]
    runs-on: ubuntu-latest
    environment: release
    permissions:
      contents: write
      id-token: write
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - uses: actions/download-artifact@v4
        with:
          path: target/dist
          merge-multiple: true
      - run: python3 packaging/stamp.py "$GITHUB_REF_NAME" "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"
      - name: Archives, for cargo-binstall and the action
        run: gh release create "$GITHUB_REF_NAME" --verify-tag --notes-file CHANGELOG.md target/dist/*.tar.gz*
        env:
          GH_TOKEN: ${{ github.token }}
      - name: Wheels
        uses: pypa/gh-action-pypi-publish@release/v1
        with:
          packages-dir: target/dist/wheels
      - name: npm packages, with the launcher last
        run: |
          python3 packaging/pack.py launcher target/launcher
          for package in ./target/dist/*.tgz ./target/launcher/*.tgz; do npm publish "$package"; done
      - name: The crate
        run: rustup update stable && cargo publish --locked --allow-dirty
        env:
          CARGO_REGISTRY_TOKEN: ${{ secrets.CARGO_REGISTRY_TOKEN }}
