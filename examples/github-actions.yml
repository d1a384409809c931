# Copy this to .github/workflows/, and sharded.yaml and attention.mjs to the project's root.
# Each run uploads a snapshot of its scores. Commit one as attention-baseline.json, and later runs are gated against it.
name: Attention

on:
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  # A pull request from a fork gets no secrets. The other jobs then show as skipped, and not as passed or failed.
  key:
    runs-on: ubuntu-latest
    outputs:
      present: ${{ steps.look.outputs.present }}
    steps:
      - name: Look for the key
        id: look
        run: |
          if [ -n "$OPENAI_API_KEY" ]; then
            echo 'present=true' >> "$GITHUB_OUTPUT"
          else
            echo '::notice::The attention check was skipped: this run has no OPENAI_API_KEY secret.'
          fi
        env:
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}

  shard:
    needs: key
    if: needs.key.outputs.present == 'true'
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-node@v6
        with: { node-version: 24, cache: npm }
      - run: npm ci
      - name: Evaluate
        run: npx promptfoo eval -c sharded.yaml --no-table -o "shard-$PART.jsonl"
        env:
          PART: ${{ matrix.shard }}
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
      - uses: actions/upload-artifact@v7
        with:
          name: shard-${{ matrix.shard }}
          path: shard-${{ matrix.shard }}.jsonl
          if-no-files-found: error

  report:
    needs: shard
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-node@v6
        with: { node-version: 24, cache: npm }
      - run: npm ci
      - uses: actions/download-artifact@v8
        with: { pattern: shard-*, merge-multiple: true }
      - name: Report
        run: |
          npx promptfoo-attention report shard-*.jsonl --format markdown --full >> "$GITHUB_STEP_SUMMARY"
          npx promptfoo-attention report shard-*.jsonl --out attention.html
          npx promptfoo-attention snapshot shard-*.jsonl --out new/attention-baseline.json
      - uses: actions/upload-artifact@v7
        with:
          name: attention-report
          path: |
            attention.html
            new/attention-baseline.json
      - name: Gate
        run: |
          earlier=()
          if [ -f attention-baseline.json ]; then earlier=(--against attention-baseline.json); fi
          npx promptfoo-attention check shard-*.jsonl --min geometry=0.6 "${earlier[@]}"
