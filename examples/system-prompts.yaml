# Compares two system prompts on one model. Reports list each as an entry of its own.
description: Attention under two system prompts

# Low scores are findings, not failures. The hook at the end fails the run on errors.
env:
  PROMPTFOO_PASS_RATE_THRESHOLD: "0"

prompts:
  - label: terse
    raw: '[{"role": "system", "content": "Be brief."}, {"role": "user", "content": "{{prompt}}"}]'
  - label: careful
    raw: '[{"role": "system", "content": "Write out every step."}, {"role": "user", "content": "{{prompt}}"}]'

providers:
  - id: openai:gpt-4o-mini
    config: { max_tokens: 16000, showThinking: false }

tests:
  - path: file://attention.mjs:attentionTests
    config:
      seed: 0
      draws: independent

extensions:
  - file://attention.mjs:afterAll
