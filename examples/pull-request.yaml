# 33 rows and a floor, for every pull request. This catches a collapse, not a small drop.
description: Quick attention check

# Low scores are findings, not failures. The hook at the end fails the run on errors.
env:
  PROMPTFOO_PASS_RATE_THRESHOLD: "0"

metadata:
  attention:
    min: { geometry: 0.6 }

prompts:
  - label: attention
    raw: "{{prompt}}"

providers:
  - id: openai:gpt-4o-mini
    label: production
    config: { max_tokens: 16000, showThinking: false }

tests:
  - path: file://attention.mjs:geometryTests
    config:
      tasks: ["*_medium"]
      samples: 5
  - path: file://attention.mjs:distractionTests
    config:
      tasks: ["*_n12"]
      draws: independent

extensions:
  - file://attention.mjs:afterAll
