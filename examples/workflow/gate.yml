# Copy this to .github/workflows, and name the repository and commit that you take assay from.
name: gate
on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read
  security-events: write

jobs:
  gate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          submodules: recursive
          # The base of a pull request is the first parent of the commit that is checked.
          fetch-depth: 2
          persist-credentials: false
      - uses: actions/cache@v4
        with:
          path: ~/.cache/ccache
          key: assay-COMMIT
      - id: gate
        uses: OWNER/assay@COMMIT
        with:
          # Only code that has been merged is run beside the key.
          key: ${{ github.event_name == 'push' && secrets.ASSAY_KEY || '' }}
      - if: ${{ !cancelled() && steps.gate.outputs.reports }}
        uses: actions/upload-artifact@v4
        with:
          name: assay
          path: ${{ steps.gate.outputs.reports }}
      - if: ${{ !cancelled() && steps.gate.outputs.reports }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: ${{ steps.gate.outputs.reports }}/report.sarif
