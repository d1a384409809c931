# Compares hosted models on all 27 tasks. Set OPENAI_API_KEY and ANTHROPIC_API_KEY.
description: Attention of hosted models

# Low scores are findings, not failures. The hook at the end fails the run on errors.
env:
  PROMPTFOO_PASS_RATE_THRESHOLD: "0"

prompts:
  - label: attention
    raw: "{{prompt}}"

providers:
  - id: openai:gpt-4o-mini
    config: { max_tokens: 16000, showThinking: false }
  - id: openai:responses:gpt-5-mini
    config: { max_output_tokens: 16000, showThinking: false }
  - id: anthropic:messages:claude-haiku-4-5
    config: { max_tokens: 16000, showThinking: false }

tests:
  - path: file://attention.mjs:attentionTests
    config:
      seed: 0
      draws: independent

extensions:
  - file://attention.mjs:afterAll
