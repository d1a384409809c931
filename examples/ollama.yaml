# Runs a local model. First: ollama pull llama3.2
description: Attention of a local model

# Low scores are findings, not failures. The hook at the end fails the run on errors.
env:
  PROMPTFOO_PASS_RATE_THRESHOLD: "0"

prompts:
  - label: attention
    raw: "{{prompt}}"

providers:
  # Without truncate: false, Ollama shortens a prompt that is longer than num_ctx, and does not say so.
  - id: ollama:chat:llama3.2
    config: { num_predict: 16000, num_ctx: 32768, showThinking: false, passthrough: { truncate: false } }

evaluateOptions:
  maxConcurrency: 1

tests:
  - path: file://attention.mjs:attentionTests
    config:
      seed: 0
      draws: independent

extensions:
  - file://attention.mjs:afterAll
