# What "npm run bench:models" runs on each model. The loads are those that three models finish in an hour on two cores.
description: Tracking on SmolLM2

env:
  PROMPTFOO_PASS_RATE_THRESHOLD: "0"

prompts:
  - label: attention
    raw: "{{prompt}}"

providers:
  # Ollama's default penalty on repeated tokens would work against copying.
  - id: "ollama:chat:{{env.MODEL}}"
    label: "SmolLM2-{{env.SIZE}}"
    config: { temperature: 0, repeat_penalty: 1, num_predict: 400, num_ctx: 8192, passthrough: { truncate: false } }

evaluateOptions:
  maxConcurrency: 1

tests:
  - path: file://../examples/attention.mjs:trackingTests
    config: { seed: 1, tasks: ["*_short", lookalikes_medium] }
  - path: file://../examples/attention.mjs:trackingTests
    config: { seed: 1, axis: links, loads: [4] }
  - path: file://../examples/attention.mjs:trackingTests
    config: { seed: 1, axis: moves, loads: [4] }
  - path: file://../examples/attention.mjs:trackingTests
    config: { seed: 1, axis: swaps, loads: [0, 2] }
  - path: file://../examples/attention.mjs:trackingTests
    config: { seed: 1, axis: length, loads: [0, 1000] }
