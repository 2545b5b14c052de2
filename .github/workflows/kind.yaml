name: kind

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  e2e:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v7
      - uses: helm/kind-action@v1
        with:
          version: v0.30.0
          install_only: true
      - name: Install GCC and CMake
        run: |
          mkdir "$RUNNER_TEMP/bin"
          docker cp "$(docker create mambaorg/micromamba:2.9.0)":/bin/micromamba "$RUNNER_TEMP/bin"
          PATH=$RUNNER_TEMP/bin:$PATH scripts/install-toolchain "$RUNNER_TEMP/toolchain"
          echo "$RUNNER_TEMP/toolchain/bin" >>"$GITHUB_PATH"
      - run: ./dev e2e --kind
