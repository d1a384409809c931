# A shop's support assistant, with twelve tests. In this folder: npx promptfoo-attention stress
description: Support assistant

prompts:
  - file://prompt.json

providers:
  - file://skimmer.mjs
  # - { id: "ollama:chat:smollm2:360m", config: { temperature: 0, num_ctx: 8192, num_predict: 200 } }

evaluateOptions:
  maxConcurrency: 1

defaultTest:
  metadata:
    attention: { var: context, loads: [250, 1k] }

tests: file://tests.csv
