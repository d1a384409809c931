description: A suite of your own

# Low scores are findings, not failures. The hook at the end fails the run on errors.
env:
  PROMPTFOO_PASS_RATE_THRESHOLD: "0"

prompts:
  - label: attention
    raw: "{{prompt}}"

providers:
  - id: file://skimmer.mjs
    label: skimmer (simulated)

tests:
  - path: file://lookup.mjs:tests
    config:
      samples: 10

extensions:
  - file://attention.mjs:afterAll
