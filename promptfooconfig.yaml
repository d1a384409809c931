description: Attention benchmark

# Low scores are findings, not failures. The hook at the end fails the run on errors.
env:
  PROMPTFOO_PASS_RATE_THRESHOLD: "0"

prompts:
  - label: attention
    raw: "{{prompt}}"

# These three are scripted baselines, not models. The README has the lines that add a model.
providers:
  - id: package:promptfoo-attention:Baseline
    label: solver (simulated)
    config: { kind: solver }
  - id: package:promptfoo-attention:Baseline
    label: forgetful (simulated)
    config: { kind: forgetful, rate: 0.04 }
  - id: package:promptfoo-attention:Baseline
    label: ignores-transforms (simulated)
    config: { kind: ignores-transforms }

tests:
  - path: file://dist/index.js:attentionTests
    config:
      seed: 0
      draws: independent

extensions:
  - file://dist/index.js:afterAll
