# Uses Kaggle's model proxy. First: kaggle b auth -y
description: Attention through Kaggle

# Low scores are findings, not failures. The hook at the end fails the run on errors.
env:
  PROMPTFOO_PASS_RATE_THRESHOLD: "0"

prompts:
  - label: attention
    raw: "{{prompt}}"

providers:
  - id: package:promptfoo-attention:KaggleProvider
    config: { model: google/gemini-2.5-flash, max_tokens: 16000 }

tests:
  - path: file://attention.mjs:attentionTests
    config:
      seed: 0
      draws: independent

extensions:
  - file://attention.mjs:afterAll
