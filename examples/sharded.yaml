# One shard of a larger run, such as SHARD=2/4. github-actions.yml runs it.
description: Attention, in shards

# The report job judges the whole run, so a shard neither gates nor fails on a low score.
env:
  PROMPTFOO_PASS_RATE_THRESHOLD: "0"

prompts:
  - label: attention
    raw: "{{prompt}}"

providers:
  # The gate pairs runs by label, so keep the label when the model changes.
  - id: openai:gpt-4o-mini
    label: production
    config: { max_tokens: 16000, showThinking: false }

tests:
  - path: file://attention.mjs:attentionTests
    config:
      draws: independent
      shard: "{{env.SHARD}}"
