name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    # The checks are written for Debian 12, and try both levels of isolation.
    container:
      image: rust:1.95-bookworm
      options: --privileged --init
    steps:
      - uses: actions/checkout@v5
      - uses: mamba-org/setup-micromamba@v3
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - name: Allow user namespaces
        run: echo 0 > /proc/sys/kernel/apparmor_restrict_unprivileged_userns
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: rustup component add clippy rustfmt
      - run: .ci/run

  macos:
    runs-on: macos-15
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      # The other tests of the command line need isolation.
      - run: "cargo test --locked --test cli portable::"
      - run: cargo test --locked --bins
      - run: cargo run --locked -- doctor
